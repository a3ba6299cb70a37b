"""Removing running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from clipdown.formats.pdf.blocks import body_size
from clipdown.formats.pdf.pages import PdfPage, TextLine

MARGIN = 0.14  # of a page's height, at its top and at its bottom
MIN_GAP = 1.6  # times its size, between a header and the text
MAX_ROWS = 2
MIN_PAGES = 3  # on which a line recurs, in a document that has as many
MAX_SIZE = 1.1  # times the body's; "Chapter 2" in large type is a heading

_NUMBER = re.compile(r"\d{1,5}")
_FOLIO = re.compile(r"\W*(?:\d{1,4}|[ivx]{1,6})\W*|page \d+(?: of \d+)?|\d+ ?/ ?\d+", re.IGNORECASE)


def without_furniture(pages: list[PdfPage]) -> list[PdfPage]:
    largest = body_size(pages) * MAX_SIZE
    margins = [[line for line in _in_margins(page) if line.size <= largest] for page in pages]
    recurrences = Counter(
        sign
        for number, lines in enumerate(margins)
        for sign in {sign for line in lines for sign in _signs(line, number)}
    )
    enough = max(2, min(MIN_PAGES, len(pages)))
    kept = []
    for number, (page, lines) in enumerate(zip(pages, margins, strict=True)):
        furniture = [
            line
            for line in lines
            if _FOLIO.fullmatch(line.text)
            or any(recurrences[sign] >= enough for sign in _signs(line, number))
        ]
        kept.append(page._replace(lines=[line for line in page.lines if line not in furniture]))
    return kept


def _in_margins(page: PdfPage) -> Iterator[TextLine]:
    """The outermost rows, if a gap sets them off from the rest of the page."""
    depth = (page.bottom - page.top) * MARGIN
    rows = sorted({round(line.baseline) for line in page.lines})
    for edge, inwards in ((page.top, rows), (page.bottom, rows[::-1])):
        for count, (row, following) in enumerate(pairwise(inwards[: MAX_ROWS + 1]), 1):
            lines = [line for line in page.lines if round(line.baseline) in inwards[:count]]
            if abs(row - edge) > depth:
                break
            if abs(following - row) >= MIN_GAP * lines[0].size:
                yield from lines
                break


def _signs(line: TextLine, page_number: int) -> Iterator[tuple[object, ...]]:
    """What a running line has in common with its like: its place, and its text or its folio."""
    place = round(line.baseline / 3)
    yield place, line.text
    for number in _NUMBER.finditer(line.text):
        shift = int(number[0]) - page_number
        yield place, shift, line.text[: number.start()], line.text[number.end() :]
        if number.end() == len(line.text) or not number.start():  # beside a chapter's own name
            yield place, shift
