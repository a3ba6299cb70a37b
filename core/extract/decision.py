"""From the model's chances to a decision on each block."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Bools, Floats
from clipdown.extract.copies import find_copies
from clipdown.extract.draft import Draft
from clipdown.extract.furniture import find_furniture
from clipdown.extract.guarantees import GUARANTEES
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

_STRICTNESS = 1.2  # the guarantees will add to what passes, and this leaves them room


@dataclass(frozen=True, slots=True)
class Decision:
    keep: Bools  # by block
    furniture: Bools  # by box
    copies: Bools  # by block


def decide(page: Survey, relatives: Relatives, chance: Floats) -> Decision:
    furniture = find_furniture(page, chance)
    allowed = ~page.layout.inside(furniture)
    if not allowed.any():
        # With nothing else to give, a page that is all furniture is its furniture.
        has_more = bool(page.declared.paragraphs())
        return Decision(allowed | (not has_more), furniture, allowed)
    chance = chance * allowed
    draft = Draft(page, relatives, chance, allowed)
    draft.add(chance >= _threshold(page.text.words + 0.01, chance))
    for guarantee in GUARANTEES:
        guarantee(draft)
    copies = find_copies(page, relatives, draft.keep)
    return Decision(draft.keep & ~copies, furniture, copies)


def _threshold(words: Floats, chance: Floats) -> float:
    """The chance above which a block raises the expected F1: half of the best F1 to be expected.

    So the less sure the model is of a page, the more is kept.
    """
    order = np.argsort(-chance)
    found = (words * chance)[order].cumsum()
    half_f1 = float((found / (words[order].cumsum() + found[-1])).max())
    return min(_STRICTNESS * half_f1, 0.5)
