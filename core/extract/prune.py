"""Takes the blocks that are not kept out of the tree, and the pictures that go with them."""

import numpy as np
from lxml import etree

from clipdown.extract.arrays import Bools, Ints, covered, nearest, range_sums
from clipdown.extract.layout import TAGS, Layout, Tour, tag_set
from clipdown.extract.roles import Role, roles_in
from clipdown.extract.survey import Survey

_WORDLESS = tag_set("img iframe video audio embed object hr input")
_FRAME = tag_set("nav footer aside dialog")
_CLUTTER = Role.ADVERT | Role.SHARE | Role.CONSENT | Role.SIGN_UP | Role.RELATED | Role.FOOTER
_WRAPPERS = 4
_DOOMED = "clipdown-left-out"


def prune_tree(page: Survey, keep: Bools) -> None:
    """Leave only the kept blocks. The survey's elements are released, so it is of no more use."""
    layout = page.layout
    elements = layout.tour.elements
    doomed = _doomed(page, keep)
    _clear_loose_text(layout, keep, doomed)
    for node in doomed[_ends_a_line(layout, keep, doomed)].tolist():
        elements[node].addprevious(elements[node].makeelement("div"))
    for node in doomed.tolist():
        elements[node].tag = _DOOMED
    body = elements[0]
    # lxml frees a subtree at once, and far faster, when Python holds none of its elements.
    layout.boxes.elements.clear()
    elements.clear()
    etree.strip_elements(body, _DOOMED, with_tail=False)


def _doomed(page: Survey, keep: Bools) -> Ints:
    """The outermost elements that hold something to leave out and nothing to keep."""
    layout, tour = page.layout, page.layout.tour
    marks = np.zeros((2, len(layout.run)), bool)
    kept_piece = keep[layout.piece_block]
    marks[0, layout.piece_step], marks[1, layout.piece_step] = kept_piece, ~kept_piece
    pictures = _WORDLESS[tour.tag].nonzero()[0]
    wanted = _wanted_pictures(page, keep, pictures)
    marks[0, tour.enter[pictures]], marks[1, tour.enter[pictures]] = wanted, ~wanted
    kept, unwanted = range_sums(marks, tour.enter, tour.leave)
    doomed = (kept == 0) & (unwanted > 0)
    doomed[0] = False
    return (doomed & ~doomed[tour.parent]).nonzero()[0]


def _wanted_pictures(page: Survey, keep: Bools, pictures: Ints) -> Bools:
    """A picture goes with the text in its line or, standing alone, with the box around it."""
    layout, tour, boxes = page.layout, page.layout.tour, page.layout.boxes
    block_run = layout.run[layout.piece_step[layout.first_piece]]
    run = layout.run[tour.enter[pictures]]
    after = block_run.searchsorted(run)
    in_line = block_run.take(after, mode="clip") == run

    is_box = np.zeros(len(tour.tag), bool)
    is_box[boxes.node] = True
    holder = nearest(tour.parent, is_box)[pictures]
    box = boxes.node.searchsorted(holder)
    kept_after = keep.take(after, mode="clip") & (after < boxes.stop[box])
    kept_before = keep.take(after - 1, mode="clip") & (after > boxes.start[box])
    is_content = 2 * page.per_box((page.text.words + 1) * keep) > page.totals.words
    alone = ~in_line & (kept_before & kept_after | (kept_before | kept_after) & is_content[box])
    wrapped = alone & (tour.parent[pictures] != holder)
    pairs = zip(pictures[wrapped].tolist(), holder[wrapped].tolist(), strict=True)
    alone[wrapped] = [not _is_clutter(layout, node, outer) for node, outer in pairs]
    return alone | in_line & keep.take(after, mode="clip") | _in_bare_main(tour, is_box)[pictures]


def _is_clutter(layout: Layout, node: int, holder: int) -> bool:
    """Whether a picture's wrappers, which have no text for the model to judge, disown it."""
    tour = layout.tour
    for _ in range(_WRAPPERS):
        if (node := tour.parent.item(node)) == holder:
            break
        tag = tour.tag.item(node)
        is_masthead = tag == TAGS["header"] and holder == 0
        if (
            is_masthead
            or _FRAME[tag]
            or roles_in(tour.elements[node].get("class", "")) & _CLUTTER.value
        ):
            return True
    return False


def _in_bare_main(tour: Tour, is_box: Bools) -> Bools:
    """The elements of a `main` with no text: a gallery, a comic, a map."""
    mains = ((tour.tag == TAGS["main"]) & ~is_box).nonzero()[0]
    return covered(mains, tour.end[mains], len(tour.tag))


def _clear_loose_text(layout: Layout, keep: Bools, doomed: Ints) -> None:
    """Text that lies directly in an element that stays has to be taken out by itself."""
    tour = layout.tour
    steps = layout.piece_step[~keep[layout.piece_block]]
    loose = steps[~covered(tour.enter[doomed], tour.leave[doomed], len(layout.run))[steps]]
    node_at = np.empty(len(layout.run), int)
    node_at[tour.enter] = node_at[tour.leave] = np.arange(len(tour.elements))
    for step, node in zip(loose.tolist(), node_at[loose].tolist(), strict=True):
        if step == tour.enter[node]:
            tour.elements[node].text = None
        else:
            tour.elements[node].tail = None


def _ends_a_line(layout: Layout, keep: Bools, doomed: Ints) -> Bools:
    """Which doomed elements end a kept line, which must not run into the next."""
    is_kept = np.zeros(layout.run[-1] + 1, bool)
    is_kept[layout.run[layout.piece_step[keep[layout.piece_block]]]] = True
    before = layout.run[layout.tour.enter[doomed] - 1]
    return is_kept[before] & (layout.run[layout.tour.leave[doomed]] > before)
