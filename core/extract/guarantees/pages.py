"""Guarantees for kinds of page: plain ones, indexes, manuals and products."""

import numpy as np

from clipdown.extract.draft import Draft
from clipdown.extract.layout import HEADINGS, TAGS, is_manual_section, tag_set
from clipdown.extract.roles import Role

_SHORT_WORDS = 300
_FEW_KINDS = 24  # of box: few real sites have so few
_NO_MENU_LINKS = 12
# Chances under which a block goes even so: from a tiny main box, and from a plain page.
_DOUBT = 0.2
_HOPELESS = 0.05
_NEXT_TO_NOTHING = 0.2  # of the main box
_SCRAP_WORDS = 100
_FILLED = 0.7  # a box is full of content when this much of it is kept
_CODE_SAMPLES = 3
_NOT_MANUAL = Role.COMMENTS | Role.AUTHOR | Role.META | Role.CONTROLS | Role.CONTENTS
_PRICE_REACH = 40  # blocks after the title
_DETAIL = 0.4  # of the page: a larger box is named after what it also holds
_SPECIFICATIONS = tag_set("table dl ul")


def keep_title(draft: Draft) -> None:
    if (headline := draft.page.headline) is not None:
        draft.add(np.arange(len(draft.keep)) == headline)


def keep_index(draft: Draft) -> None:
    """A page of links keeps them all. The model takes some, or all, for a menu."""
    text, main = draft.page.text, draft.blocks_of(draft.main)
    if draft.kept[draft.main] < min(_NEXT_TO_NOTHING * draft.available[draft.main], _SCRAP_WORDS):
        draft.add(main)
    elif text.linked @ draft.keep > _FILLED * (text.words @ draft.keep):
        template = draft.relatives.template
        kept = np.bincount(template, draft.size * draft.keep)
        draft.add(main & (kept > _NEXT_TO_NOTHING * np.bincount(template, draft.size))[template])


def keep_plain_page(draft: Draft) -> None:
    """A page with no site around it, or a short and simple one, keeps all but its furniture.

    The model has seen few such pages, and there is little on them to get wrong by keeping it.
    """
    page, text = draft.page, draft.page.text
    if page.totals.links[0] - text.links @ draft.keep <= _NO_MENU_LINKS and draft.allowed.all():
        draft.add(draft.allowed)
    elif (draft.kept[0] <= _SHORT_WORDS or draft.allowed.all()) and _has_few_kinds(draft):
        draft.add(draft.blocks_of(draft.main or draft.core()))
        if not draft.main:
            draft.add((draft.chance > _HOPELESS) & (2 * text.linked <= text.words))
    elif draft.main and draft.available[draft.main] <= _SCRAP_WORDS:
        draft.add(draft.blocks_of(draft.main) & (text.ends_sentence | (draft.chance > _DOUBT)))


def _has_few_kinds(draft: Draft) -> bool:
    return len(set(draft.page.names.look.tolist())) <= _FEW_KINDS


def keep_manual(draft: Draft) -> None:
    """Documentation is content from its title to its end, signatures and version notes included."""
    page, boxes = draft.page, draft.page.layout.boxes
    filled = draft.kept > _FILLED * draft.available
    sections = (boxes.tag == TAGS["section"]) & (draft.kept < draft.available)
    sections &= HEADINGS[page.tag[boxes.start]] & (filled | filled[boxes.parent])
    for box in sections.nonzero()[0].tolist():
        sections[box] = is_manual_section(boxes.elements[box])
    draft.add_boxes(sections)

    if page.totals.code[0] >= _CODE_SAMPLES:
        core = draft.core()
        if filled[core] and page.totals.code[core] >= _CODE_SAMPLES:
            other = page.layout.inside(page.names.suggest(_NOT_MANUAL) & (draft.kept == 0))
            written = (page.tag != TAGS["div"]) & (draft.keep.cumsum() > 0)
            draft.add(draft.blocks_of(core) & written & ~other)


def keep_product(draft: Draft) -> None:
    """A product keeps its price and its specifications."""
    page, text = draft.page, draft.page.text
    is_detail = page.share < _DETAIL
    is_product = "product" in page.declared.kinds
    priced = page.layout.inside(page.names.suggest(Role.PRICE) & is_detail)
    if is_product:
        priced |= text.prices > 0
    first = page.title or 0
    near = first + (priced & draft.allowed & (text.digits > 0))[first:][:_PRICE_REACH].nonzero()[0]
    if len(near):
        draft.add(np.arange(len(priced)) == near[0])
    if len(near) or is_product:
        named = page.names.suggest(Role.SPECIFICATIONS) & is_detail
        draft.add_boxes(page.tagged(_SPECIFICATIONS) & (named | page.within(named)))
