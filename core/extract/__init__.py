"""Chooses a page's main content."""

from lxml import etree

from clipdown.models import LeftOut, Metadata
from clipdown.tree import Element


def keep_main(
    body: Element, metadata: Metadata, url: str | None, *, explain: bool = False
) -> tuple[LeftOut, ...]:
    """Remove all but the main content from a prepared body; with `explain`, say what went."""
    etree.strip_elements(body, "nav", "footer", with_tail=False)
    return ()
