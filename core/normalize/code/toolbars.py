"""Removes what surrounds a sample: copy buttons, language labels, gutters. File names stay."""

import re
from itertools import islice

from clipdown.normalize.code.languages import language_named
from clipdown.tree import (
    HEADING_TAGS,
    Element,
    drop,
    holds,
    is_blank,
    names,
    short_text,
)

_ACTION = re.compile(
    r"(?i)(?:(?:copy|copied|copier|copiar|kopieren|复制|複製|コピー|복사|копировать|content_copy"
    r"|edit|run|download|raw|view|expand|collapse|wrap|toggle|ask ai|try it|play"
    r"|to clipboard|代码|code|source|snippet|text|line numbers|word|report incorrect|select all"
    r"|hosted with ❤ by github)[\s!.:]*)*"
)
_CODE_WRAPPER = re.compile(r"(?i)code|highlight|language-|syntax|snippet|example|copy|listing")
_CONTENT = (*HEADING_TAGS, "pre", "table", "img", "math", "blockquote", "li")
_PROSE = names("p a code strong em b i label summary dt figcaption")
_GUTTER = re.compile(r"(?i)line-?_?n(?:um|o)|gutter")
_LEVELS = 5
_MOST_NEIGHBOURS = 6
_LONGEST_TOOLBAR = 150


def is_action(text: str) -> bool:
    """Whether these are the words of a sample's buttons, or no words."""
    return len(text) < _LONGEST_TOOLBAR and bool(_ACTION.fullmatch(text))


def strip_toolbars(pre: Element, language: str | None) -> str:
    """Clear the wrappers that hold only this sample. Returns the language that a label named."""
    label = ""
    box = pre
    for _ in range(_LEVELS):
        wrapper = box.getparent()
        if wrapper is None:
            break
        children = list(islice(wrapper, _MOST_NEIGHBOURS + 1))
        others = [child for child in children if child is not box]
        is_own = (
            wrapper.tag not in ("body", "li", "td", "dd", "blockquote")
            and len(children) <= _MOST_NEIGHBOURS
            and all(map(is_blank, [wrapper.text, *(child.tail for child in children)]))
            and all(map(_could_be_toolbar, others))
        )
        if not is_own:
            _drop_copy_buttons(box)
            break
        is_widget = holds(wrapper, "button") or bool(_CODE_WRAPPER.search(wrapper.get("class", "")))
        for other in others:
            label = _clear(other, language, is_widget) or label
        box = wrapper
    return label


def _is_gutter(element: Element) -> bool:
    """Whether it holds only line numbers: named as such, or counting from one."""
    numbers: list[str] = []
    for text in element.itertext():
        numbers += text.split()
        if numbers and not numbers[-1].isdigit():
            return False
    is_counting = len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
    is_named = bool(_GUTTER.search(element.get("class", ""))) and all(map(str.isdigit, numbers))
    return is_named or (is_counting and element.tag != "pre" and not holds(element, "pre"))


def _could_be_toolbar(element: Element) -> bool:
    if _is_gutter(element):
        return True
    text = short_text(element, _LONGEST_TOOLBAR)
    if text is None or element.tag in _CONTENT or holds(element, "pre", "table", "math"):
        return False
    return element.tag != "p" or is_action(text) or element.get("data-tab-label") is not None


def _clear(toolbar: Element, language: str | None, is_widget: bool) -> str:
    if _is_gutter(toolbar):
        drop(toolbar)
        return ""
    label = ""
    for part in list(toolbar.iter()):
        text = short_text(part, _LONGEST_TOOLBAR) or ""
        named = language_named(text)
        if named is not None and part.tag not in ("strong", "label", "summary", *HEADING_TAGS):
            if (is_widget or named == language) and not holds(part, "strong", *HEADING_TAGS):
                label = label or named
                drop(part)
        elif _is_control(part, text) and (is_widget or part.tag not in _PROSE):
            drop(part)
    return label


def _is_control(part: Element, text: str) -> bool:
    if part.get("role") == "tab" or part.tag in HEADING_TAGS:
        return False
    return part.tag == "button" or (bool(text) and is_action(text))


def _drop_copy_buttons(box: Element) -> None:
    for neighbour in (box.getprevious(), box.getnext()):
        if neighbour is None or neighbour.tag in _CONTENT:
            continue
        text = short_text(neighbour, _LONGEST_TOOLBAR)
        is_button = neighbour.tag == "button" or "copy" in neighbour.get("class", "").lower()
        if text and is_action(text) and (is_button or holds(neighbour, "button")):
            drop(neighbour)
