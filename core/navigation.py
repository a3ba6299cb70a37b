"""What a page's markup says about addresses: its base, its refresh and its links."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from clipdown.models import Capture
from clipdown.tree import Element, text_of

# A slow refresh on a page with something to read is a session timeout, not a redirect.
PROMPT_REFRESH_SECONDS = 2
MAX_REFRESH_SECONDS = 30
MAX_NOTICE_LENGTH = 1000
_REFRESH = re.compile(
    r"""\s*([0-9]{1,9})[0-9.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))""",
    re.IGNORECASE | re.DOTALL,
)


def base_url(root: Element, url: str | None) -> str | None:
    """What the page's relative addresses resolve against."""
    declared = next((base for base in root.iter("base") if base.get("href")), None)
    if declared is not None:
        with suppress(ValueError):
            base = urljoin(url or "", declared.get("href", "").strip())
            if base.lower().startswith(("http://", "https://")):
                return base
    return url


def refresh_target(root: Element, capture: Capture) -> str | None:
    """Where the page sends its reader on to, by a meta refresh or the Refresh header."""
    values = [
        meta.get("content", "")
        for meta in root.iter("meta")
        if meta.get("http-equiv", "").lower() == "refresh"
        # One in `noscript` leads to a notice for browsers without JavaScript.
        if next(meta.iterancestors("noscript", "template"), None) is None
    ]
    match = next(
        filter(None, map(_REFRESH.match, [capture.headers.get("refresh", ""), *values])), None
    )
    if match is None or int(match[1]) > MAX_REFRESH_SECONDS:
        return None
    prose = (len(text_of(paragraph)) for paragraph in root.iter("p"))
    if int(match[1]) > PROMPT_REFRESH_SECONDS and sum(prose) > MAX_NOTICE_LENGTH:
        return None
    try:
        target = urljoin(
            base_url(root, capture.url) or "", (match[2] or match[3] or match[4] or "").strip()
        )
    except ValueError:
        return None
    is_elsewhere = target.partition("#")[0] != (capture.url or "").partition("#")[0]
    return target if is_elsewhere and target.lower().startswith(("http://", "https://")) else None


def page_links(root: Element, base: str | None) -> tuple[str, ...]:
    """Every web address that the page links to or frames, once, in order."""
    written = dict.fromkeys(
        element.get("src" if element.tag == "frame" else "href", "").strip()
        for element in root.iter("a", "area", "frame")
    )
    # A reference page links to thousands of anchors in a few pages: resolve each page once.
    pages: dict[str, str] = {}
    links = []
    for address in filter(None, written):
        page, mark, fragment = address.partition("#")
        if page not in pages:
            pages[page] = ""
            with suppress(ValueError):
                pages[page] = urljoin((base or "").partition("#")[0], page)
        if pages[page].startswith(("http://", "https://")):
            links.append(pages[page] + mark + fragment)
    return tuple(dict.fromkeys(links))
