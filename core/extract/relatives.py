"""For each block, the boxes and the other blocks that its fate is likely tied to."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Floats, Ints, follow, group, latest, nearest, spread
from clipdown.extract.layout import HEADINGS
from clipdown.extract.survey import Survey

_PART_SHARE = 0.15  # of the page's words, at most
_REGION_SHARE = 0.5
_NEARBY = 6  # blocks


@dataclass(frozen=True, slots=True)
class Relatives:
    boxes: dict[str, Ints]
    outermost: Ints  # by box: the largest box with the very same blocks
    siblings: Ints  # by box: a number shared by a parent's children that look alike
    template: Ints  # a number shared by the blocks with the same path of tags and classes
    heading: Ints  # the heading that the block falls under, or -1


@dataclass(frozen=True, slots=True)
class Circles:
    """The groups of blocks that each block listens to, as ranges of one list.

    The list has every block twice, in the page's order and then by template, so that a template
    is a range too and any group's mean is a difference of two running sums.
    """

    order: Ints
    weight: Floats  # by place in the list
    start: Ints  # by block, then circle
    stop: Ints
    scale: Floats  # one over the circle's weight

    def means(self, values: Floats) -> Floats:
        """From a row of values for each block to, for each block, the rows of its circles."""
        totals = np.zeros((len(self.order) + 1, values.shape[1]))
        np.cumsum(values[self.order] * self.weight[:, None], axis=0, out=totals[1:])
        sums = (totals.take(self.stop, axis=0) - totals.take(self.start, axis=0)).astype(np.float32)
        sums *= self.scale[..., None]
        return sums.reshape(len(values), -1)


def find_relatives(page: Survey) -> Relatives:
    boxes, home = page.layout.boxes, page.layout.home
    size = page.totals.blocks
    order = np.arange(len(size))
    # Wrappers around one child are skipped: a step up always takes in more blocks.
    outermost = nearest(boxes.parent, size[boxes.parent] > size)
    up = boxes.parent[outermost]
    first = np.where(size[home] > 1, home, up[home])
    parent_share = page.share[boxes.parent]
    holds_title = page.holds(page.title or 0)
    related = {
        "up1": first,
        "up2": up[first],
        "up3": up[up[first]],
        "part": follow(np.where(parent_share > _PART_SHARE, order, boxes.parent))[home],
        "region": follow(np.where(parent_share > _REGION_SHARE, order, boxes.parent))[home],
        # Where the block's ancestors meet the title's, and the last box before they do.
        "joint": nearest(boxes.parent, holds_title)[home],
        "branch": nearest(boxes.parent, holds_title[boxes.parent])[home],
    }
    path = spread(boxes.start, boxes.stop, len(home), page.names.look)
    template = group(path)
    siblings = group(boxes.parent << 32 | page.names.look)
    return Relatives(related, outermost, siblings, template, latest(HEADINGS[page.tag]))


def find_circles(page: Survey, relatives: Relatives) -> Circles:
    boxes, size = page.layout.boxes, len(page.layout)
    place, heading = np.arange(size), relatives.heading
    members = np.bincount(relatives.template)
    template_stop = size + members.cumsum()[relatives.template]
    around = [relatives.boxes[name] for name in ("up1", "up2", "part", "region", "branch")]
    ranges = [(boxes.start[box], boxes.stop[box]) for box in around]
    for reach in (1, _NEARBY):
        ranges.append((np.maximum(place - reach, 0), place))
        ranges.append((place + 1, np.minimum(place + 1 + reach, size)))
    ranges += [
        (np.maximum(heading, 0), heading.searchsorted(heading, "right")),
        (template_stop - members[relatives.template], template_stop),
        (np.zeros(size, int), np.full(size, size)),
    ]
    start, stop = np.array(ranges).transpose(1, 2, 0).copy()
    order = np.concatenate((place, relatives.template.argsort(kind="stable")))
    weight = np.sqrt(page.text.words + 1)[order]
    totals = np.append(0, weight.cumsum())
    scale = 1 / np.maximum(totals[stop] - totals[start], 1)
    return Circles(order, weight, start, stop, scale.astype(np.float32))
