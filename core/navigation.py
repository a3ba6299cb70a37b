"""What a page's markup says about addresses: its base, its refresh and its links."""

import re

from clipdown.models import Capture
from clipdown.normalize.addresses import Resolver
from clipdown.tree import Element, text_of

# A slow refresh on a page with something to read is a session timeout, not a redirect.
PROMPT_REFRESH_SECONDS = 2
MAX_REFRESH_SECONDS = 30
MAX_NOTICE_LENGTH = 1000
_WEB = ("http://", "https://")
_REFRESH = re.compile(
    r"""\s*([0-9]{1,9})[0-9.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))""",
    re.IGNORECASE | re.DOTALL,
)


def base_url(root: Element, url: str | None) -> str | None:
    """What the page's relative addresses resolve against."""
    declared = next(filter(None, (base.get("href") for base in root.iter("base"))), None)
    base = Resolver(url).absolute(declared) if declared else None
    return base if base and base.lower().startswith(_WEB) else url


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
    written = match[2] or match[3] or match[4] or ""
    target = Resolver(base_url(root, capture.url)).absolute(written) or ""
    is_elsewhere = target.partition("#")[0] != (capture.url or "").partition("#")[0]
    return target if is_elsewhere and target.lower().startswith(_WEB) else None


def page_links(root: Element, base: str | None) -> tuple[str, ...]:
    """Every web address that the page links to or frames, once, in order."""
    written = dict.fromkeys(
        element.get("src" if element.tag == "frame" else "href", "").strip()
        for element in root.iter("a", "area", "frame")
    )
    links = map(Resolver(base).absolute, filter(None, written))
    return tuple(dict.fromkeys(link for link in links if link and link.startswith(_WEB)))
