"""Gives ARIA's headings, lists and tables the tags of the real ones."""

from collections.abc import Iterator

from lxml import etree

from clipdown.normalize.survey import Survey
from clipdown.tree import HEADING_TAGS, Element, holds, make, names, replace

_GENERIC = names("div span p section article")
_CELL_TAGS = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_LEVELS = names("1 2 3 4 5 6")


def apply_roles(survey: Survey) -> None:
    for element in survey.with_role("heading"):
        if element.tag not in HEADING_TAGS and not holds(element, *HEADING_TAGS):
            level = element.get("aria-level", "")
            _retag(element, f"h{level if level in _LEVELS else 2}")
    for role, tag in (("list", "ul"), ("listitem", "li"), ("blockquote", "blockquote")):
        for element in survey.with_role(role):
            if element.tag not in ("ul", "ol", "li", "dl", "blockquote"):
                _retag(element, tag)
    for element in survey.with_role("table", "grid", "treegrid"):
        if element.tag != "table" and not holds(element, "table"):
            _build_table(element)


def _retag(element: Element, tag: str) -> None:
    if element.tag in _GENERIC or "-" in str(element.tag):
        element.tag = tag
    elif element.tag == "a":
        wrapper = make(tag)
        replace(element, wrapper)
        wrapper.append(element)


def _build_table(grid: Element) -> None:
    rows = list(_outermost_with_role(grid, names("row")))
    if not rows:
        return
    table = make("table")
    rows[0].addprevious(table)
    # Data grids cut a row in two when columns are pinned, and keep rows in any order.
    by_index: dict[int, Element] = {}
    is_indexed = all(row.get("aria-rowindex", "").isdecimal() for row in rows)
    for position, row in enumerate(rows):
        index = int(row.get("aria-rowindex", "")[:9]) if is_indexed else position
        cells = list(_outermost_with_role(row, frozenset(_CELL_TAGS))) or list(row)
        line = by_index.setdefault(index, make("tr"))
        for cell in cells:
            line.append(_as_cell(cell))
    table.extend(by_index[index] for index in sorted(by_index))


def _as_cell(source: Element) -> Element:
    cell = make(_CELL_TAGS.get(source.get("role", ""), "td"))
    for span in ("colspan", "rowspan"):
        if value := source.get(f"aria-{span}"):
            cell.set(span, value)
    replace(source, make("span"))
    cell.append(source)
    if source.tag in ("td", "th", "li"):
        source.tag = "div"
    return cell


def _outermost_with_role(root: Element, roles: frozenset[str]) -> Iterator[Element]:
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if element is not root and element.get("role") in roles:
            walk.skip_subtree()
            yield element
