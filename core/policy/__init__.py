"""What may be fetched, what is refused and what needs a browser."""
