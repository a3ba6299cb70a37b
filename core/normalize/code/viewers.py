"""Samples that are not a plain `pre`: editors, tables with a gutter, and a `div` for each line."""

import re
from collections.abc import Iterable
from itertools import islice

from clipdown.normalize.code.text import code_text
from clipdown.normalize.css import declarations, look_of, pixels
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    HEADING_TAGS,
    Element,
    classes_of,
    drop,
    enclosing,
    holds,
    is_blank,
    is_only_child,
    make,
    names,
    nearest,
    outermost,
    raw_text,
    rewrite,
    short_text,
    text_of,
)

# The class of each widget, and the class of its lines. All else in it is gutter or toolbar.
_LINES_OF = {
    "cm-editor": names("cm-line"),
    "cm-content": names("cm-line"),
    "codemirror": names("codemirror-line"),
    "monaco-editor": names("view-line"),
    "ace_editor": names("ace_line"),
    "ace_static_highlight": names("ace_line"),
    "syntaxhighlighter": names("line"),
    "crayon-syntax": names("crayon-line"),
    "urvanov-syntax-highlighter-syntax": names("crayon-line"),
    "enlighter-default": names("enlighter-raw"),
    "fragment": names("line"),  # Doxygen
    "react-code-file-contents": names("react-file-line"),  # GitHub
    "react-code-lines": names("react-file-line"),
}
_BLOCK_CLASSES = names("w3-code notion-code-block member-signature type-signature")
_LINE_CLASSES = names("line code-line codeline token-line")
_PROSE = ("p", *HEADING_TAGS)
_BREAKS = frozenset((*_PROSE, "br", "pre", "div"))
_CODE = re.compile(r"(?i)code|line-?_?content|highlight|source|blob|syntax")
_GUTTER = re.compile(r"(?i)gutter|line|blob-num|\bln")
_NUMBERS = re.compile(r"[\d\s]*")
_LONGEST_GUTTER = 200_000


def convert_viewers(survey: Survey) -> None:
    body = survey.body
    for element in body.iter("xmp", "listing", "plaintext"):
        element.tag = "pre"
    for original in survey.classed(["enlighter-origin"]):
        drop(original)
    for widget in survey.classed(_LINES_OF):
        _join_lines(widget)
    for table in list(body.iter("table")):
        _join_rows(table)
    for box in dict.fromkeys(line.getparent() for line in survey.classed(_LINE_CLASSES)):
        if box is not None and box.tag == "div" and _holds_only_lines(box):
            _promote(box, is_block=True)
    for element in survey.having("style"):
        look = look_of(element)
        is_code = look.is_monospace or element.tag == "code"
        if look.keeps_newlines and is_code and element.tag in ("div", "code", "p"):
            _promote(element, is_block=element.tag != "code" or look.display == "block")
    for element in survey.classed(_BLOCK_CLASSES):
        _promote(element, is_block=element.tag == "div" and not holds(element, "pre", "p"))
    for code in list(body.iter("code")):
        if _is_one_line(code):
            continue
        if holds(code, *_PROSE) and enclosing(code, "pre") is None:
            code.tag = "span"  # never closed, so the rest of the page is inside it
        elif _is_sample(code):
            _promote(code, is_block=True)


def _is_one_line(code: Element) -> bool:
    for inner in code.iter():
        if inner.tag in _BREAKS or "\n" in (inner.text or ""):
            return False
        if inner is not code and "\n" in (inner.tail or ""):
            return False
    return True


def _holds_only_lines(box: Element) -> bool:
    is_code = any(_CODE.search(e.get("class", "")) for e in (box, *nearest(box, 1)))
    return (
        is_code
        and all(c.tag in ("div", "pre") and _LINE_CLASSES & {*classes_of(c)} for c in box)
        and not holds(box, "img", *_PROSE)
    )


def _promote(element: Element, *, is_block: bool) -> None:
    if is_block and enclosing(element, "pre") is None:
        element.tag = "pre"


def _is_sample(code: Element) -> bool:
    """Whether a `code` outside any `pre` stands alone and has several lines."""
    parent = code.getparent()
    if parent is None or parent.tag == "pre":
        return False
    if holds(code, "pre", "div"):
        return True
    if holds(code, "br"):
        return is_only_child(code) or len(list(islice(code.iter("br"), 2))) > 1
    is_highlighted = any(name.startswith(("lang", "hljs")) for name in classes_of(code))
    stands_alone = is_only_child(code) and parent.tag not in ("p", "td", "th", "a", "span", "li")
    return (stands_alone or is_highlighted) and "\n" in raw_text(code).strip()


def _join_lines(widget: Element) -> None:
    kinds = [_LINES_OF[name] for name in classes_of(widget) if name in _LINES_OF]
    if not kinds or widget.getparent() is None or holds(widget, *HEADING_TAGS):
        return
    for gutter in [cell for cell in widget.iter("td") if "gutter" in classes_of(cell)]:
        drop(gutter)
    lines = [e for e in widget.iterdescendants() if not kinds[0].isdisjoint(classes_of(e))]
    begins_with_line = is_blank(widget.text) and next(iter(widget), None) in lines[:1]
    if "fragment" in classes_of(widget) and not begins_with_line:
        return  # slides have fragments too
    if not lines:
        # CodeMirror without its editor has `br` for lines. A blog theme has this class too.
        if "cm-content" in classes_of(widget) and not holds(widget, "div", *_PROSE):
            widget.tag = "pre"
        return
    if "view-line" in kinds[0]:  # Monaco reuses its lines, and places each by its style
        lines.sort(key=lambda line: pixels(declarations(line.get("style", "")).get("top")) or 0)
    for part in islice(widget.iterdescendants(), 200):
        is_label = "crayon-language" in classes_of(part)
        if language := part.text if is_label else part.get("data-language"):
            widget.set("data-language", language)
    _make_sample(widget, lines)


def _make_sample(element: Element, lines: Iterable[Element]) -> None:
    rewrite(element, "pre", "\n".join(map(code_text, lines)))


def _join_rows(table: Element) -> None:
    """A table of line numbers and code, in one row or in a row for each line."""
    cells: list[Element] = []
    captions = table.findall("caption")
    is_marked = False
    for row in table.iter("tr"):
        *gutters, cell = list(row) or [row]
        if cell.tag == "th" and not gutters and not cells:
            captions.append(cell)
            continue
        if not gutters or cell.tag != "td" or not all(map(_is_numbers, gutters)):
            return
        if not (holds(cell, "pre", "code") or _CODE.search(cell.get("class", ""))):
            return
        is_marked |= bool(_GUTTER.search(" ".join([*gutters[0].keys(), *gutters[0].values()])))
        cells.append(cell)
    samples = outermost(cells[0], "pre") if len(cells) == 1 else []
    is_one_sample = len(samples) == 1 and text_of(samples[0]) == text_of(cells[0])
    if not is_one_sample and (not is_marked or any(holds(cell, "p") for cell in cells)):
        return
    for caption in captions:
        table.addprevious(make("p", text_of(caption)))
    if is_one_sample:
        table.tag, table.text, table[:] = "div", None, samples
    else:
        _make_sample(table, cells)


def _is_numbers(cell: Element) -> bool:
    text = short_text(cell, _LONGEST_GUTTER)
    return text is not None and bool(_NUMBERS.fullmatch(text))
