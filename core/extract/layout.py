"""A page as arrays: its text cut into blocks, and the boxes around them.

A *block* is a run of text that no block-level tag interrupts. A *box* is an element that wholly
holds at least one block. Blocks are in document order, so every box is a range of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter

import numpy as np
from lxml import etree

from clipdown.extract.arrays import Bools, Ints, changes, covered, follow, spread
from clipdown.tree import Element, holds, raw_text

# The model knows tags by their place here, so a change needs retraining. Place 0 is any other tag.
_INLINE = "other a span img input br code time label math iframe video audio embed object"
_BLOCK = (
    "div p h1 h2 h3 h4 h5 h6 li dt dd td th pre figcaption caption summary blockquote address "
    "ul ol dl tr table thead tbody tfoot figure details hr center section article main body "
    "noscript header hgroup footer nav menu aside dialog form fieldset legend button select "
    "option textarea search"
)
TAGS = {name: code for code, name in enumerate(f"{_INLINE} {_BLOCK}".split())}
_FIRST_BLOCK_TAG = TAGS["div"]
# An ARIA role says what the tag of the same meaning would.
_LANDMARK_TAGS = {
    "main": "main",
    "article": "article",
    "navigation": "nav",
    "menubar": "nav",
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
    "dialog": "dialog",
    "alertdialog": "dialog",
    "search": "search",
}
_SECTIONS_TRIED = 3
_ROLES = etree.XPath("descendant::*/@role")  # libxml2 takes far longer over any predicate


def tag_set(names: str) -> Bools:
    """A table that, indexed by tag codes, says which are among `names`."""
    table = np.zeros(len(TAGS), bool)
    table[[TAGS[name] for name in names.split()]] = True
    return table


HEADINGS = tag_set("h1 h2 h3 h4 h5 h6")


@dataclass(frozen=True, slots=True)
class Tour:
    """Every element, and its two steps in a walk that enters and leaves each once.

    An element's text belongs to the step that enters it, and its tail to the step that leaves it.
    """

    elements: list[Element]
    tag: Ints
    parent: Ints  # the root is its own parent
    depth: Ints
    end: Ints  # one past the last element inside it
    enter: Ints
    leave: Ints


@dataclass(frozen=True, slots=True)
class Boxes:
    elements: list[Element]
    node: Ints  # the box's place in the tour
    tag: Ints
    parent: Ints
    depth: Ints
    start: Ints  # its first block
    stop: Ints  # one past its last block
    end: Ints  # one past the last box inside it


@dataclass(frozen=True, slots=True)
class Layout:
    tour: Tour
    boxes: Boxes
    run: Ints  # by step: steps with the same number have no block-level tag between them
    pieces: list[str]  # the texts and tails that are not blank, stripped
    piece_step: Ints
    piece_block: Ints
    first_piece: Ints  # by block
    home: Ints  # by block: the smallest box that holds it

    def __len__(self) -> int:
        return len(self.home)

    def inside(self, boxes: Bools) -> Bools:
        """Which blocks lie in any of the given boxes."""
        return covered(self.boxes.start[boxes], self.boxes.stop[boxes], len(self))

    def text_of(self, start: int, stop: int) -> str:
        """The text of a range of blocks, with a space wherever there was a tag."""
        last = self.first_piece[stop] if stop < len(self) else len(self.pieces)
        return " ".join(" ".join(self.pieces[self.first_piece[start] : last]).split())


def read_layout(body: Element) -> Layout | None:
    """Cut `body` into blocks; None if it has no text."""
    passages = _passages(body)
    tour = _tour(body, passages)
    steps = np.empty(2 * len(tour.elements), object)
    if passages:
        steps[tour.enter] = [raw_text(e) if e in passages else e.text for e in tour.elements]
    else:
        steps[tour.enter] = list(map(attrgetter("text"), tour.elements))
    steps[tour.leave] = list(map(attrgetter("tail"), tour.elements))
    steps[-1] = None  # what follows the body is not in it
    filled = steps.nonzero()[0]
    stripped = list(map(str.strip, steps[filled].tolist()))
    piece_step = filled[np.fromiter(map(bool, stripped), bool, len(stripped))]
    if not len(piece_step):
        return None

    breaks = np.zeros(len(steps), bool)
    breaks[tour.enter] = breaks[tour.leave] = tour.tag >= _FIRST_BLOCK_TAG
    run = breaks.cumsum()
    opens_block = changes(run[piece_step])
    first_piece = opens_block.nonzero()[0]
    first_step = piece_step[first_piece]
    last_step = piece_step[np.concatenate((first_piece[1:], [len(piece_step)])) - 1]

    start, stop = first_step.searchsorted(tour.enter), last_step.searchsorted(tour.leave)
    is_box = stop > start
    node = is_box.nonzero()[0]
    box_of_node = is_box.cumsum() - 1
    boxes = Boxes(
        elements=list(compress(tour.elements, is_box.tolist())),
        node=node,
        tag=tour.tag[node],
        parent=box_of_node[tour.parent[node]],
        depth=tour.depth[node],
        start=start[node],
        stop=stop[node],
        end=box_of_node[tour.end[node] - 1] + 1,
    )
    # A block's home is the last box that was entered or returned to before its first word.
    current = np.full(len(steps), -1)
    current[tour.enter[node]] = np.arange(len(node))
    current[tour.leave[node]] = boxes.parent
    events = (current >= 0).nonzero()[0]
    home = current[events[events.searchsorted(first_step, "right") - 1]]
    # An inline box that ends in the middle of a block is not that block's home.
    while (outgrown := boxes.stop[home] <= np.arange(len(home))).any():
        home[outgrown] = boxes.parent[home[outgrown]]
    pieces = list(filter(None, stripped))
    return Layout(tour, boxes, run, pieces, piece_step, opens_block.cumsum() - 1, first_piece, home)


def landmarks(body: Element) -> list[tuple[Element, str]]:
    """The elements that an ARIA role makes landmarks, each with the tag of the same meaning."""
    return [(role.getparent(), tag) for role in _ROLES(body) if (tag := _LANDMARK_TAGS.get(role))]


def is_manual_section(element: Element) -> bool:
    """Documentation generators give each section an id to link to, and no class to style."""
    return element.get("id") is not None and element.get("class") is None


def _passages(body: Element) -> set[Element]:
    """The paragraphs, lists and tables of a manual's sections.

    These are never kept in part, and hold nine in ten of a manual's elements, so each is read as
    one piece of text.
    """
    sections = list(filter(is_manual_section, body.iter("section")))
    if not any(holds(section, "code", "pre") for section in sections[:_SECTIONS_TRIED]):
        return set()  # a blog marks up its comments and its related posts in the same way
    return {
        passage
        for section in sections
        for passage in section.iterchildren("p", "dl", "ul", "table")
        if not holds(passage, "button", "section", "nav", "article", "form")
    }


def _outside(body: Element, passages: set[Element]) -> Iterator[Element]:
    walk = etree.iterwalk(body, events=("start",))
    for _, element in walk:
        yield element
        if element in passages:
            walk.skip_subtree()


def _tour(body: Element, passages: set[Element]) -> Tour:
    elements = list(_outside(body, passages) if passages else body.iter())
    size = len(elements)
    order = np.arange(size)
    place = dict(zip(elements, range(size), strict=True))
    place[body.getparent()] = 0  # type: ignore[index]
    parent = np.fromiter(map(place.__getitem__, map(Element.getparent, elements)), np.intp, size)  # type: ignore[arg-type]
    known = TAGS.get
    tag = np.array([known(element.tag, 0) for element in elements])  # type: ignore[arg-type]
    for element, landmark in landmarks(body):
        if element in place:
            tag[place[element]] = TAGS[landmark]
    last_child = order.copy()
    np.maximum.at(last_child, parent, order)
    stop = follow(last_child) + 1
    depth = spread(order + 1, stop, size).astype(int)
    enter = 2 * order - depth
    return Tour(elements, tag, parent, depth, stop, enter, enter + 2 * (stop - order) - 1)
