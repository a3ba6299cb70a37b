"""Finds text that a page holds twice, once for each size of screen or turn of a carousel.

Authors repeat text on purpose too: a refrain, a quoted post, a note under many functions. So a
repeat is a copy only if its box is named like one, or if it is a whole box said again.
"""

import numpy as np

from clipdown.extract.arrays import Bools, Ints, changes
from clipdown.extract.layout import TAGS, tag_set
from clipdown.extract.relatives import Relatives
from clipdown.extract.roles import Role
from clipdown.extract.survey import Survey

_VERBATIM = tag_set("pre table blockquote math dl")
_FEWEST_WORDS = 3
_LONG_WORDS = 40
_MOST_COPIES = 3  # phone, tablet and desktop
_FOLLOWS_AT_ONCE = 0.75  # the share of the blocks from an original to its copy that are copied
_WRAPPER = 0.6  # of the page: so large a box is not one of two copies


def find_copies(page: Survey, relatives: Relatives, keep: Bools) -> Bools:
    copies = np.zeros(len(keep), bool)
    kept = keep.nonzero()[0]
    wording = page.text.first_copy[kept]
    order = wording.argsort(kind="stable")
    again = (wording[order[1:]] == wording[order[:-1]]).nonzero()[0]
    if not len(again):
        return copies
    distance = np.zeros(len(kept), int)  # back to the same words, in kept blocks
    distance[order[again + 1]] = order[again + 1] - order[again]
    original = kept[np.arange(len(kept)) - distance]
    found = _are_copies(page, relatives, kept, original, distance)
    # The same words may stand in another order, or with other signs.
    text_of = page.layout.text_of
    for block, source in zip(kept[found].tolist(), original[found].tolist(), strict=True):
        is_same = text_of(block, block + 1) == text_of(source, source + 1)
        copies[block] = is_same and block != page.headline
    return copies


def _are_copies(
    page: Survey, relatives: Relatives, kept: Ints, original: Ints, distance: Ints
) -> Bools:
    """Repeats are judged by the stretch: a run of blocks that repeats another run."""
    repeats = distance > 0
    stretch = (changes(repeats) | (original <= np.roll(original, 1))).cumsum()
    length = np.bincount(stretch)[stretch]
    words = np.bincount(stretch, page.text.words[kept])[stretch]
    at_once = length >= _FOLLOWS_AT_ONCE * distance
    restyled = relatives.template[kept] != relatives.template[original]
    restyled = 2 * np.bincount(stretch, restyled)[stretch] > length
    verbatim = page.layout.inside(page.tagged(_VERBATIM))

    responsive = page.layout.inside(page.names.suggest(Role.UNSEEN) & (page.share < _WRAPPER))
    named = restyled & (responsive[kept] | responsive[original]) & (at_once | ~verbatim[kept])

    wording, box = page.text.first_copy, relatives.boxes["up1"]
    topic = wording[np.maximum(relatives.heading, 0)]
    is_long = (words >= _LONG_WORDS) & (box[kept] != box[original])
    is_manual = np.any(page.tag == TAGS["pre"])
    said_again = at_once & (restyled | is_long) | restyled & is_long & ~is_manual
    said_again &= (topic[kept] == topic[original]) | restyled & is_long
    said_again &= np.bincount(wording[kept])[wording[kept]] <= _MOST_COPIES
    said_again &= ~verbatim[kept] & ~verbatim[original]
    return repeats & (words >= _FEWEST_WORDS) & (named | said_again)
