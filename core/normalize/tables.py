"""Makes each table of data a plain grid under one header row, which is all that GFM has."""

import re
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

from clipdown.normalize.layout import cells_of, row_groups
from clipdown.tree import Element, has_text, holds, is_blank, make, outermost, short_text, text_of

_GROUPS = ("thead", "tbody", "tfoot")
_CHILDREN = {"table": (*_GROUPS, "tr"), **dict.fromkeys(_GROUPS, ("tr",)), "tr": ("td", "th")}
_SPAN = re.compile(r"\s*\+?(\d{1,5})", re.ASCII)
_ALIGNMENT = re.compile(r"(?:^|text-align: ?)(center|right)\b")
_WIDEST_SPAN = 1000  # HTML's own limit
# Past this many places for each real cell, spans are absurd and are ignored.
_PLACES_PER_CELL = 16
_LONGEST_REPEATED_TEXT = 200
_MOST_REPEATED_ELEMENTS = 12
_MOST_HEADER_ROWS = 4


class _Place(NamedTuple):
    cell: Element
    is_first_row: bool
    is_first_column: bool


Row = dict[int, _Place]


def normalize_tables(content: Element) -> None:
    for table in outermost(content, "table"):
        for stray in _strays(table):
            table.addprevious(stray)
            normalize_tables(stray)
        groups = [[cells_of(row) for row in group] for group in row_groups(table)]
        header_rows = sum(len(head.findall("tr")) for head in table.iterchildren("thead"))
        _rebuild(table, _placed(groups) or _unspanned(groups), header_rows)


def _strays(table: Element) -> list[Element]:
    """The caption, and whatever else lies outside the cells, each in a block of its own."""
    strays = []
    holders = [table]
    for holder in holders:
        if not is_blank(holder.text):
            strays.append(make("div", holder.text))
        for child in list(holder):
            if not is_blank(child.tail):
                strays.append(make("div", child.tail))
            if child.tag not in _CHILDREN[str(holder.tag)]:
                child.tail = None
                strays.append(make("div", children=[child]))
            elif child.tag in _CHILDREN:
                holders.append(child)
    return strays


def _span(cell: Element, name: str) -> int:
    match = _SPAN.match(value) if (value := cell.get(name)) else None
    return int(match[1]) if match else 1


def _unspanned(groups: list[list[list[Element]]]) -> list[Row]:
    return [
        {column: _Place(cell, True, True) for column, cell in enumerate(row)}
        for group in groups
        for row in group
    ]


def _placed(groups: list[list[list[Element]]]) -> list[Row] | None:
    """Each row's cells by column, as in HTML's table model; None if the spans are absurd."""
    budget = _WIDEST_SPAN + _PLACES_PER_CELL * sum(len(row) for group in groups for row in group)
    widest = sum(map(len, max(groups, key=len)[:50])) + 1
    grid: list[Row] = []
    for group in groups:
        rows: list[Row] = [{} for _ in group]
        for index, cells in enumerate(group):
            column = 0
            for cell in cells:
                while column in rows[index]:
                    column += 1
                width = min(_span(cell, "colspan") or 1, _WIDEST_SPAN, max(widest, 50))
                covered = rows[index : index + (_span(cell, "rowspan") or len(rows))]
                budget -= width * len(covered)
                if budget < 0:
                    return None
                for down, row in enumerate(covered):
                    for across in range(width):
                        row.setdefault(column + across, _Place(cell, not down, not across))
                column += width
        grid += rows
    return grid


def _rebuild(table: Element, grid: list[Row], header_rows: int) -> None:
    filled = {
        p.cell for row in grid for p in row.values() if _begins_here(p) and _is_filled(p.cell)
    }
    columns = sorted(
        {c for row in grid for c, p in row.items() if p.is_first_column and p.cell in filled}
    )
    positions = {column: position for position, column in enumerate(columns)}
    is_kept = [any(p.is_first_row and p.cell in filled for p in row.values()) for row in grid]
    header_rows = sum(is_kept[:header_rows])
    grid = [row for row, keep in zip(grid, is_kept, strict=True) if keep]
    if len(grid) > 1 and len(columns) > 1 and _is_title_row(grid[0], grid[1]):
        table.addprevious(make("p", children=[_as_plain(next(iter(grid.pop(0).values())).cell)]))
        header_rows = max(0, header_rows - 1)
    header_rows = min(header_rows or _count_header_rows(grid, filled), _MOST_HEADER_ROWS)
    header = _header(grid[:header_rows], columns, filled)
    rows = [_body_row(row, positions, filled) for row in grid[header_rows:]]
    table.text, table[:] = None, [header, *rows] if columns else []


def _begins_here(place: _Place) -> bool:
    return place.is_first_row and place.is_first_column


def _is_filled(cell: Element) -> bool:
    return has_text(cell) or holds(cell, "img")


def _is_title_row(row: Row, following: Row) -> bool:
    """One cell across the whole table, above the real header, is a caption."""
    is_one_cell = len({place.cell for place in row.values()}) == 1 and len(row) >= len(following)
    is_title = is_one_cell and not holds(next(iter(row.values())).cell, "table")
    return is_title and all(place.is_first_row for place in following.values())


def _as_plain(cell: Element) -> Element:
    cell.tag, cell.tail = "strong" if cell.tag == "th" else "span", None
    return cell


def _count_header_rows(grid: list[Row], filled: set[Element]) -> int:
    count = 0
    for row in grid[:_MOST_HEADER_ROWS]:
        cells = [place.cell for place in row.values() if place.cell in filled]
        is_section_title = count > 0 and len(set(cells)) == 1
        if is_section_title or not all(cell.tag == "th" for cell in cells):
            break
        count += 1
        if all(map(_begins_here, row.values())) and not _reaches_down(row):
            break  # nothing spans, so no second row divides these columns
    if count == 0 and len(grid) > 1:
        # Word processors have no header cells, only bold ones.
        is_bold = [_is_bold(p.cell) for p in grid[0].values() if p.cell in filled]
        return int(all(is_bold) and len(is_bold) > 1)
    return count


def _reaches_down(row: Row) -> bool:
    return any(_span(place.cell, "rowspan") > 1 for place in row.values())


def _is_bold(cell: Element) -> bool:
    bold = "".join(map(text_of, outermost(cell, "b", "strong")))
    return cell.tag == "th" or bold.replace(" ", "") == text_of(cell).replace(" ", "") != ""


def _header(rows: list[Row], columns: list[int], filled: set[Element]) -> Element:
    """One row, in which each column has the words of all the header cells above it."""
    header = make("tr")
    used: set[Element] = set()
    for column in columns:
        cell = make("th")
        for source in dict.fromkeys(row[column].cell for row in rows if column in row):
            if match := _ALIGNMENT.search(source.get("align") or source.get("style", "")):
                cell.set("align", match[1])
            if source in filled and (source not in used or (len(rows) > 1 and _can_repeat(source))):
                part = deepcopy(source) if source in used else source
                part.tag, part.tail = "span", " "
                cell.append(part)
                used.add(source)
        header.append(cell)
    return header


def _body_row(row: Row, positions: dict[int, int], filled: set[Element]) -> Element:
    cells: dict[int, Element] = {}
    for column, place in row.items():
        if place.is_first_column and place.cell in filled:
            if place.is_first_row:
                cells[positions[column]] = place.cell
            elif _can_repeat(place.cell):  # so that each row can be read alone
                cells[positions[column]] = deepcopy(place.cell)
    # A renderer fills up short rows, but they are padded unless that would swell the table.
    width = len(positions) if len(positions) <= _PLACES_PER_CELL * len(row) else max(cells) + 1
    line = make("tr")
    for position in range(width):
        cell = cells.get(position)
        line.append(make("td") if cell is None else cell)
        if cell is not None:
            cell.tail = None
    return line


def _can_repeat(cell: Element) -> bool:
    is_small = next(islice(cell.iter(), _MOST_REPEATED_ELEMENTS, None), None) is None
    return is_small and short_text(cell, _LONGEST_REPEATED_TEXT) is not None
