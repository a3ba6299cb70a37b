"""Guarantees for running text: nothing that an author wrote into it is cut out."""

import numpy as np

from clipdown.extract.arrays import earliest, latest
from clipdown.extract.draft import Draft
from clipdown.extract.furniture import opens_answer
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.roles import Role

_EXHIBITS = tag_set("pre table figure blockquote math")
_WHOLES = tag_set("p table ul ol dl pre blockquote figure details")
_FLOW = _WHOLES | HEADINGS | tag_set("section")
_ASIDES = Role.CALLOUT | Role.NOTES
_MOSTLY_KEPT = 0.3  # of a list or a table
_STACKED_HEADINGS = 2


def keep_exhibits(draft: Draft) -> None:
    """Code, tables, figures, quotations, callouts and notes amid the content belong to it."""
    page, boxes, totals = draft.page, draft.page.layout.boxes, draft.page.totals
    is_teaser = (boxes.tag == TAGS["figure"]) & (
        (totals.headings > 0) | (2 * totals.linked > totals.words)
    )
    exhibits = (page.tagged(_EXHIBITS) | page.names.suggest(_ASIDES)) & ~is_teaser
    # Wrappers don't count: it is the closest box with other text in it that must be content.
    around = boxes.parent[draft.relatives.outermost]
    others = draft.available[around] - draft.available
    draft.add_boxes(exhibits & (2 * draft.kept[around] > others) & (others > 0))

    code = (boxes.tag == TAGS["pre"]) & (draft.kept == 0)
    if code.any():
        code &= ~page.within(page.names.suggest(Role.COMMENTS) & (draft.kept == 0))
        draft.add(page.layout.inside(code) & draft.blocks_of(draft.main or draft.core()))


def fill_holes(draft: Draft) -> None:
    """Among kept paragraphs, keep what lies between them, and what a heading or colon announces."""
    page, keep, boxes = draft.page, draft.keep, draft.page.layout.boxes
    paragraphs = (boxes.tag == TAGS["p"]) & keep[boxes.start]
    in_text = np.zeros(len(paragraphs), bool)
    in_text[boxes.parent[paragraphs]] = True
    before = np.concatenate(([-1], latest(keep)))[boxes.start]
    after = np.concatenate((earliest(keep), [len(keep)]))[boxes.stop]
    between = (before >= boxes.start[boxes.parent]) & (after < boxes.stop[boxes.parent])
    announced = (before == boxes.start - 1) & (page.text.ends_in_colon | HEADINGS[page.tag])[before]
    draft.add_boxes(page.tagged(_FLOW) & in_text[boxes.parent] & (between | announced))


def keep_structures_whole(draft: Draft) -> None:
    """A paragraph, list, table or quotation is not kept in part."""
    page, totals = draft.page, draft.page.totals
    # A list built of divisions is one of posts or cards, each with controls of its own.
    of_text = (2 * totals.divisions < totals.blocks) | (page.layout.boxes.tag == TAGS["table"])
    mostly_kept = draft.kept > _MOSTLY_KEPT * draft.available
    draft.add_boxes(page.tagged(_WHOLES) & of_text & mostly_kept)


def keep_headings(draft: Draft) -> None:
    """Kept text keeps the headings just above it."""
    is_heading = HEADINGS[draft.page.tag]
    below = earliest(~is_heading & draft.allowed | draft.keep)
    is_close = below - np.arange(len(below)) <= _STACKED_HEADINGS
    draft.add(is_heading & is_close & np.concatenate((draft.keep, [False]))[below])


def keep_questions(draft: Draft) -> None:
    """A kept answer keeps the button that asks its question."""
    boxes = draft.page.layout.boxes
    questions = (boxes.tag == TAGS["button"]) & (draft.kept < draft.available)
    questions &= draft.keep.take(boxes.stop, mode="clip")
    for box in questions.nonzero()[0].tolist():
        questions[box] = opens_answer(boxes.elements[box])
    draft.add_boxes(questions)
