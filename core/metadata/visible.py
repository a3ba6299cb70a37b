"""The text that a reader sees in a small part of a page that has not been tidied yet."""

import re
from itertools import islice

from clipdown.metadata.statements import MAX_LENGTH, cleaned
from clipdown.tree import Element, names

MAX_LINE_ELEMENTS = 16

_UNSEEN = frozenset(
    ("script", "style", "svg", "template", "noscript", "rt", "rp", "annotation", "button")
)
_INLINE = names(
    "a abbr b bdi cite code em font i kbd mark q s span strong sub sup time tt u var wbr"
)
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_HIDING_CLASS = re.compile(
    r"sr-only|screen-?reader|visually-?hidden|headerlink|editsection|(?:^| )hidden(?!.*:)(?: |$)"
)
_PERMALINK = frozenset(("#", "¶", "§", "🔗", "\uf0c1"))


def is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or bool(_HIDING_STYLE.search(element.get("style", "")))


def visible_text(element: Element) -> str:
    if not len(element):
        return cleaned(element.text or "")
    pieces: list[str] = []
    _collect(element, pieces)
    return cleaned("".join(pieces))


def short_text(element: Element, max_length: int) -> str | None:
    """None for an element that holds more than a line, found without reading all of it."""
    if len(element) and next(islice(element.iter(), MAX_LINE_ELEMENTS, None), None) is not None:
        return None
    text = visible_text(element)
    return text if len(text) <= max_length else None


def _collect(element: Element, pieces: list[str]) -> None:
    pieces.append(element.text or "")
    for child in element:
        if len(pieces) > MAX_LENGTH:
            return
        if not _is_decoration(child):
            space = "" if child.tag in _INLINE else " "
            pieces.append(space)
            _collect(child, pieces)
            pieces.append(space)
        pieces.append(child.tail or "")


def _is_decoration(element: Element) -> bool:
    return (
        element.tag in _UNSEEN
        or is_hidden(element)
        or bool(_HIDING_CLASS.search(element.get("class", "")))
        or (element.tag == "a" and "".join(element.itertext()).strip() in _PERMALINK)
    )
