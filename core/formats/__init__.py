"""The kinds of content that clipdown reads."""
