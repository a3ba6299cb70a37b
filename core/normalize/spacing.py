"""Keeps apart the words of neighbouring elements that only CSS separates."""

import re
from functools import lru_cache

from clipdown.normalize.styles import make_block, separate_children
from clipdown.tree import (
    BLOCK_TAGS,
    Element,
    enclosing,
    names,
    set_apart,
    set_text_before,
    short_text,
    text_before,
)

_CONTROLS = names("button label option output select input textarea")
_FORMATTING = names("b strong i em u s del ins mark code sub sup font")
_UNITS = names("a time data cite small")
_ROW_CLASSES = names("flex inline-flex grid d-flex d-inline-flex d-grid")
_COLUMN_CLASSES = names("flex-col flex-column")
_BLOCK_CLASSES = names("block d-block")
_PILL_CLASSES = names("badge tag chip pill label btn button")
_UNSPACED = names("br sup sub math rt wbr img")
_TEXT_RUN = re.compile(r"^[a-z]\d+\b|TextRun")
_LONGEST_UNIT = 300
_CONTEXT = 3


def separate_words(content: Element) -> None:
    for element in list(content.iterdescendants()):
        tag = element.tag
        if (class_list := element.get("class")) and (layout := _layout(class_list)):
            _apply(layout, element)
        if tag in BLOCK_TAGS:
            continue
        if tag in _CONTROLS:
            set_apart(element)
        elif tag not in _UNSPACED:
            _space_seams(element)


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
    elif layout != "pill":
        separate_children(element, is_column=layout == "column")
    elif element.tag in ("span", "a") and not _in_code(element):
        set_apart(element)


def _space_seams(element: Element) -> None:
    """Put a space where an element touches a neighbour that is not the rest of its word."""
    if not element.text and not element.tail and len(element) == 0:  # an icon, drawn by CSS
        if element.get("class") and not _in_code(element):
            element.tail = " "
        return
    tail, before = element.tail, text_before(element)[-_CONTEXT:]
    following = None if tail else element.getnext()
    if following is not None and (following.tag in BLOCK_TAGS or following.tag in _UNSPACED):
        following = None
    # Emphasis often covers part of a word. A link or a classed span seldom does.
    stands_alone = element.tag in _UNITS or (element.tag == "span" and element.get("class"))
    touches_text = stands_alone and (before[-1:].isalnum() or (tail or "")[:1].isalnum())
    if following is None and not touches_text:
        return
    text = short_text(element, _LONGEST_UNIT)
    if not text or _in_code(element):
        return
    if touches_text and _is_seam(before, text):
        set_text_before(element, text_before(element) + " ")
    if tail and touches_text and _is_seam(text, tail):
        element.tail = " " + tail
    elif following is not None and _are_separate(element, text, following):
        element.tail = " "


def _is_seam(left: str, right: str) -> bool:
    """Whether no word reads so: `dateAuthor`, `RSSFeed`, `Basket0`, `12reviews`."""
    if len(left) < 2 or not right:
        return left.isdigit() and right[:1].isupper()
    last, first = left[-1], right[0]
    if last.isdigit() and len(right) >= _CONTEXT and right[:_CONTEXT].isalpha() and first.islower():
        return True
    if last.islower() or last.isdigit() or last in ":!?%)":
        return first.isupper() or first.isdigit()
    return last.isupper() and right[:2].istitle() and right[1:2].islower()


def _are_separate(element: Element, left: str, following: Element) -> bool:
    if element.tag in _FORMATTING and following.tag in _FORMATTING:
        return False
    right = short_text(following, _LONGEST_UNIT)
    if not right or not right[0].isalnum():
        return False
    if element.tag == following.tag == "a":
        return element.get("href") != following.get("href") or _is_seam(left, right)
    if not (left[-1].isascii() or right[0].isascii()):
        return False
    if _is_unit(element) and _is_unit(following):
        return True
    # Two things with different jobs, unless a word processor numbered its runs of text.
    classes = {element.get("class", "c0"), following.get("class", "c0")}
    is_named_apart = len(classes) == 2 and not any(map(_TEXT_RUN.search, classes))
    are_words = min(len(left), len(right)) >= _CONTEXT and left[-1].isalnum()
    return (is_named_apart and are_words) or _is_seam(left, right)


def _is_unit(element: Element) -> bool:
    return element.tag in _UNITS or "-" in str(element.tag)


def _in_code(element: Element) -> bool:
    return enclosing(element, "code", "kbd", "samp", "tt") is not None
