"""From the model's chances to a decision on each block, with guarantees that no model can give."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Floats, earliest, latest
from clipdown.extract.furniture import find_furniture
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.survey import Survey

_KEEP_FROM = 0.35  # under a half: losing content is worse than keeping clutter
_PLAIN_LINKS = 8
_WHOLES = tag_set("table ul ol dl pre blockquote figure details")
_FLOW = _WHOLES | HEADINGS | tag_set("p")
_LONG_REPEAT = 12


@dataclass(frozen=True, slots=True)
class Decision:
    keep: Bools  # by block
    furniture: Bools  # by box
    repeated: Bools  # by block


def decide(page: Survey, chance: Floats) -> Decision:
    furniture = find_furniture(page, chance)
    allowed = ~page.layout.inside(furniture)
    if not allowed.any():
        allowed = ~allowed
    keep = (chance >= _KEEP_FROM) & allowed
    if not keep.any() or np.count_nonzero(page.text.linked[~keep]) <= _PLAIN_LINKS:
        return Decision(allowed, furniture, np.zeros(len(keep), bool))
    if page.title is not None:
        keep[page.title] = True
    for guarantee in (_whole_structures, _no_holes, _headings):
        keep |= guarantee(page, keep) & allowed
    return Decision(keep, furniture, np.zeros(len(keep), bool))


def _whole_structures(page: Survey, keep: Bools) -> Bools:
    words = page.text.words + 1
    whole, kept = page.per_box(np.array([words, words * keep]))
    return page.layout.inside(_WHOLES[page.layout.boxes.tag] & (kept > 0.5 * whole))


def _no_holes(page: Survey, keep: Bools) -> Bools:
    boxes = page.layout.boxes
    before = np.append(-1, latest(keep))[boxes.start]
    after = np.append(earliest(keep), len(keep))[boxes.stop]
    between = (before >= boxes.start[boxes.parent]) & (after < boxes.stop[boxes.parent])
    paragraph = (boxes.tag == TAGS["p"]) & keep[boxes.start]
    in_text = np.bincount(boxes.parent[paragraph], minlength=len(between))[boxes.parent] > 1
    return page.layout.inside(between & in_text & _FLOW[boxes.tag])


def _headings(page: Survey, keep: Bools) -> Bools:
    return HEADINGS[page.tag] & np.append(keep[1:], False)
