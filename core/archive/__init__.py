"""Keeping pages on disk: notes with their pictures, capture folders, and crawls of whole sites."""
