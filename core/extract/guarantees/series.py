"""The guarantee for threads, chats and listings: a series is kept as a series."""

import numpy as np

from clipdown.extract.arrays import Bools, earliest, group
from clipdown.extract.draft import Draft
from clipdown.extract.layout import HEADINGS, TAGS
from clipdown.extract.roles import Role

_POST = Role.POST | Role.COMMENTS
_FEWEST_CARDS = 3
_MAIN_SERIES = 0.3  # of the kept words
_THREAD = 0.6  # of the kept words
_ONE_MEMBER = 0.8  # of a series' kept words: more, and it is an article among teasers
_HOPELESS = 0.03  # a chance this low marks a control that shares its slot with content


def keep_series(draft: Draft) -> None:
    """If most posts or cards are kept, so is each, with its author, title, link and price."""
    page, text = draft.page, draft.page.text
    layout, look = page.layout, page.names.look
    is_post = page.names.suggest(_POST) | (layout.boxes.tag == TAGS["article"])
    members = _members(draft, is_post)
    if not members.any():
        return
    in_series = layout.inside(members) & draft.allowed
    # The same slot of each member is known by its box and that box's parent.
    slot = group(look[layout.home] << 32 ^ look[layout.boxes.parent[layout.home]])
    size = draft.size * in_series
    kept = np.bincount(slot, size * draft.keep)
    usually_kept = (2 * kept > np.bincount(slot, size))[slot] & (draft.chance > _HOPELESS)
    is_message = (2 * kept > draft.kept[0])[slot] & layout.inside(members & is_post)
    draft.add(in_series & (usually_kept | is_message))

    members &= draft.kept > 0
    start, stop = layout.boxes.start[members], layout.boxes.stop[members]
    first_kept = earliest(draft.keep)[start]
    author = page.names.suggest(Role.AUTHOR) & ~members & (2 * draft.kept < draft.kept[0])
    is_name = text.letters - text.digits > 1
    leads = np.zeros(len(layout), bool)
    for wanted, until in (
        (layout.inside(author) & is_name, stop),
        (HEADINGS[page.tag], stop),
        ((2 * text.linked > text.words) & is_name, first_kept),
        ((text.prices > 0) & (text.digits > 0), stop),
    ):
        found = earliest(wanted & draft.allowed)[start]
        leads[found[found < until]] = True
    draft.add(leads)


def _members(draft: Draft, is_post: Bools) -> Bools:
    """The boxes of the series that make up much of the content."""
    page, kept = draft.page, draft.kept
    # Posts may nest, so they are one series wherever they are. Other boxes must be siblings.
    series = group(np.where(is_post, -1 - page.names.look, draft.relatives.siblings))
    count, words = np.bincount(series), np.bincount(series, kept)
    largest = np.zeros(len(count))
    np.maximum.at(largest, series, kept)
    is_main = (words > _MAIN_SERIES * kept[0]) & (largest < _ONE_MEMBER * words)
    # The model tires of a long thread, so there a few kept posts vouch for the rest.
    is_thread = (np.bincount(series, is_post) > 0) & (words > _THREAD * kept[0])
    is_main &= is_thread | (2 * np.bincount(series, kept > 0) >= count)
    is_main &= np.bincount(series, page.totals.blocks) > count  # paragraphs are no series
    return is_main[series] & (is_post | (count[series] >= _FEWEST_CARDS))
