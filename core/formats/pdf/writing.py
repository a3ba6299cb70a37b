"""A PDF's blocks as Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from clipdown.formats.pdf.blocks import INDENT, MARKER, Block
from clipdown.formats.pdf.pages import LEADER, TextLine
from clipdown.markdown.characters import clean_text
from clipdown.markdown.escaping import escape_block_starts, escape_heading, fence, flag, settle
from clipdown.metadata.site import squeezed
from clipdown.views.size import IDEOGRAPHS

DEEPEST_HEADING = 6
MAX_LIST_DEPTH = 6
MAX_CODE_GAP = 120  # columns

# "\xad" stands for a hyphen at the end of a line.
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*+)\xad (\w*+)")
_WORD = re.compile(r"\w+(?:-\w+)*")
_UNSPACED = re.compile(f"[{IDEOGRAPHS}\u3001\u3002\uff01-\uff1f]{{2}}")
_SUSPENDED = frozenset(("and", "or", "und", "oder"))  # "pre- and post-war"
_PREFIXES = frozenset(
    ("self", "well", "cross", "non", "half", "open", "high", "low", "long", "third")
)


def write_blocks(blocks: list[Block], stated_title: str | None) -> tuple[str, str | None]:
    """The Markdown, and the title that is its first heading."""
    lines = (line.text for block in blocks for line in block.lines)
    vocabulary = {word for text in lines for word in _WORD.findall(text.lower())}
    headline = _headline(blocks, stated_title)
    title = _text(headline, vocabulary) if headline else stated_title
    headings = [block for block in blocks if block.kind == "heading" and block is not headline]
    ranks = sorted({_prominence(block) for block in headings}, reverse=True)
    levels = {
        rank: min(level, DEEPEST_HEADING) for level, rank in enumerate(ranks, 2 if title else 1)
    }

    written = [_heading(1, title)] if title else []
    rest = (block for block in blocks if block is not headline)
    for kind, alike in groupby(rest, lambda block: block.kind):
        group = list(alike)
        if kind == "item":
            written.append("\n".join(_items(group, vocabulary)))
        elif kind == "picture":
            written.append(_missing(group[0].page, group[-1].page))
        elif kind == "code":
            written += [fence(_code(block.lines)) for block in group]
        elif kind == "table":
            written += [_table(block.rows) for block in group]
        else:
            texts = [(block, _text(block, vocabulary)) for block in group]
            if kind == "heading":
                written += [_heading(levels[_prominence(block)], text) for block, text in texts]
            else:
                written += [_paragraph(text) for _, text in texts]
    return "\n\n".join(written) + "\n", title


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {escape_heading(settle(flag(text)))}"


def _paragraph(text: str) -> str:
    return escape_block_starts(settle(flag(text.strip())))


def _prominence(heading: Block) -> int:
    return round(heading.lines[0].size * 2)


def _headline(blocks: list[Block], stated_title: str | None) -> Block | None:
    """The first page's block that is the stated title; or a heading there larger than any other."""
    first = [block for block in blocks if block.page == blocks[0].page and block.lines]
    for block in first if stated_title else ():
        if squeezed(_text(block, set())) == squeezed(stated_title or ""):
            return block
    headings = sorted((b for b in blocks if b.kind == "heading"), key=_prominence, reverse=True)
    if not headings or not any(block is headings[0] for block in first):
        return None
    is_largest = all(_prominence(other) < _prominence(headings[0]) for other in headings[1:2])
    return headings[0] if is_largest and not stated_title else None


def _text(block: Block, vocabulary: set[str]) -> str:
    pieces = [block.lines[0].text]
    for above, line in pairwise(block.lines):
        is_joined = _UNSPACED.match(above.text[-1] + line.text[0]) or _ends_in_a_dash(above.text)
        pieces.append(line.text if is_joined else f" {line.text}")
    text = _BROKEN_WORD.sub(lambda word: _rejoined(word[1], word[2], vocabulary), "".join(pieces))
    return clean_text(LEADER.sub("… ", text).replace("\xad", "-"))


def _ends_in_a_dash(text: str) -> bool:
    return text[-1] in "-–—" and text[-2:-1].isalnum()


def _rejoined(start: str, end: str, vocabulary: set[str]) -> str:
    """A hyphen at a line's end stays if it is the word's own. The rest of the text often tells."""
    if end in _SUSPENDED and f"{start}{end}".lower() not in vocabulary:
        return f"{start}- {end}"
    if f"{start}{end}".lower() in vocabulary:
        return start + end
    is_compound = (
        f"{start}-{end}".lower() in vocabulary
        or start.lower() in _PREFIXES
        or "-" in start
        or not (end[:1].islower() or (start + end).isupper())
    )
    return f"{start}-{end}" if is_compound else start + end


def _items(items: list[Block], vocabulary: set[str]) -> Iterator[str]:
    parents: list[tuple[float, str]] = []  # where each open item's marker stands, and the marker
    for item in items:
        line = item.lines[0]
        text = _text(item, vocabulary)
        found = MARKER.match(text)
        while parents and (
            line.left < parents[-1][0] + INDENT * line.size or len(parents) >= MAX_LIST_DEPTH
        ):
            parents.pop()
        marker = f"{found['number']}. " if found and found["number"] else "- "
        indent = " " * sum(len(above) for _, above in parents)
        yield indent + marker + _paragraph(text[found.end() if found else 0 :])
        parents.append((line.left, marker))


def _code(lines: list[TextLine]) -> str:
    """With the spaces and blank lines that the distances stand for."""
    left = min(line.left for line in lines)
    first = lines[0].words[0]
    width = (first.right - first.left) / len(first.text) or 1.0
    steps = [below.baseline - above.baseline for above, below in pairwise(lines)]
    rows = []
    for line, step in zip(lines, [0.0, *steps], strict=True):
        row = "\n" if step > 2 * line.size else ""
        edge = left
        for word in line.words:
            spaces = min(round((word.left - edge) / width), MAX_CODE_GAP)
            row += " " * max(spaces, word is not line.words[0]) + word.text
            edge = word.right
        rows.append(row.replace("\xad", "-"))
    return "\n".join(rows)


def _table(rows: list[list[str]]) -> str:
    lines = [" | ".join(map(_cell, row)) for row in rows]
    lines.insert(1, " | ".join(["---"] * len(rows[0])))
    return "\n".join(f"| {line} |" for line in lines)


def _cell(text: str) -> str:
    return settle(flag(clean_text(text.replace("\xad", "-")))).replace("|", "\\|")


def _missing(first: int, last: int) -> str:
    pages = (
        f"Page {first} is a picture" if first == last else f"Pages {first} to {last} are pictures"
    )
    return f"*{pages} with no text to read.*"
