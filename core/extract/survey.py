"""Everything that selection reads from a page, gathered once."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Floats, Ints, Numbers, nearest, range_sums
from clipdown.extract.declared import Declared, read_declared
from clipdown.extract.layout import HEADINGS, TAGS, Layout, read_layout, tag_set
from clipdown.extract.names import Names, read_names
from clipdown.extract.text import WORD_BUCKETS, Text, hash_words, measure_text
from clipdown.models import Metadata
from clipdown.tree import Element

_TEXT_TAGS = ~tag_set("? a span code time label iframe video audio object")
_TITLE_LIKENESS = 0.6


@dataclass(frozen=True, slots=True)
class Survey:
    layout: Layout
    text: Text
    names: Names
    metadata: Metadata
    declared: Declared
    url: str | None
    share: Floats  # by box: of the page's words
    tag: Ints  # by block: that of the closest block-level box
    likeness: Floats  # by block: how much it reads like the page's title, from 0 to 1
    title: int | None  # the block that shows the title

    def per_box(self, values: Numbers) -> Floats:
        """Sum blocks' values over each box."""
        return range_sums(values, self.layout.boxes.start, self.layout.boxes.stop)

    def tagged(self, tags: Bools) -> Bools:
        """Which boxes have one of a set of tags."""
        return tags[self.layout.boxes.tag]

    def within(self, outer: Bools) -> Bools:
        """Which boxes lie inside, and are not themselves the only one of, the given boxes."""
        parent = self.layout.boxes.parent
        return outer[nearest(parent, outer)[parent]]

    @property
    def headline(self) -> int | None:
        """The title's block, if it is a heading and not, say, the last of the breadcrumbs."""
        return self.title if self.title is not None and HEADINGS[self.tag[self.title]] else None

    def holds(self, block: int) -> Bools:
        """Which boxes hold a block."""
        return (self.layout.boxes.start <= block) & (block < self.layout.boxes.stop)


def survey_page(body: Element, metadata: Metadata, url: str | None) -> Survey | None:
    """Read a prepared body; None if it has no text."""
    layout = read_layout(body)
    if layout is None:
        return None
    boxes = layout.boxes
    text = measure_text(layout, url)
    tag = boxes.tag[nearest(boxes.parent, _TEXT_TAGS[boxes.tag])[layout.home]]
    heading = boxes.tag[nearest(boxes.parent, HEADINGS[boxes.tag])[layout.home]]
    tag = np.where(HEADINGS[heading], heading, tag)
    title_words = hash_words(metadata.title or "")
    in_title = np.zeros(WORD_BUCKETS, bool)
    in_title[title_words] = True
    shared = np.bincount(text.word_block[in_title[text.word_hash]], minlength=len(layout))
    likeness = shared / np.maximum(text.count, max(len(title_words), 1))
    rank = likeness + 0.65 * (tag == TAGS["h1"]) + 0.2 * HEADINGS[tag]
    rank -= 0.3 * text.linked / np.maximum(text.words, 1)
    best = int(rank.argmax())
    title = best if rank[best] >= _TITLE_LIKENESS else None
    size = range_sums(text.words + 1, boxes.start, boxes.stop)
    declared = read_declared(body.getroottree().getroot())
    names = read_names(boxes)
    return Survey(
        layout, text, names, metadata, declared, url, size / size[0], tag, likeness, title
    )
