"""A selection in the making."""

import numpy as np

from clipdown.extract.arrays import Bools, Floats
from clipdown.extract.layout import TAGS
from clipdown.extract.relatives import Relatives
from clipdown.extract.survey import Survey

_CORE = 0.9  # of the kept words


class Draft:
    """The blocks kept so far. It only ever grows, and never takes in furniture."""

    def __init__(self, page: Survey, relatives: Relatives, chance: Floats, allowed: Bools) -> None:
        self.page = page
        self.relatives = relatives
        self.chance = chance
        self.allowed = allowed
        self.size = page.text.words + 1  # so that a block with no words counts too
        self.keep = np.zeros(len(allowed), bool)
        # The size of what each box could keep, and of what it does.
        self.available = page.per_box(self.size * allowed)
        self.kept: Floats = np.zeros(len(self.available))
        # The box that the page declares to be its main one, or else the root.
        self.main = int(((page.layout.boxes.tag == TAGS["main"]) * self.available).argmax())

    def add(self, blocks: Bools) -> None:
        new = blocks & self.allowed & ~self.keep
        if np.count_nonzero(new):
            self.keep |= new
            self.kept = self.page.per_box(self.size * self.keep)

    def add_boxes(self, boxes: Bools) -> None:
        wanting = boxes & (self.kept < self.available)
        if np.count_nonzero(wanting):
            self.add(self.page.layout.inside(wanting))

    def blocks_of(self, box: int) -> Bools:
        boxes = self.page.layout.boxes
        blocks = np.zeros(len(self.keep), bool)
        blocks[boxes.start[box] : boxes.stop[box]] = True
        return blocks

    def core(self) -> int:
        """The smallest box of several blocks that holds nearly all that is kept."""
        holding = (self.kept >= _CORE * self.kept[0]) & (self.page.totals.blocks > 1)
        return int(holding.nonzero()[0].max(initial=0))
