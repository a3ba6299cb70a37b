"""The block structure of Markdown, line by line.

A parser that builds a tree would have to read a whole document for each part of it. This scanner
can resume at any line, given the few earlier lines that opened the blocks around it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["paragraph", "heading", "rule", "fence", "indented", "table"]

MAX_NESTING = 64  # deeper markers are read as text, which keeps a line of `> > > ...` cheap
CODE_INDENT = 4
QUOTE = "> "

_BLANK = re.compile(r"[ \t\r]*+(?:\n|\Z)")
_INDENT = re.compile(r" {0,3}\t| {4}")
_QUOTE = re.compile(r" {0,3}> ?")
_ITEM = re.compile(r" {0,3}(?:[-+*]|(\d{1,9})[.)])(?: {1,4}(?=\S)|[ \t]|(?=\r?\n|\Z))")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]{1,100}\]: ?")
_RULE = re.compile(r" {0,3}([-*_])[ \t]*+(?:\1[ \t]*+){2,}+\r?(?:\n|\Z)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?=\s|\Z)")
_UNDERLINE = re.compile(r" {0,3}(?:(=++)|-++)[ \t\r]*+(?:\n|\Z)")
_FENCE = re.compile(r" {0,3}(?:(`{3,}+)[^`\n]*+|(~{3,}+)[^\n]*+|(\$\$)[ \t\r]*+)(?:\n|\Z)")
_CLOSING_FENCE = re.compile(r" {0,3}(`{3,}+|~{3,}+|\$\$)[ \t\r]*+(?:\n|\Z)")
_DELIMITER_ROW = re.compile(
    r" {0,3}(?=[^|\n]*+\|)\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||(?=[\r\n]|\Z)))++[ \t\r]*+(?:\n|\Z)"
)
_MAY_BE_MARKED = re.compile(r"[\s>#]|[-+*](?!\S)|--|__|\*\*[*\s]|_\s|```|~~~|\$\$|\[\^|\d++[.)]|\Z")


class Container(NamedTuple):
    """A quotation, a list item or a footnote."""

    line: int  # the offset of the line that opened it
    marker: str  # how that line opened it
    indent: str  # how later lines continue it


class Leaf(NamedTuple):
    """A block that holds text."""

    kind: Kind
    line: int
    head: str = ""  # a code block's first line, a table's header row, an underlined heading
    mark: str = ""  # a code block's fence, a table's delimiter row, or a heading's hashes


class Line(NamedTuple):
    """A line; or two that are never parted: a table's header, or an underlined heading."""

    start: int
    content: int  # where the containers' markers end
    end: int  # after the line feed
    containers: tuple[Container, ...]
    inherited: int  # how many of the containers earlier lines opened
    leaf: Leaf | None  # None on a blank line
    is_fence: bool = False

    @property
    def text_end(self) -> int:
        """Where it ends, less any delimiter row or underline."""
        is_head = self.leaf and self.leaf.head and self.leaf.line == self.start
        return self.content + len(self.leaf.head) if self.leaf and is_head else self.end

    @property
    def context(self) -> tuple[int, ...]:
        """The lines that `scan` needs to resume at this one."""
        openers = {container.line for container in self.containers}
        return tuple(sorted(openers | {self.leaf.line if self.leaf else self.start}))


def scan(markdown: str, start: int = 0, context: tuple[int, ...] = ()) -> Iterator[Line]:
    """The lines from the one that begins at `start`, whose `context` this is."""
    containers: tuple[Container, ...] = ()
    leaf = None
    for opener in context:
        if opener < start:
            line = _read_line(markdown, opener, containers, None)
            containers, leaf = line.containers, line.leaf
        else:
            leaf = None
    if start < len(markdown):
        yield (line := _read_line(markdown, start, containers, leaf))
        yield from lines_after(markdown, line)


def lines_after(markdown: str, line: Line) -> Iterator[Line]:
    while line.end < len(markdown):
        is_closed = line.is_fence and line.leaf and line.leaf.line != line.start
        line = _read_line(markdown, line.end, line.containers, None if is_closed else line.leaf)
        yield line


def _line_end(markdown: str, offset: int) -> int:
    return markdown.find("\n", offset) + 1 or len(markdown)


def _read_line(text: str, start: int, before: tuple[Container, ...], leaf: Leaf | None) -> Line:
    end = _line_end(text, start)
    at, inherited = _continue(text, start, before) if before else (start, 0)
    containers = before[:inherited]
    is_inside = inherited == len(before)
    if leaf and leaf.kind == "fence" and is_inside:
        closing = _CLOSING_FENCE.match(text, at)
        closes = bool(closing and closing[1].startswith(leaf.mark))
        return Line(start, at, end, containers, inherited, leaf, closes)

    if end - at == 1 and text[at] == "\n":
        return Line(start, at, end, containers, inherited, None)

    in_paragraph = leaf is not None and leaf.kind == "paragraph"
    if _MAY_BE_MARKED.match(text, at):
        at, containers = _open(text, start, at, containers, interrupts=in_paragraph and is_inside)
        if len(containers) > inherited:
            leaf, in_paragraph = None, False
        if _BLANK.match(text, at):
            return Line(start, at, end, containers, inherited, None)
        if not in_paragraph and _INDENT.match(text, at):
            if not (leaf and leaf.kind == "indented" and is_inside):
                leaf = Leaf("indented", start)
            return Line(start, at, end, containers, inherited, leaf)
        if marked := _marked_leaf(text, start, at):
            return Line(start, at, end, containers, inherited, marked, marked.kind == "fence")

    if leaf and leaf.kind == "table" and is_inside:
        return Line(start, at, end, containers, inherited, leaf)
    if in_paragraph and not is_inside:  # a lazy line, which omits its containers' markers
        return Line(start, at, end, before, len(before), leaf)
    if underlined := _underlined_leaf(text, start, at, end, containers):
        return Line(start, at, _line_end(text, end), containers, inherited, underlined)
    leaf = leaf if in_paragraph else Leaf("paragraph", start)
    return Line(start, at, end, containers, inherited, leaf)


def _continue(text: str, at: int, containers: tuple[Container, ...]) -> tuple[int, int]:
    """Step over the markers of the containers that this line continues, and count them."""
    for count, container in enumerate(containers):
        if container.indent == QUOTE:
            if not (quote := _QUOTE.match(text, at)):
                return at, count
            at = quote.end()
        elif text.startswith(container.indent, at):
            at += len(container.indent)
        elif not _BLANK.match(text, at):
            if text[at] != "\t":
                return at, count
            at += 1
    return at, len(containers)


def _open(
    text: str, start: int, at: int, containers: tuple[Container, ...], *, interrupts: bool
) -> tuple[int, tuple[Container, ...]]:
    """Step over the markers that open new containers."""
    while len(containers) < MAX_NESTING:
        if not _MAY_BE_MARKED.match(text, at):
            break
        if found := _QUOTE.match(text, at):
            opened = Container(start, QUOTE, QUOTE)
        elif found := _FOOTNOTE.match(text, at):
            opened = Container(start, found[0], " " * CODE_INDENT)
        elif (found := _ITEM.match(text, at)) and not _RULE.match(text, at):
            if interrupts and (found[1] not in (None, "1") or _BLANK.match(text, found.end())):
                break
            marker = found[0] if found[0].endswith(" ") else found[0].rstrip() + " "
            opened = Container(start, marker, " " * len(marker))
        else:
            break
        at, containers, interrupts = found.end(), (*containers, opened), False
    return at, containers


def _marked_leaf(text: str, start: int, at: int) -> Leaf | None:
    if heading := _HEADING.match(text, at):
        return Leaf("heading", start, mark=heading[1])
    if fence := _FENCE.match(text, at):
        return Leaf("fence", start, fence[0].rstrip(), fence[1] or fence[2] or fence[3])
    return Leaf("rule", start) if _RULE.match(text, at) else None


def _underlined_leaf(
    text: str, start: int, at: int, end: int, containers: tuple[Container, ...]
) -> Leaf | None:
    """The table or the heading that the next line makes of this one."""
    if text.startswith("\n", end):
        return None
    below, inherited = _continue(text, end, containers) if containers else (end, 0)
    if inherited < len(containers) or text[below : below + 1] not in " |:-=":
        return None
    if delimiter := _DELIMITER_ROW.match(text, below):
        return Leaf("table", start, text[at:end].rstrip(), delimiter[0].rstrip())
    if underline := _UNDERLINE.match(text, below):
        return Leaf("heading", start, text[at:end].rstrip(), "#" if underline[1] else "##")
    return None
