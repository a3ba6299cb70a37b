"""Everything that selection reads from a page, gathered once."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Floats, Ints, Numbers, covered, nearest, range_sums
from clipdown.extract.declared import Declared
from clipdown.extract.layout import HEADINGS, TAGS, Layout, read_layout, tag_set
from clipdown.extract.names import Names, read_names
from clipdown.extract.text import WORD_BUCKETS, Text, hash_words, measure_text
from clipdown.models import Metadata
from clipdown.tree import Element

_TEXT_TAGS = ~tag_set("other a span code time label iframe video audio object")
_COUNTED = np.array(
    [tag_set(tags) for tags in ("img", "input select textarea", "button", "a", "div", "code pre")]
)
_TITLE_LIKENESS = 0.6
_HEADING_BONUS = 0.25
_LINK_PENALTY = 0.3  # a linked `h1` is often the site's name


@dataclass(frozen=True, slots=True)
class Totals:
    """How many of each thing every box holds."""

    blocks: Ints
    words: Floats
    linked: Floats  # words
    headings: Floats
    pictures: Floats
    fields: Floats
    buttons: Floats
    links: Floats
    divisions: Floats
    code: Floats


@dataclass(frozen=True, slots=True)
class Survey:
    layout: Layout
    text: Text
    names: Names
    totals: Totals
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
        return tags.take(self.layout.boxes.tag)

    def within(self, outer: Bools) -> Bools:
        """Which boxes lie inside one of the given boxes."""
        found = outer.nonzero()[0]
        return covered(found + 1, self.layout.boxes.end[found], len(outer))

    @property
    def headline(self) -> int | None:
        """The title's block, if it is a heading and not, say, the last of the breadcrumbs."""
        return self.title if self.title is not None and HEADINGS[self.tag[self.title]] else None

    def holds(self, block: int) -> Bools:
        """Which boxes hold a block."""
        return (self.layout.boxes.start <= block) & (block < self.layout.boxes.stop)


def survey_page(
    body: Element, metadata: Metadata, declared: Declared, url: str | None
) -> Survey | None:
    """Read a prepared body; None if it has no text."""
    layout = read_layout(body)
    if layout is None:
        return None
    boxes = layout.boxes
    text = measure_text(layout, url)
    tag = boxes.tag[nearest(boxes.parent, _TEXT_TAGS[boxes.tag])[layout.home]]
    heading = boxes.tag[nearest(boxes.parent, HEADINGS[boxes.tag])[layout.home]]
    tag = np.where(HEADINGS[heading], heading, tag)
    totals = Totals(
        boxes.stop - boxes.start,
        *range_sums(np.array([text.words, text.linked, HEADINGS[tag]]), boxes.start, boxes.stop),
        *range_sums(_COUNTED.take(layout.tour.tag, 1), boxes.node, layout.tour.end[boxes.node]),
    )
    size = totals.words + totals.blocks
    likeness = _likeness(text, metadata.title or "")
    return Survey(
        layout=layout,
        text=text,
        names=read_names(boxes),
        totals=totals,
        metadata=metadata,
        declared=declared,
        url=url,
        share=size / size[0],
        tag=tag,
        likeness=likeness,
        title=_find_title(text, tag, likeness),
    )


def _likeness(text: Text, title: str) -> Floats:
    words = hash_words(title)
    in_title = np.zeros(WORD_BUCKETS, bool)
    in_title[words] = True
    shared = np.bincount(text.word_block[in_title[text.word_hash]], minlength=len(text.count))
    return shared / np.maximum(text.count, max(len(words), 1))


def _find_title(text: Text, tag: Ints, likeness: Floats) -> int | None:
    """The block most like the title; an `h1` will do even if its words differ."""
    rank = likeness + _TITLE_LIKENESS * (tag == TAGS["h1"]) + _HEADING_BONUS * HEADINGS[tag]
    rank -= _LINK_PENALTY * text.linked / np.maximum(text.words, 1)
    best = int(rank.argmax())
    return best if rank[best] >= _TITLE_LIKENESS else None
