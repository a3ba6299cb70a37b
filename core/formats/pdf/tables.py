"""Finding a table where several lines have their wide gaps in the same places."""

from itertools import pairwise

from clipdown.formats.pdf.pages import TextLine, Word

CELL_GAP = 0.9  # times the type's size; a justified line's spaces stay below it
MAX_ROW_STEP = 3.5
MIN_ROWS = 3


def find_table(lines: list[TextLine], start: int) -> list[list[str]] | None:
    """The rows of the table that begins at a line, if one does. It takes one line for each."""
    first = lines[start]
    columns = _cells(first)
    # Code's comments line up as well, and so do a list's markers.
    is_list = len(columns) == 2 and len(columns[0].text.strip("(.)")) < 2
    if len(columns) < 2 or is_list or first.is_monospace or first.is_contents_entry:
        return None
    rows = [[cell.text for cell in columns]]
    for index in range(start + 1, len(lines)):
        above, line = lines[index - 1], lines[index]
        cells = _cells(line)
        places = [_column_of(cell, columns) for cell in cells]
        is_below = 0 < line.baseline - above.baseline <= MAX_ROW_STEP * line.size
        if not is_below or len(cells) < 2 or -1 in places or len(set(places)) < len(places):
            break
        row = [""] * len(columns)
        for place, cell in zip(places, cells, strict=True):
            row[place] = cell.text
            column = columns[place]
            columns[place] = Word("", min(column.left, cell.left), max(column.right, cell.right))
        rows.append(row)
    return rows if len(rows) >= MIN_ROWS else None


def _cells(line: TextLine) -> list[Word]:
    cells = [line.words[0]]
    for before, word in pairwise(line.words):
        if word.left - before.right > CELL_GAP * line.size:
            cells.append(word)
        else:
            cells[-1] = Word(f"{cells[-1].text} {word.text}", cells[-1].left, word.right)
    return cells


def _column_of(cell: Word, columns: list[Word]) -> int:
    """The one column that a cell overlaps; -1 if there are several, or none."""
    gaps = [max(column.left - cell.right, cell.left - column.right) for column in columns]
    return gaps.index(min(gaps)) if sum(gap < 0 for gap in gaps) == 1 else -1
