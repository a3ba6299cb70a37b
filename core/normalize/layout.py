"""Tells tables of data from tables that only arrange a page, and dissolves the latter."""

import re
from itertools import pairwise

from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    enclosing,
    has_text,
    holds,
    nearest,
    raw_text,
    short_text,
)

_LAYOUT_CLASS = re.compile(r"ltx_eqn|ltx_equation|field-list|hlist|\b[a-z]?mbox\b|layout-?table")
_DATA_CLASS = re.compile(r"(?:^|\s)(?:table|wikitable|tableblock|docutils|dataframe)(?:$|\s)")
_PAGE_PARTS = (*HEADING_TAGS, "table", "blockquote", "form", "hr", "pre")
# Without a header, a cell this long is a page's column. In a regular grid it may be a remark.
_LONGEST_PLAIN_CELL = 500
_LONGEST_GRID_CELL = 1500
_LONGEST_JOINED_CELL = 200


def rows_of(table: Element) -> list[list[Element]]:
    """The table's own rows, as a browser orders them, each a list of cells."""
    return [cells_of(row) for group in row_groups(table) for row in group]


def cells_of(row: Element) -> list[Element]:
    return list(row.iterchildren("td", "th"))


def row_groups(table: Element) -> list[list[Element]]:
    groups: dict[str, list[list[Element]]] = {"thead": [], "tbody": [], "tfoot": []}
    loose = list(table.iterchildren("tr"))
    for group in table.iterchildren(*groups):
        groups[str(group.tag)].append(list(group.iterchildren("tr")))
    return [*groups["thead"], *groups["tbody"], loose, *groups["tfoot"]]


def dissolve_layout_tables(body: Element) -> None:
    tables = list(body.iter("table"))
    for header, table in pairwise(tables):
        _join_split_header(header, table)
    for table in tables:
        rows = rows_of(table)
        if _is_layout(table, rows):
            _dissolve(table, rows)


def _join_split_header(header: Element, table: Element) -> None:
    """A header that stays put while the rows scroll is a table of its own, just before theirs."""
    head = header.find("thead")
    if head is None or table.find("thead") is not None or header.find("tbody/tr") is not None:
        return
    neighbours = {box.getnext() for box in (header, *nearest(header, 2))}
    if not neighbours.isdisjoint((table, *nearest(table, 2))):
        table.insert(0, head)


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    if table.get("role") in ("presentation", "none") or _LAYOUT_CLASS.search(
        table.get("class", "")
    ):
        return True
    cells = [cell for row in rows for cell in row]
    has_header = table.find("thead") is not None or any(cell.tag == "th" for cell in cells)
    if has_header or table.find("caption") is not None or table.get("role") in ("table", "grid"):
        return len(cells) == 1 != len(rows[0]) or any(map(_is_page_region, cells))
    filled = [sum(map(_has_content, row)) for row in rows]
    if max(filled, default=0) < 2:
        return True
    widths = {len(row) for row in rows}
    is_grid = len(widths) == 1 and sum(count > 1 for count in filled) > 1
    is_ruled = table.get("border", "0") != "0"
    is_declared = is_ruled or bool(_DATA_CLASS.search(table.get("class", "")))
    if len(rows) == 1 and not is_declared and (holds(table, "a", "img") or filled[0] < 3):
        return True
    if holds(table, "table", "form", "h1", "h2", "blockquote") or (
        not is_grid and holds(table, *_PAGE_PARTS)
    ):
        return True
    if not is_grid and not is_ruled and _is_ragged(table, rows):
        return True
    limit = _LONGEST_GRID_CELL if is_grid else _LONGEST_PLAIN_CELL
    return len(raw_text(table)) > limit and any(short_text(cell, limit) is None for cell in cells)


def _is_page_region(cell: Element) -> bool:
    return holds(cell, "table", "h1", "h2", "h3") and short_text(cell, _LONGEST_GRID_CELL) is None


def _has_content(cell: Element) -> bool:
    return has_text(cell) or any(image.get("alt") for image in cell.iter("img"))


def _is_ragged(table: Element, rows: list[list[Element]]) -> bool:
    """Spacer rows, in a table that stands in a cell of a layout."""
    parent = table.getparent()
    in_layout = parent is not None and parent.get("data-cell") is not None
    return in_layout and enclosing(table, "table") is None and not all(rows)


def _dissolve(table: Element, rows: list[list[Element]]) -> None:
    for row in rows:
        is_one_line = all(
            not holds(cell, "br", *BLOCK_TAGS)
            and short_text(cell, _LONGEST_JOINED_CELL) is not None
            for cell in row
        )
        for cell in row:
            cell.tag, cell.tail = "span" if is_one_line else "div", " "
            cell.set("data-cell", "")
    for group in row_groups(table):
        for row_element in group:
            row_element.tag = "div"
    for part in (*table.iterchildren("thead", "tbody", "tfoot", "caption"), table):
        part.tag = "div"
