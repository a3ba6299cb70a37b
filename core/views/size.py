"""How much a piece of Markdown holds."""

from dataclasses import replace

from clipdown.models import Document


def measured(document: Document) -> Document:
    """The Document with its counts taken from its Markdown."""
    markdown = document.markdown
    return replace(document, word_count=len(markdown.split()), tokens=len(markdown) // 4)
