"""A document's headings, the sections under them, and the names that they go by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clipdown.views.blocks import Line, line_end, scan
from clipdown.views.inline import plain_text
from clipdown.views.splitter import Position

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")


@dataclass(slots=True, eq=False)
class Heading:
    line: Line
    level: int
    source: str  # its inline Markdown
    title: str
    parent: "Heading | None"
    stop: int  # where its section ends, subsections included
    slug: str = ""

    @property
    def start(self) -> Position:
        return Position(self.line.start, self.line.context)

    @property
    def path(self) -> "tuple[Heading, ...]":
        return (*self.parent.path, self) if self.parent else (self,)


def find_headings(markdown: str) -> list[Heading]:
    """In order. The section of a heading in a list item or a quotation ends with that."""
    headings: list[Heading] = []
    opened: list[Heading] = []
    for line in scan(markdown):
        while opened and len(opened[-1].line.containers) > line.inherited:
            opened.pop().stop = line.start
        if line.leaf is None or line.leaf.kind != "heading":
            continue
        level = len(line.leaf.mark)
        while opened and opened[-1].line.containers == line.containers:
            if opened[-1].level < level:
                break
            opened.pop().stop = line.start
        source = _without_hashes(markdown[line.content : line_end(markdown, line.content)])
        parent = opened[-1] if opened else None
        opened.append(Heading(line, level, source, plain_text(source), parent, len(markdown)))
        headings.append(opened[-1])
    for heading, slug in zip(headings, slugs(heading.title for heading in headings), strict=True):
        heading.slug = slug
    return headings


def _without_hashes(line: str) -> str:
    text = line.strip().lstrip("#")
    unclosed = text.rstrip("#")
    return (unclosed if unclosed.endswith(" ") else text).strip()


def slug_of(title: str) -> str:
    """The fragment that GitHub gives to the first heading with this title."""
    return _NOT_IN_SLUG.sub(_if_combining, title.lower()).replace(" ", "-")


def _if_combining(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0]).startswith("M") else ""


def slugs(titles: Iterable[str]) -> Iterator[str]:
    """The slug of each title, numbered where it repeats."""
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for title in titles:
        slug = first = slug_of(title)
        while slug in taken:
            repeats[first] += 1
            slug = f"{first}-{repeats[first]}"
        taken.add(slug)
        yield slug
