"""Applies a decision to the tree."""

import numpy as np
from lxml import etree

from clipdown.extract.arrays import Bools, Ints, nearest, range_sums
from clipdown.extract.decision import Decision
from clipdown.extract.layout import TAGS, tag_set
from clipdown.extract.survey import Survey

_WORDLESS = tag_set("img iframe video audio embed object hr input")
_DOOMED = "clipdown-left-out"


def doomed_nodes(page: Survey, decision: Decision) -> Ints:
    """The outermost elements that hold something to leave out and nothing to keep."""
    layout, tour = page.layout, page.layout.tour
    marks = np.zeros((2, len(layout.run)), bool)
    kept_piece = decision.keep[layout.piece_block]
    marks[0, layout.piece_step], marks[1, layout.piece_step] = kept_piece, ~kept_piece
    pictures = _WORDLESS[tour.tag].nonzero()[0]
    wanted = _wanted_pictures(page, decision, pictures)
    marks[0, tour.enter[pictures]], marks[1, tour.enter[pictures]] = wanted, ~wanted
    kept, unwanted = range_sums(marks, tour.enter, tour.leave)
    doomed = (kept == 0) & (unwanted > 0)
    return (doomed & ~doomed[tour.parent]).nonzero()[0]


def _wanted_pictures(page: Survey, decision: Decision, pictures: Ints) -> Bools:
    """A picture goes with the text in its line or, standing alone, with the box around it."""
    layout, tour, keep = page.layout, page.layout.tour, decision.keep
    boxes = layout.boxes
    block_run = layout.run[layout.piece_step[layout.first_piece]]
    run = layout.run[tour.enter[pictures]]
    after = block_run.searchsorted(run)
    in_line = block_run.take(after, mode="clip") == run

    is_box = np.zeros(len(tour.tag), bool)
    is_box[boxes.node] = True
    box = boxes.node.searchsorted(nearest(tour.parent, is_box)[pictures])
    kept_after = keep.take(after, mode="clip") & (after < boxes.stop[box])
    kept_before = keep.take(after - 1, mode="clip") & (after > boxes.start[box])
    whole, kept = page.per_box(np.array([page.text.words + 1, (page.text.words + 1) * keep]))
    beside = (kept_before | kept_after) & (kept[box] > whole[box] / 2)
    chrome = tag_set("nav footer dialog")[tour.tag] | (tour.tag == TAGS["header"]) & ~is_box
    alone = (beside | kept_before & kept_after) & ~(chrome & ~is_box)[
        nearest(tour.parent, chrome | is_box)[pictures]
    ]
    return np.where(in_line, keep.take(after, mode="clip"), alone)


def prune_tree(page: Survey, decision: Decision, doomed: Ints) -> None:
    layout, tour = page.layout, page.layout.tour
    elements = tour.elements
    # Text that lies loose in an element that stays has to be taken out by itself.
    steps = layout.piece_step[~decision.keep[layout.piece_block]]
    gone = tour.enter[doomed].searchsorted(steps, "right") - 1
    loose = steps[steps >= np.append(tour.leave[doomed], -1)[gone]]
    node_at = np.empty(len(layout.run), int)
    node_at[tour.enter] = node_at[tour.leave] = np.arange(len(elements))
    for step, node in zip(loose.tolist(), node_at[loose].tolist(), strict=True):
        if step == tour.enter[node]:
            elements[node].text = None
        else:
            elements[node].tail = None
    parted = _parts_text(page, decision, doomed)
    for node, parts in zip(doomed.tolist(), parted.tolist(), strict=True):
        element = elements[node]
        element.tag = _DOOMED
        if parts:
            element.addprevious(element.makeelement("div"))
    body = elements[0]
    # lxml frees a subtree at once, and far faster, when Python holds none of its elements.
    layout.boxes.elements.clear()
    elements.clear()
    etree.strip_elements(body, _DOOMED, with_tail=False)


def _parts_text(page: Survey, decision: Decision, doomed: Ints) -> Bools:
    """Which doomed elements end a kept line, which must not run into the next."""
    layout, tour = page.layout, page.layout.tour
    kept_runs = layout.run[layout.piece_step[decision.keep[layout.piece_block]]]
    before = layout.run[tour.enter[doomed] - 1]
    ends_line = layout.run[tour.leave[doomed]] > before
    return ends_line & (kept_runs.take(kept_runs.searchsorted(before), mode="clip") == before)
