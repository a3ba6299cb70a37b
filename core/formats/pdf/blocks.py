"""Telling paragraphs, headings, lists, code and tables from where lines stand and how they look."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from clipdown.formats.pdf.pages import PdfPage, TextLine
from clipdown.formats.pdf.tables import find_table
from clipdown.views.size import IDEOGRAPHS

# Distances are in multiples of the type's size.
USUAL_LEADING = 1.2
MAX_LEADING = 2.4  # double spacing
PARAGRAPH_GAP = 0.25  # beyond the document's leading
TALL_LINE = 0.6
INDENT = 0.6
MAX_INDENT = 6
SPARE_ROOM = 1.5  # left at a line's end, beside the next word, that shows it was ended on purpose
NARROWEST_COLUMN = 0.28  # of the page's widest line; narrower lines were not wrapped
HEADING_SIZE = 1.12  # times the body's
SAME_SIZE = 0.06
MAX_HEADING = 160  # characters
SHORT_LINE = 25
MAX_BOLD_HEADING = 80

MARKER = re.compile(
    r"(?:(?P<bullet>[•◦▪▫●○■□‣⁃∙·]|[-–*](?= ))|\(?(?P<number>\d{1,3})[.)](?= )) ?(?=\S)"
)
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’)\]]?$")

Kind = Literal["paragraph", "heading", "item", "code", "table", "picture"]


@dataclass(slots=True)
class Block:
    kind: Kind
    page: int
    lines: list[TextLine] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def body_size(pages: list[PdfPage]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += 1 if line.is_monospace else len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 1.0


def find_blocks(pages: list[PdfPage]) -> list[Block]:
    lines = [line for page in pages for line in page.lines]
    # A document typed wholly in one such face is not all code, nor all headings.
    is_typed = all(line.is_monospace for line in lines)
    is_all_bold = sum(line.is_bold for line in lines) * 2 > len(lines) and not any(
        len(line.text) > MAX_BOLD_HEADING / 2 for line in lines if not line.is_bold
    )
    size, leading = body_size(pages), _leading(pages)
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        if page.has_picture:
            blocks.append(Block("picture", number))
        plain = [
            line._replace(
                is_monospace=line.is_monospace and not is_typed,
                is_bold=line.is_bold and not is_all_bold,
            )
            for line in page.lines
        ]
        for block in _page_blocks(plain, number, size, leading):
            if blocks and _continues(blocks[-1], block):
                blocks[-1].lines += block.lines
                blocks[-1].page = number
            else:
                blocks.append(block)
    return blocks


def _leading(pages: list[PdfPage]) -> float:
    """The usual step between the lines of a paragraph."""
    steps = Counter(
        round(step, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if 0.9 < (step := (below.baseline - above.baseline) / below.size) < MAX_LEADING
        and not _SENTENCE_END.search(above.text)
        and _is_alike(above, below)
    )
    return steps.most_common(1)[0][0] if steps else USUAL_LEADING


def _page_blocks(lines: list[TextLine], page: int, size: float, leading: float) -> Iterator[Block]:
    width = max((line.right - line.left for line in lines), default=0)
    start = 0
    while start < len(lines):
        if rows := find_table(lines, start):
            yield Block("table", page, lines[start : start + len(rows)], rows)
            start += len(rows)
            continue
        end = start + 1
        while end < len(lines) and _is_next(lines[end - 1], lines[end], leading):
            if not lines[end].is_monospace and find_table(lines, end):
                break
            end += 1
        yield from _run_blocks(lines[start:end], page, size, width)
        start = end


def _is_alike(above: TextLine, below: TextLine) -> bool:
    return abs(above.size - below.size) <= SAME_SIZE * below.size and above.is_bold == below.is_bold


def _is_next(above: TextLine, below: TextLine, leading: float) -> bool:
    """Whether two lines are set as one piece of text."""
    step = (below.baseline - above.baseline) / max(above.size, below.size)
    if above.is_monospace and below.is_monospace:
        return -0.5 < step <= 2 * leading + PARAGRAPH_GAP  # code has its blank lines
    is_mixed = above.is_monospace != below.is_monospace
    if is_mixed and not (above.is_monospace or above.text[-1].isalnum()):
        return False
    if abs(step) < 0.5:  # pdfium ends a line at a superscript
        return below.left > above.left
    # A superscript or a taller script opens a line up, in the middle of a sentence.
    gap = TALL_LINE if _runs_on(above, below) and not is_mixed else PARAGRAPH_GAP
    return 0 < step <= leading + gap and (is_mixed or _is_alike(above, below))


def _runs_on(above: TextLine, below: TextLine) -> bool:
    first = below.text[0]
    is_mid_sentence = first.islower() or _IDEOGRAPH.match(first)
    return bool(
        is_mid_sentence and not _SENTENCE_END.search(above.text) and len(above.text) > SHORT_LINE
    )


def _run_blocks(lines: list[TextLine], page: int, size: float, width: float) -> Iterator[Block]:
    """The blocks in a run of evenly spaced lines of one type."""
    if all(line.is_monospace for line in lines):
        yield Block("code", page, lines)
        return
    if _is_heading(lines, size):
        yield Block("heading", page, lines)
        return
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    if right - left < width * NARROWEST_COLUMN:
        right = left + width
    block = Block("item" if MARKER.match(lines[0].text) else "paragraph", page, lines[:1])
    for above, line in pairwise(lines):
        word = line.words[0]
        room = right - above.right - (0 if _IDEOGRAPH.match(word.text) else word.right - word.left)
        is_ended = room > SPARE_ROOM * line.size and line.baseline - above.baseline > line.size / 2
        is_closed = bool(_SENTENCE_END.search(above.text))
        marker = MARKER.match(line.text)
        if marker and (is_ended or is_closed or block.kind == "item" or marker[0][0] in "•◦▪●"):
            kind: Kind = "item"
        elif _starts_paragraph(block, line, is_ended=is_ended, is_closed=is_closed):
            kind = "paragraph"
        else:
            block.lines.append(line)
            continue
        yield block
        block = Block(kind, page, [line])
    yield block


def _starts_paragraph(block: Block, line: TextLine, *, is_ended: bool, is_closed: bool) -> bool:
    above = block.lines[-1]
    if above.is_contents_entry:
        return True
    if is_ended and (is_closed or not line.text[0].islower()):
        return True
    shift = (line.left - above.left) / line.size
    is_indented = INDENT < shift < MAX_INDENT and (len(block.lines) > 1 or block.kind != "item")
    return is_closed and is_indented and line.baseline > above.baseline + line.size / 2


def _is_heading(lines: list[TextLine], size: float) -> bool:
    text = " ".join(line.text for line in lines)
    if not any(map(str.isalpha, text)) or lines[-1].is_contents_entry:
        return False
    if lines[0].size >= size * HEADING_SIZE:
        return len(text) <= MAX_HEADING and not (len(lines) > 1 and text.endswith("."))
    is_prominent = lines[0].is_bold and lines[0].size >= size * (1 - SAME_SIZE)
    is_short = len(lines) == 1 and len(text) <= MAX_BOLD_HEADING
    return is_prominent and is_short and text[-1] not in ".,:;" and text[0] not in "•◦▪●-"


def _continues(before: Block, block: Block) -> bool:
    """Whether a sentence or a listing runs on into the next column or page."""
    if before.kind == block.kind == "code":
        return before.page != block.page
    if before.kind not in ("paragraph", "item") or block.kind != "paragraph":
        return False
    last, first = before.lines[-1], block.lines[0]
    if not _is_alike(last, first) or _SENTENCE_END.search(last.text):
        return False
    if before.page == block.page and first.baseline > last.baseline:
        return last.text[-1] in "\xad," and first.text[0].islower()
    is_full = len(before.lines) > 1 and last.right >= before.lines[-2].right - 2 * last.size
    return first.text[0].islower() or (is_full and not last.is_contents_entry)
