"""What a page says about itself."""

from clipdown.models import Metadata
from clipdown.tree import Element


def read_metadata(root: Element, url: str | None) -> Metadata:
    """Read the tree as it was parsed, without changing it."""
    title = " ".join((root.findtext("head/title") or "").split())
    return Metadata(title=title or None, language=root.get("lang"))
