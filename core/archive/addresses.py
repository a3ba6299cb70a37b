"""URLs as pages spell them."""

from urllib.parse import urljoin


def absolute(reference: str, base: str) -> str | None:
    """Where a reference in a page leads, or None if it is empty or malformed."""
    reference = reference.strip()
    if reference[:5].lower() == "data:":
        return reference
    try:
        return urljoin(base, reference) if reference else None
    except ValueError:
        return None
