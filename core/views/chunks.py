"""A document in pieces that each stay under one heading, for indexing and for search."""

from collections.abc import Iterator
from typing import NamedTuple

from clipdown.views.headings import Heading, find_headings
from clipdown.views.splitter import Position, split


class Chunk(NamedTuple):
    text: str
    heading: tuple[str, ...]  # the titles above it, outermost first


class Stretch(NamedTuple):
    """The text between one heading and the next."""

    heading: Heading | None
    start: Position
    stop: int


def chunks(markdown: str, max_tokens: int) -> list[Chunk]:
    """Cut at headings, then between blocks. Joined by blank lines they hold the whole text."""
    pieces = []
    held: Position | None = None
    for heading, start, stop in stretches(find_headings(markdown), Position(), len(markdown)):
        start, held = held or start, None
        if heading and stop < heading.stop and not markdown[heading.line.end : stop].strip():
            held = start  # a heading with only subsections goes with the first of them
            continue
        path = tuple(above.title for above in heading.path) if heading else ()
        for text in split(markdown, start, stop, max_tokens):
            if text.strip():
                pieces.append(Chunk(text.strip("\n"), path))
    return pieces


def stretches(headings: list[Heading], start: Position, stop: int) -> Iterator[Stretch]:
    """From `start` to `stop`, cut at each heading that is not in a list or a quotation."""
    above = None
    for heading in headings:
        offset = heading.line.start
        if offset == start.offset:
            above = heading
        elif start.offset < offset < stop and not heading.line.containers:
            yield Stretch(above, start, offset)
            above, start = heading, heading.start
    yield Stretch(above, start, stop)
