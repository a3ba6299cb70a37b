"""Makes a small page out of a large one, since the corpora have few and users have many."""

import zlib
from dataclasses import replace

import numpy as np

from clipdown.extract.arrays import Bools
from clipdown.extract.declared import Declared
from clipdown.extract.prune import prune_tree
from clipdown.extract.relatives import find_relatives
from clipdown.extract.survey import survey_page
from clipdown.models import Metadata
from tools.train.examples import Example, weigh

_BARE_SHARE = 0.25  # of small pages have no furniture at all
_NAMELESS_SHARE = 0.3
_DOUBLINGS = (1, 5.5)  # 2 to 45 blocks are kept of the content, and of each piece of furniture
_LEAST_FURNITURE = 0.3
_WEIGHT = 0.4


def shrunk(example: Example) -> Example | None:
    """The start of the content amid a little of the furniture. This prunes the example's tree."""
    page = example.page
    random = np.random.default_rng(zlib.crc32(" ".join(page.layout.pieces).encode()))
    keep = _choose(example, random)
    body = page.layout.tour.elements[0]
    prune_tree(page, keep)
    if random.random() < _NAMELESS_SHARE:
        for element in body.iter():
            element.attrib.pop("class", "")
            element.attrib.pop("id", "")
    small = survey_page(body, Metadata(title=page.metadata.title), Declared(), None)
    if small is None or len(small.layout) != keep.sum():
        return None
    label = example.label[keep]
    weight = _WEIGHT * weigh(small, label)
    return replace(
        example,
        page=small,
        relatives=find_relatives(small),
        label=label,
        weight=weight,
        derived=True,
    )


def _choose(example: Example, random: np.random.Generator) -> Bools:
    content = example.label > 0.5
    if example.page.title is not None:
        content[example.page.title] = True
    keep = content & (content.cumsum() <= 2 ** random.uniform(*_DOUBLINGS))
    if not content.any() or random.random() < _BARE_SHARE:
        return keep
    # Unlabelled text in the midst of the content is as likely a slip as it is furniture.
    outside = (content.cumsum() == 0) | (content[::-1].cumsum()[::-1] == 0)
    part = example.relatives.boxes["region"]
    share, most = random.uniform(_LEAST_FURNITURE, 1), int(2 ** random.uniform(*_DOUBLINGS))
    for box in np.unique(part[outside]):
        if random.random() < share and not content[part == box].any():
            keep[(outside & (part == box)).nonzero()[0][:most]] = True
    return keep
