"""Keeps apart the words of neighbouring elements that only CSS separates."""

from functools import lru_cache

from clipdown.normalize.styles import make_block
from clipdown.tree import BLOCK_TAGS, Element, enclosing, names, set_apart, short_text

_CONTROLS = names("button label option output select input textarea")
_FORMATTING = names("b strong i em u s del ins mark code sub sup font")
_UNITS = names("a time data cite small img")
_ROW_CLASSES = names("flex inline-flex grid d-flex d-inline-flex d-grid")
_COLUMN_CLASSES = names("flex-col flex-column")
_BLOCK_CLASSES = names("block d-block")
_PILL_CLASSES = names("badge tag chip pill label btn button")
_LONGEST_UNIT = 300


def separate_words(content: Element) -> None:
    for element in list(content.iterdescendants()):
        tag = element.tag
        if (class_list := element.get("class")) and (layout := _layout(class_list)):
            _apply(layout, element)
        if tag in BLOCK_TAGS:
            continue
        if tag in _CONTROLS:
            set_apart(element)
        elif not element.tail and _runs_into_next(element):
            element.tail = " "


@lru_cache(maxsize=2048)
def _layout(class_list: str) -> str:
    """What the utility classes of Tailwind and Bootstrap do to the flow of text."""
    classes = class_list.split()
    if not _ROW_CLASSES.isdisjoint(classes):
        return "row" if _COLUMN_CLASSES.isdisjoint(classes) or "row" in class_list else "column"
    if not _BLOCK_CLASSES.isdisjoint(classes) and ":inline" not in class_list:
        return "block"
    return "" if _PILL_CLASSES.isdisjoint(classes) else "pill"


def _apply(layout: str, element: Element) -> None:
    if layout == "block":
        make_block(element)
    elif layout == "pill":
        if element.tag in ("span", "a") and not _in_code(element):
            _space_from_words(element)
    else:
        for child in list(element):
            if layout == "column":
                make_block(child)
            elif child.tag not in BLOCK_TAGS and len(child.text or "  ") > 1:
                set_apart(child)


def _space_from_words(element: Element) -> None:
    tail = element.tail
    set_apart(element)
    if tail and not tail[0].isalnum():
        element.tail = tail


def _runs_into_next(element: Element) -> bool:
    """Whether two elements that touch hold separate things, and not the halves of one word."""
    following = element.getnext()
    if following is None or following.tag in BLOCK_TAGS or following.tag in ("br", "sup", "sub"):
        return False
    if element.tag in _FORMATTING and following.tag in _FORMATTING:
        return False
    left, right = short_text(element, _LONGEST_UNIT), short_text(following, _LONGEST_UNIT)
    if not left or not right or not right[0].isalnum() or _in_code(element):
        return False
    if element.tag == following.tag == "a":
        return element.get("href") != following.get("href")
    if not (left[-1].isascii() or right[0].isascii()):
        return False
    if _is_unit(element) and _is_unit(following):
        return True
    if element.tag in ("sup", "sub") or len(left) == 1:
        return False
    ends_word = left[-1].islower() or left[-1].isdigit() or left[-1] in ":!?%)"
    return ends_word and (right[0].isupper() or right[0].isdigit())


def _is_unit(element: Element) -> bool:
    return element.tag in _UNITS or "-" in str(element.tag)


def _in_code(element: Element) -> bool:
    return enclosing(element, "code", "kbd", "samp", "tt") is not None
