"""Mends the labels that would teach the model to lose content.

Some labelled texts stop part of the way down a long page or thread, or skip its code samples.
"""

import numpy as np

from clipdown.extract.arrays import Floats, range_sums
from clipdown.extract.layout import TAGS
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

_MAIN_TEMPLATE = 0.15  # of the labelled words
_CUT_SHORT = 0.2  # unlabelled words in the main templates, as a share of the labelled words
_NEAR = 3  # blocks
_GUESSED = 0.5  # the trust in a label that was changed


def mend(page: Survey, relatives: Relatives, label: Floats) -> tuple[Floats, Floats]:
    """Better labels, and how far to trust each."""
    words, template = page.text.words, relatives.template
    place = np.arange(len(label))
    wanted = label > 0.5
    mended, trust = label.copy(), np.ones(len(label))
    same = page.text.first_copy
    fresh = np.bincount(same, wanted)[same] == 0
    main = np.bincount(template, words * wanted)[template] > _MAIN_TEMPLATE * (words @ wanted)
    if (wanted & main).any():
        last = (wanted & main).nonzero()[0][-1]
        missed = main & fresh & (place > last)
        if words @ missed > _CUT_SHORT * (words @ wanted):
            # The rest goes on as the labelled part began, template by template.
            rest = (place > last) & (place <= missed.nonzero()[0][-1]) & ~wanted
            seen = np.bincount(template, place <= last)[template]
            share = np.bincount(template, label * (place <= last))[template] / np.maximum(seen, 1)
            mended[rest] = share[rest]
            trust[rest] = np.where(seen[rest] > 0, _GUESSED, 0)
    near = range_sums(wanted, (place - _NEAR).clip(0), (place + _NEAR + 1).clip(0, len(place))) > 0
    mended[(page.tag == TAGS["pre"]) & near] = 1
    return mended, trust
