"""The agents' token, the key that clipdown's processes share, and sites' credentials."""

from clipdown.secrets.sites import site_headers

__all__ = ["site_headers"]
