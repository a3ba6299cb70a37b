"""Turns inline styles into the tags that mean the same: blocks, line breaks and emphasis."""

from clipdown.normalize.css import Look, look_of
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    Element,
    has_text,
    holds,
    is_blank,
    make,
    names,
    replace,
    set_apart,
    set_text_before,
    text_before,
    wrap_contents,
)

_NEWLINE_CLASSES = names("whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces")
_BLOCK_DISPLAYS = names("block flex grid list-item table table-row flow-root")
_BOXES = names("flex inline-flex grid inline-grid")
_INLINE_BOXES = names("inline-block inline-flex inline-grid table-cell")
_STRUCTURE = names("pre math table tr ul ol img br")
_TEXT_HOLDERS = names("span font a p td li u")


def apply_styles(survey: Survey) -> None:
    for element in survey.having("style"):
        if element.tag in _STRUCTURE:
            continue
        look = look_of(element)
        if look.keeps_newlines:
            _break_lines(element)
        if look.is_light and element.tag in ("b", "strong"):
            element.tag = "span"  # Google Docs puts one around a whole document
        if look.marks and element.tag in _TEXT_HOLDERS and not holds(element, *BLOCK_TAGS):
            for tag in look.marks:
                wrap_contents(element, tag)
        if look.display:
            _lay_out(element, look)
    for element in survey.classed(_NEWLINE_CLASSES):
        if element.tag not in _STRUCTURE:
            _break_lines(element)


def _lay_out(element: Element, look: Look) -> None:
    if look.display == "table" and _is_grid(element):
        element.tag = "table"
        for row in element:
            row.tag = "tr"
            for cell in row:
                cell.tag = "td"
    if look.display in _BOXES:
        separate_children(element, is_column=look.is_column)
    if look.display in _BLOCK_DISPLAYS:
        make_block(element)
    elif look.display == "inline" or look.display in _INLINE_BOXES:
        if element.tag in ("div", "p") and not holds(element, *BLOCK_TAGS):
            element.tag = "span"
        if look.display != "inline" and not _is_letter(element):
            set_apart(element)


def _is_grid(element: Element) -> bool:
    return len(element) > 0 and all(
        look_of(row).display == "table-row"
        and all(look_of(cell).display == "table-cell" for cell in row)
        for row in element
    )


def separate_children(box: Element, *, is_column: bool) -> None:
    """The children of a flex box or a grid never run together."""
    for child in list(box):
        if is_column:
            make_block(child)
        elif child.tag not in BLOCK_TAGS and not _is_letter(child):
            if not is_blank(before := text_before(child)):
                set_text_before(child, before + " ")
            if child.tail or child.getnext() is not None:
                child.tail = " " + (child.tail or "")


def _is_letter(element: Element) -> bool:
    """Animated headlines put each letter in a box of its own."""
    return len(text := element.text or "") == 1 and text.isalpha()


def make_block(element: Element) -> None:
    if element.tag == "span" or "-" in str(element.tag):
        element.tag = "div"
    elif element.tag not in BLOCK_TAGS and element.tag != "math" and has_text(element):
        block = make("div")
        replace(element, block)
        block.append(element)


def _break_lines(root: Element) -> None:
    for element in list(root.iter()):
        if element is not root and "\n" in (element.tail or ""):
            element.tail, breaks = _lines(element.tail or "")
            anchor = element
            for line_break in breaks:
                anchor.addnext(line_break)
                anchor = line_break
        if element.tag not in ("pre", "math") and "\n" in (element.text or ""):
            element.text, breaks = _lines(element.text or "")
            element[:0] = breaks


def _lines(text: str) -> tuple[str, list[Element]]:
    first_line, *others = text.split("\n")
    breaks = [make("br") for _ in others]
    for line_break, line in zip(breaks, others, strict=True):
        line_break.tail = line
    return first_line, breaks
