"""Turn a web page into faithful Markdown."""

from clipdown.errors import ClipdownError
from clipdown.models import Document
from clipdown.pipeline import convert

__all__ = ["ClipdownError", "Document", "convert"]
