"""Word processors and editors write nested lists flat, with a level on each item."""

import re

from clipdown.normalize.survey import Survey
from clipdown.tree import Element, drop, is_blank, make, text_of

_LEVEL = re.compile(r"(?:ql-indent-|lst-kix_\w+-|mso-list: ?l\d+ level)(\d)")
_NUMBER = re.compile(r"\(?(?:(\d{1,9})|[A-Za-z]{1,4})[.)]")


def nest_flat_lists(survey: Survey) -> None:
    styled = (p for p in survey.having("style") if "mso-list" in p.get("style", ""))
    from_word = [_convert_word_item(paragraph) for paragraph in styled if paragraph.tag == "p"]
    # Notion, like Word, gives each item a list of its own.
    pieces = survey.class_contains("lst-kix_", "bulleted-list", "numbered-list", "to-do-list")
    pieces += [piece for piece in from_word if piece is not None]
    for run in _runs([piece for piece in pieces if piece.tag in ("ul", "ol")]):
        _nest([(item, _level(piece), piece) for piece in run for item in piece.findall("li")], run)
    indented = survey.class_contains("ql-indent-")
    for piece in dict.fromkeys(item.getparent() for item in indented if item.tag == "li"):
        if piece is not None:
            _nest([(item, _level(item), piece) for item in piece.findall("li")], [piece])


def _convert_word_item(paragraph: Element) -> Element | None:
    level = _LEVEL.search(paragraph.get("style", ""))
    spans = paragraph.iter("span")
    marker = next((s for s in spans if "mso-list:ignore" in _squeezed(s.get("style", ""))), None)
    if not level or paragraph.getparent() is None:
        return None
    number = None if marker is None else _NUMBER.fullmatch(text_of(marker))
    if marker is not None:
        drop(marker)
    piece = make("ol" if number else "ul")
    piece.set("data-level", level[1])
    if number and number[1]:
        piece.set("start", number[1])
    paragraph.addprevious(piece)
    piece.tail, paragraph.tail, paragraph.tag = paragraph.tail, None, "li"
    piece.append(paragraph)
    return piece


def _squeezed(style: str) -> str:
    return "".join(style.lower().split())


def _level(element: Element) -> int:
    match = _LEVEL.search(element.get("class", ""))
    level = match[1] if match else element.get("data-level", "")[:1]
    return int(level) if level.isdecimal() else 0


def _runs(pieces: list[Element]) -> list[list[Element]]:
    runs: list[list[Element]] = []
    for piece in pieces:
        if runs and piece.getprevious() is runs[-1][-1] and is_blank(runs[-1][-1].tail):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def _nest(items: list[tuple[Element, int, Element]], pieces: list[Element]) -> None:
    """Rebuild lists from their items, each with its level and the list that it came from."""
    if pieces[0].getparent() is None:
        return
    holder = make("div")
    pieces[0].addprevious(holder)
    open_lists: list[tuple[int, Element]] = []
    for item, level, source in items:
        while open_lists and (
            open_lists[-1][0] > level
            or (open_lists[-1][0] == level and _kind(open_lists[-1][1]) != _kind(source))
        ):
            open_lists.pop()
        if not open_lists or open_lists[-1][0] < level:
            fresh = make(str(source.tag))
            fresh.attrib.update(source.items())
            if open_lists and source is pieces[0]:  # the start was the outer list's
                fresh.attrib.pop("start", None)
            (open_lists[-1][1][-1] if open_lists else holder).append(fresh)
            open_lists.append((level, fresh))
        open_lists[-1][1].append(item)


def _kind(element: Element) -> tuple[object, bool]:
    return element.tag, "to-do" in element.get("class", "")
