"""Everything that selection reads from a page, gathered once."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Floats, Ints, Numbers, nearest, range_sums
from clipdown.extract.layout import HEADINGS, TAGS, Layout, read_layout, tag_set
from clipdown.extract.names import Names, read_names
from clipdown.extract.text import Text, hash_words, measure_text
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
    url: str | None
    tag: Ints  # by block: that of the closest block-level box
    likeness: Floats  # by block: how much it reads like the page's title, from 0 to 1
    title: int | None  # the block that shows the title

    def per_box(self, values: Numbers) -> Floats:
        """Sum blocks' values over each box."""
        return range_sums(values, self.layout.boxes.start, self.layout.boxes.stop)


def survey(body: Element, metadata: Metadata, url: str | None) -> Survey | None:
    """Read a prepared body; None if it has no text."""
    layout = read_layout(body)
    if layout is None:
        return None
    boxes = layout.boxes
    text = measure_text(layout)
    tag = boxes.tag[nearest(boxes.parent, _TEXT_TAGS[boxes.tag])[layout.home]]
    heading = boxes.tag[nearest(boxes.parent, HEADINGS[boxes.tag])[layout.home]]
    tag = np.where(HEADINGS[heading], heading, tag)
    title_words = len(hash_words(metadata.title or ""))
    words = np.bincount(text.word_block, minlength=len(layout))
    shared = text.share_among(metadata.title) * words
    likeness = shared / np.maximum(np.maximum(words, title_words), 1)
    rank = likeness + 0.65 * (tag == TAGS["h1"]) + 0.2 * HEADINGS[tag]
    rank -= 0.3 * text.linked / np.maximum(text.words, 1)
    best = int(rank.argmax())
    title = best if rank[best] >= _TITLE_LIKENESS else None
    return Survey(layout, text, read_names(boxes), metadata, url, tag, likeness, title)
