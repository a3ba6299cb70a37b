"""Pictures: the real address behind lazy loading, and no trackers, spacers or payloads."""

import re
from collections.abc import Iterator

from clipdown.normalize.addresses import Resolver
from clipdown.normalize.css import declarations, pixels
from clipdown.tree import Element, drop, enclosing, first, is_blank, rewrite, set_apart

_LAZY_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo"),
    *("data-original-src", "data-lazyload", "data-delayed-url", "data-cfsrc", "nitro-lazy-src"),
    *("data-ezsrc", "data-image-src", "data-img-src", "data-full-src", "data-hi-res-src"),
)
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+(?:(\d{1,6}(?:\.\d+)?)[wx])?[^,]*)", re.ASCII)
_PLACEHOLDER = re.compile(
    r"(?i)(?:^|[/_-])(?:blank|spacer|pixel|placeholder|transparent|clear|lazy\w*|loading|1x1|trans"
    r"|grey|empty)\.(?:gif|png|svg|jpg)(?:$|\?)"
)
_PICTURE_FILE = re.compile(r"(?i)[^\s{]*\.(?:jpe?g|png|webp|avif|gif)(?:\?\S*)?")
_EMOJI = re.compile(r"(?i)emoji|smil(?:ey|ie)|emoticon")
_LARGEST_TRACKER = 2
_WIDTH_FOR_TEMPLATES = "1200"


def use_noscript_pictures(noscript: Element) -> bool:
    """Let the picture for readers without scripts replace the lazy one beside it."""
    picture = first(noscript, "img")
    if picture is None or not is_blank("".join(noscript.itertext())):
        return False
    if not picture.get("alt") and not _PICTURE_FILE.fullmatch(picture.get("src", "")):
        return False  # a counter
    for neighbour in (noscript.getprevious(), noscript.getnext()):
        lazy = None if neighbour is None else next(neighbour.iter("img"), None)
        if lazy is None or neighbour is None or neighbour.tag == "noscript":
            continue
        source = _source_of(lazy)
        is_twin = source == _source_of(picture) or lazy.get("alt") == picture.get("alt")
        if source is None:
            drop(lazy)
        elif is_twin or any(lazy.get(name) for name in _LAZY_SOURCES):
            return False
    noscript.tag = "span"
    return True


def normalize_images(content: Element, resolver: Resolver, *, keep: bool) -> None:
    previous = None
    for image in list(content.iter("img", "amp-img")):
        alt = image.get("alt", "")
        if alt and _EMOJI.search(image.get("class", "")):
            rewrite(image, "span", alt)
            continue
        source = None if _is_tracker(image) else _source_of(image)
        address = resolver.absolute(source) if source and keep else None
        if address and (address, image.getparent()) == previous and not image.tail:
            drop(image)  # one for each theme or screen size
        elif address:
            title = image.get("title")
            rewrite(image, "img")
            image.attrib.clear()
            image.attrib.update({"src": address, "alt": alt})
            if title and title != alt:
                image.set("title", title)
            previous = address, image.getparent()
        elif alt and not _is_tracker(image) and (keep or enclosing(image, "a", "td") is not None):
            rewrite(image, "span", alt)
            set_apart(image)
        else:
            rewrite(image, "span")


def _is_tracker(image: Element) -> bool:
    sizes = [pixels(image.get("width")), pixels(image.get("height"))]
    if style := image.get("style"):
        rules = declarations(style)
        sizes += [pixels(rules.get("width")), pixels(rules.get("height"))]
    is_tiny = any(size is not None and size <= _LARGEST_TRACKER for size in sizes)
    # A lazy picture may have the size of its placeholder.
    return is_tiny and not (image.get("alt") and any(map(image.get, _LAZY_SOURCES + _SOURCE_SETS)))


def _source_of(image: Element) -> str | None:
    for source in _sources(image):
        if source and not source.lstrip().startswith("data:") and not _PLACEHOLDER.search(source):
            return source.replace("{width}", _WIDTH_FOR_TEMPLATES)
    return None


def _sources(image: Element) -> Iterator[str | None]:
    """The addresses that may be the picture's, the best first."""
    # Some of these attributes are only flags, as in `data-lazy="true"`.
    yield from (v for v in map(image.get, _LAZY_SOURCES) if v and ("." in v or "/" in v))
    yield from (_largest(image.get(name)) for name in _SOURCE_SETS)
    yield image.get("src")
    parent = image.getparent()
    if parent is not None and parent.tag == "picture":
        for source in reversed(parent.findall("source")):
            yield from (_largest(source.get(name)) for name in _SOURCE_SETS)
    yield from (
        value
        for name, value in image.items()
        if name.startswith("data-") and _PICTURE_FILE.fullmatch(value)
    )


def _largest(source_set: str | None) -> str | None:
    if not source_set or source_set.startswith("data:"):
        return None
    candidates = _CANDIDATE.findall(source_set.strip())
    return (
        max(candidates, key=lambda found: float(found[1] or 1))[0].rstrip(",")
        if candidates
        else None
    )
