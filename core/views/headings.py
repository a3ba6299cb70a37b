"""A document's headings, and the sections under them."""

from dataclasses import dataclass

from clipdown.views.blocks import Line, scan
from clipdown.views.inline import plain_text
from clipdown.views.slugs import slugs
from clipdown.views.splitter import Position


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
        source = _without_hashes(markdown[line.content : line.text_end])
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
