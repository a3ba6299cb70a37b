"""The part of a Document that a caller asked for."""

from clipdown.models import Document, Page
from clipdown.options import Options


def present(page: Page, options: Options) -> Document:
    """Apply the views and front matter to a whole page."""
    return page.document
