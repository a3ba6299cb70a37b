"""Where a line may be cut, and what keeps the Markdown on both sides of a cut valid."""

import re
from typing import NamedTuple

from clipdown.views import inline
from clipdown.views.blocks import CODE_INDENT, QUOTE, Container, Leaf, Line
from clipdown.views.size import estimate_tokens, fitting_end

LONGEST_SPAN = 4000  # characters; a link that begins before a cut is followed this far past it
SHORTEST_REST = 4  # characters that go on after a cut; fewer might be only a row's last bar
MAX_HEAD_SHARE = 0.6  # of a part; a larger header row is not repeated

_CELL_EDGE = re.compile(r"\|(?<!\\\|)")
# Best first. The text after a cut begins a line, where it must not look like a block's marker.
_NO_MARKER = r"(?![-+*_=#>|~$`\s]|\d+[.)]|\[\^)"
_BREAKS = (
    re.compile(rf"(?:[.!?;:|][\"'”’)]? +|[。！？；।۔؟] *){_NO_MARKER}"),
    re.compile(rf"(?:\s|[、，,]){_NO_MARKER}"),
    re.compile(rf"[^\\]{_NO_MARKER}(?![\u0300-\u036f\u200d\ufe0f])"),
)


class Seam(NamedTuple):
    """A place where one part may end and the next begin."""

    line: Line
    offset: int  # the line's start, or inside it
    cell: int = 0  # in a table's row, how many cells come before

    def moved_to(self, markdown: str, line: Line, offset: int) -> "Seam":
        """A later seam. Cells are counted on from here, so a huge row is read only once."""
        if offset == line.start or not line.leaf or line.leaf.kind != "table":
            return Seam(line, offset)
        if line.start == self.line.start < self.offset:
            return Seam(
                line, offset, self.cell + len(_CELL_EDGE.findall(markdown, self.offset, offset))
            )
        return Seam(line, offset, len(_CELL_EDGE.findall(markdown, line.content + 1, offset)))


def break_within(markdown: str, line: Line, start: int, limit: int) -> int | None:
    """The best offset up to `limit` at which to cut a line that is too long for one part."""
    start, end = max(start, line.content), line.text_end
    limit = min(max(limit, start + 1), end - SHORTEST_REST)
    if limit <= start or line.is_fence:
        return None
    text = markdown[start : min(end, limit + LONGEST_SPAN)]
    if line.leaf and line.leaf.kind not in ("fence", "indented"):
        room = limit - start
        text = inline.SPAN.sub(lambda span: _masked(span, room), text)
    for pattern in _BREAKS:
        # Prefer a good break only while it leaves the part at least half full.
        earliest = 0 if pattern is _BREAKS[-1] else (limit - start) // 2
        for found in reversed(list(pattern.finditer(text, earliest, limit - start + 16))):
            if start + found.end() <= limit and text[found.end() : found.end() + 1] != "\0":
                return start + found.end()
    return limit


def _masked(span: re.Match[str], room: int) -> str:
    """Hide the inside of a link, code or emphasis, unless it alone would fill the part."""
    is_too_long = span.start() == 0 and span.end() > room
    return span[0] if is_too_long else "x" + "\0" * (len(span[0]) - 1)


def closing(seam: Seam) -> str:
    """What ends the part before a seam."""
    line, offset, cell = seam
    leaf = line.leaf
    if leaf is None or offset == leaf.line:
        return ""
    indent = _indent(line.containers)
    if leaf.kind == "fence":
        return ("\n" if offset > line.start else "") + f"{indent}{leaf.mark}\n"
    if leaf.kind != "table" or offset == line.start:
        return ""
    cells = " |" * (_columns(leaf) - cell) + "\n"
    return cells + (f"{indent}{leaf.mark}\n" if line.start == leaf.line else "")


def reopening(seam: Seam, max_tokens: int) -> str:
    """What begins the part after a seam."""
    line, offset, cell = seam
    is_within = offset > line.start
    leaf = line.leaf
    indent = _indent(line.containers)
    text = _reopened(line.containers if is_within else line.containers[: line.inherited])
    if leaf and line.start != leaf.line and leaf.kind in ("fence", "table"):
        room = int(max_tokens * MAX_HEAD_SHARE) - estimate_tokens(leaf.mark)
        is_short = fitting_end(leaf.head, 0, len(leaf.head), room) == len(leaf.head)
        if leaf.kind == "fence":
            text += f"{indent}{leaf.head if is_short else leaf.mark}\n"
        elif is_short:
            text += f"{indent}{leaf.head}\n{indent}{leaf.mark}\n"
        else:
            text += f"{indent}|{' |' * _columns(leaf)}\n{indent}|{'-|' * _columns(leaf)}\n"
    if not (is_within and leaf):
        return text
    if leaf.kind == "table":
        return f"{text}{indent}|{' |' * cell} "
    return text + indent + (" " * CODE_INDENT if leaf.kind == "indented" else "")


def _indent(containers: tuple[Container, ...]) -> str:
    return "".join(container.indent for container in containers)


def _reopened(containers: tuple[Container, ...]) -> str:
    """Bare markers for the items that a part begins inside, where its indent would mean code."""
    if not any(len(spaces) >= CODE_INDENT for spaces in _indent(containers).split(QUOTE)):
        return ""
    return "".join(
        f"{_indent(containers[:depth])}{container.marker.rstrip()}\n"
        for depth, container in enumerate(containers)
        if container.marker != QUOTE
    )


def _columns(table: Leaf) -> int:
    return table.mark.strip().strip("|").count("|") + 1
