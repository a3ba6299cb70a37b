"""What a reader is owed whatever the model thinks. Each guarantee can only add blocks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Floats, earliest, latest
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.names import Role
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

_WHOLES = tag_set("table ul ol dl pre blockquote figure details")
_FLOW = _WHOLES | HEADINGS | tag_set("p section")
_EXHIBITS = tag_set("pre table figure blockquote math")
_FIGURE = tag_set("figure")
_FILLED = 0.7
_SECTION = tag_set("section")
_CODE = tag_set("pre")
_PARAGRAPH = tag_set("p")
_MAIN = tag_set("main")
_ARTICLE = tag_set("article")
_SPECIFICATIONS = tag_set("table dl ul")
_PLAIN_LINKS = 12  # a site's menus have more
_PLAIN_KINDS = 30
_SMALL_WORDS = 250
_TOO_LITTLE = 0.2
_CORE = 0.9  # of the kept words
_HOPELESS = 0.05
_PRICE_REACH = 40  # blocks after the title


@dataclass(frozen=True, slots=True)
class Draft:
    page: Survey
    relatives: Relatives
    chance: Floats
    allowed: Bools  # not furniture
    keep: Bools  # so far

    def kept_words(self) -> Floats:
        return self.page.per_box((self.page.text.words + 1) * self.keep)

    def blocks_of(self, box: int) -> Bools:
        boxes = self.page.layout.boxes
        blocks = np.zeros(len(self.keep), bool)
        blocks[boxes.start[box] : boxes.stop[box]] = True
        return blocks

    def core(self) -> int:
        """The smallest box of several blocks that holds nearly all that is kept."""
        kept, boxes = self.kept_words(), self.page.layout.boxes
        return int(
            ((kept >= _CORE * kept[0]) & (boxes.stop - boxes.start > 1)).nonzero()[0].max(initial=0)
        )

    def main(self) -> int:
        """The box that the page declares to be its main one, or else the root."""
        page = self.page
        return int((page.tagged(_MAIN) * page.share).argmax())


def _title(draft: Draft) -> Bools:
    return np.arange(len(draft.keep)) == draft.page.headline


def _plain_page(draft: Draft) -> Bools:
    """A page with no site around it, or with very little on it, keeps all but its furniture.

    The model has seen few such pages, and there is little on them to get wrong by keeping it.
    """
    page, text = draft.page, draft.page.text
    few_kinds = len(np.unique(page.names.look)) <= _PLAIN_KINDS
    siteless = (
        text.links @ (draft.allowed & ~draft.keep) <= _PLAIN_LINKS
        and text.links @ ~draft.allowed == 0
    )
    if not (few_kinds or siteless):
        return draft.keep
    if draft.main():
        return draft.blocks_of(draft.main())
    menu = (text.linked > text.words / 2) & (draft.chance < _HOPELESS)
    return draft.blocks_of(draft.core()) | ~menu


def _too_little(draft: Draft) -> Bools:
    """When the model finds next to nothing in a page's main box, the box is an index of links."""
    words = draft.page.text.words
    main = draft.blocks_of(draft.main()) & draft.allowed
    kept = words @ (draft.keep & main)
    return main & (kept < _TOO_LITTLE * (words @ main)) & (kept < _SMALL_WORDS / 2)


def _series(draft: Draft) -> Bools:
    """If most posts or cards of a series are kept, so is each, with its author, title and price."""
    page, keep = draft.page, draft.keep
    layout, names, text = page.layout, page.names, page.text
    boxes, size = layout.boxes, len(keep)
    kept = draft.kept_words()
    _, kind, count = np.unique(names.look, return_inverse=True, return_counts=True)
    is_post = (names.suggest(Role.POST | Role.COMMENTS) | page.tagged(_ARTICLE)) & (count[kind] > 1)
    repeated = is_post | (draft.relatives.alike >= 3)
    # Posts may nest, so they are one series wherever they are. Other boxes must be siblings.
    series = np.unique(
        np.where(is_post, kind, (boxes.parent + 1) << 32 | kind), return_inverse=True
    )[1]
    members, filled_members, words_kept = (
        np.bincount(series, x)[series] for x in (None, kept > 0, kept)
    )
    largest = np.zeros(len(series))
    np.maximum.at(largest, series, kept)
    repeated &= (
        (2 * filled_members >= members)
        & (words_kept > 0.3 * kept[0])
        & (largest[series] < 0.8 * words_kept)
    )
    if not repeated.any():
        return keep
    in_series = layout.inside(repeated) & draft.allowed
    # The same slot of each member is known by its box and that box's parent.
    slot = np.unique(
        kind[layout.home] << 32 | kind[boxes.parent[layout.home]], return_inverse=True
    )[1]
    words = (text.words + 1) * in_series
    filled = in_series & (2 * np.bincount(slot, words * keep) > np.bincount(slot, words))[slot]
    member = (repeated & (boxes.stop - boxes.start > 1)).nonzero()[0]
    start, stop = boxes.start[member], boxes.stop[member]
    first_kept = earliest(keep | filled)[start]
    author = layout.inside(
        names.suggest(Role.AUTHOR) & ~(names.suggest(Role.PROSE) | repeated) & (2 * kept < kept[0])
    )
    linked = text.linked > text.words / 2
    for wanted, until in (
        (author & (text.letters > 1), stop),
        (HEADINGS[page.tag], stop),
        (linked & (text.letters > 1), first_kept),
        ((text.prices > 0) & (text.digits > 0), stop),
    ):
        found = earliest(wanted & draft.allowed)[start]
        filled[found[(found < until) & (first_kept < stop)]] = True
    return filled[:size]


def _product(draft: Draft) -> Bools:
    """A product keeps its price and its specifications."""
    page, text = draft.page, draft.page.text
    named_price = page.layout.inside(page.names.suggest(Role.PRICE) & (page.share < 0.2))
    is_product = "product" in page.declared.kinds
    place = np.arange(len(draft.keep)) - (page.title or 0)
    near = (place > 0) & (place < _PRICE_REACH) & draft.allowed & (text.digits > 0)
    prices = near & ((text.prices > 0) & is_product | named_price)
    if not (is_product or prices.any()):
        return draft.keep
    named = page.names.suggest(Role.SPECIFICATIONS) & (page.share < 0.5)
    specifications = page.tagged(_SPECIFICATIONS) & (named | page.within(named))
    return prices & (prices.cumsum() == 1) | page.layout.inside(specifications)


def _exhibits(draft: Draft) -> Bools:
    """Code, tables, figures, quotations and callouts amid the content belong to it."""
    page, boxes = draft.page, draft.page.layout.boxes
    kept = draft.kept_words()
    exhibit = page.tagged(_EXHIBITS) | page.names.suggest(Role.CALLOUT | Role.NOTES) & (
        page.share < 0.5
    )
    # Wrappers don't count: it is the closest box with other text in it that must be content.
    exhibit &= ~page.tagged(_FIGURE) | (
        page.per_box(page.text.linked) < page.per_box(page.text.words) / 2
    ) & (page.per_box(HEADINGS[page.tag]) == 0)
    around = boxes.parent[draft.relatives.outermost]
    total = page.per_box((page.text.words + 1) * draft.allowed)
    amid = 2 * kept[around] > total[around] - total
    code = page.tagged(_CODE) & ~page.within(page.names.suggest(Role.COMMENTS) & (kept == 0))
    return page.layout.inside(exhibit & amid) | page.layout.inside(code) & draft.blocks_of(
        draft.main() or draft.core()
    )


def _manual(draft: Draft) -> Bools:
    """Documentation is all content, from its title to the end of the box that it fills."""
    page, layout = draft.page, draft.page.layout
    kept, total = draft.kept_words(), page.per_box((page.text.words + 1) * draft.allowed)
    filled = (kept >= _FILLED * total) & (kept > 0)
    sections = np.zeros(len(kept), bool)
    # Generators give each section an id to link to, and no class to style.
    for box in (
        (
            page.tagged(_SECTION)
            & HEADINGS[page.tag[layout.boxes.start]]
            & (filled | filled[layout.boxes.parent])
        )
        .nonzero()[0]
        .tolist()
    ):
        element = layout.boxes.elements[box]
        sections[box] = element.get("id") is not None and element.get("class") is None
    return layout.inside(sections)


def _technical(draft: Draft) -> Bools:
    page, layout = draft.page, draft.page.layout
    kept, total = draft.kept_words(), page.per_box((page.text.words + 1) * draft.allowed)
    box = draft.core()
    if (
        kept[box] < _FILLED * total[box]
        or layout.count(tag_set("code pre")[layout.tour.tag])[box] < 3
    ):
        return draft.keep
    named = page.names.suggest(
        Role.COMMENTS | Role.AUTHOR | Role.META | Role.CONTROLS | Role.CONTENTS
    ) & (kept == 0)
    return (
        draft.blocks_of(box)
        & (draft.keep.cumsum() > 0)
        & ~layout.inside(named)
        & (page.tag != TAGS["div"])
    )


def _doubt(draft: Draft) -> Bools:
    keep = draft.keep
    return (
        np.append(False, keep[:-1])
        & np.append(keep[1:], False)
        & (draft.chance > 0.2)
        & (draft.page.tag != TAGS["div"])
    )


def _no_holes(draft: Draft) -> Bools:
    """Nothing that an author wrote between two kept paragraphs goes."""
    page, keep, boxes = draft.page, draft.keep, draft.page.layout.boxes
    before = np.append(-1, latest(keep))[boxes.start]
    after = np.append(earliest(keep), len(keep))[boxes.stop]
    between = (before >= boxes.start[boxes.parent]) & (after < boxes.stop[boxes.parent])
    paragraph = page.tagged(_PARAGRAPH) & keep[boxes.start]
    in_text = np.bincount(boxes.parent[paragraph], minlength=len(between))[boxes.parent] > 0
    announced = (before == boxes.start - 1) & (page.text.ends_in_colon | HEADINGS[page.tag])[before]
    return page.layout.inside(page.tagged(_FLOW) & in_text & (between | announced))


def _whole_structures(draft: Draft) -> Bools:
    """A list, a table or a quotation that is mostly kept is kept whole."""
    page = draft.page
    kept, total = draft.kept_words(), page.per_box(page.text.words + 1)
    # The items of a list may be posts, each with controls of its own.
    boxes = page.layout.boxes
    of_text = page.layout.count(page.layout.tour.tag == TAGS["div"]) * 2 < boxes.stop - boxes.start
    of_text |= boxes.tag == TAGS["table"]
    return page.layout.inside(page.tagged(_WHOLES) & of_text & (kept > 0.3 * total))


def _headings(draft: Draft) -> Bools:
    """Kept text keeps the headings just above it."""
    is_heading = HEADINGS[draft.page.tag]
    below = earliest(~is_heading & draft.allowed | draft.keep)
    close = below - np.arange(len(below)) <= 2
    return is_heading & close & np.append(draft.keep, False)[below]


GUARANTEES: tuple[Callable[[Draft], Bools], ...] = (
    _title,
    _too_little,
    _plain_page,
    _series,
    _product,
    _exhibits,
    _manual,
    _technical,
    _doubt,
    _no_holes,
    _whole_structures,
    _headings,
)
