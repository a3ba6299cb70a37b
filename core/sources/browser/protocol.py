"""What callers of cdp.py need without paying for its import."""

from typing import Any

Json = dict[str, Any]


class ProtocolError(Exception):
    """A command failed. Pages navigate and frames vanish at any moment, so this is ordinary."""
