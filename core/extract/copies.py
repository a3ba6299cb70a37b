"""Finds text that a page holds twice, once for each size of screen or turn of a carousel.

Text that an author repeats on purpose, such as a refrain, a quoted post or a note under many
functions, comes back after other text and in the same markup. A copy follows its original at once
or has markup of its own.
"""

import numpy as np

from clipdown.extract.arrays import Bools
from clipdown.extract.layout import TAGS, tag_set
from clipdown.extract.names import Role
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

_VERBATIM = tag_set("pre table blockquote math dl")
_FEWEST_WORDS = 3
_LONG_WORDS = 40
_FOLLOWS_AT_ONCE = 0.75  # the share of the blocks from an original to its copy that are copied


def find_copies(page: Survey, relatives: Relatives, keep: Bools) -> Bools:
    copies = np.zeros(len(keep), bool)
    kept = keep.nonzero()[0]
    prints = page.text.fingerprint[kept]
    order = prints.argsort(kind="stable")
    again = (prints[order[1:]] == prints[order[:-1]]).nonzero()[0]
    if not len(again):
        return copies
    distance = np.zeros(len(kept), int)  # back to the same text, in kept blocks
    distance[order[again + 1]] = order[again + 1] - order[again]
    original = kept[np.arange(len(kept)) - distance]
    repeats = distance > 0

    stretch = (np.diff(repeats, prepend=False) | (np.diff(original, prepend=0) <= 0)).cumsum()
    length = np.bincount(stretch)[stretch]
    words = np.bincount(stretch, page.text.words[kept])[stretch]
    restyled = relatives.template[kept] != relatives.template[original]
    restyled = np.bincount(stretch, restyled)[stretch] > length / 2
    responsive = page.layout.inside(page.names.suggest(Role.UNSEEN) & (page.share < 0.6))
    responsive = responsive[kept] | responsive[original]
    at_once = length >= _FOLLOWS_AT_ONCE * distance
    is_long = words >= _LONG_WORDS
    verbatim = page.layout.inside(page.tagged(_VERBATIM))
    is_manual = np.any(page.tag == TAGS["pre"])
    evident = restyled & responsive
    likely = at_once & (restyled | is_long) | restyled & is_long & ~is_manual
    likely &= ~verbatim[kept] & ~verbatim[original]
    found = repeats & (words >= _FEWEST_WORDS) & (evident & (at_once | ~verbatim[kept]) | likely)
    # Fingerprints ignore order and punctuation.
    for block, source in zip(kept[found].tolist(), original[found].tolist(), strict=True):
        copies[block] = page.layout.text_of(block, block + 1) == page.layout.text_of(
            source, source + 1
        )
    if page.headline is not None:
        copies[page.headline] = False
    return copies
