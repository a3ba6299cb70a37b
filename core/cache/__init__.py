"""Pages kept so that a cursor, an outline, a section or a query needs no second fetch."""

from clipdown.cache.pages import PageCache

__all__ = ["PageCache"]
