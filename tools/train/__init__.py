"""Trains the model that selects main content."""
