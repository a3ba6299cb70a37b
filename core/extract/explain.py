"""Says what was left out, and why."""

import re

import numpy as np

from clipdown.extract.arrays import Floats
from clipdown.extract.decision import Decision
from clipdown.extract.menus import CUT_WORDS
from clipdown.extract.roles import Role
from clipdown.extract.survey import Survey
from clipdown.models import LeftOut
from clipdown.tree import Element

# In order of precedence: a box is explained by the first of its roles that is here.
_REASONS = {
    Role.CONSENT: "cookie notice",
    Role.DIALOG: "dialog",
    Role.BREADCRUMB: "breadcrumbs",
    Role.PAGER: "previous and next links",
    Role.SHARE: "share bar",
    Role.SIGN_UP: "sign-up box",
    Role.ADVERT: "advert",
    Role.RELATED: "related links",
    Role.FEEDBACK: "feedback widget",
    Role.FOOTER: "footer",
    Role.HEADER: "site header",
    Role.MENU: "menu",
    Role.SIDEBAR: "sidebar",
    Role.CONTENTS: "table of contents",
    Role.FILTER: "filters",
    Role.COMMENTS: "comments",
    Role.CONTROLS: "controls",
    Role.AUTHOR: "about the author",
    Role.META: "dates and tags",
}
_OPENING = 80  # characters
_SELECTOR_STEPS = 3
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]{0,40}", re.ASCII)
_MOSTLY_LINKS = 0.6
_NAMED = sum(role.value for role in _REASONS)


def left_out(page: Survey, decision: Decision, chance: Floats) -> tuple[LeftOut, ...]:
    """One row for each largest box with nothing kept, and for each loose line, in page order."""
    layout, boxes = page.layout, page.layout.boxes
    gone = page.per_box(decision.keep) == 0
    outermost = (gone & ~gone[boxes.parent]).nonzero()[0]
    loose = (~decision.keep & ~layout.inside(gone)).nonzero()[0]
    parts = [(int(boxes.start[box]), int(boxes.stop[box]), int(box)) for box in outermost]
    parts += [(int(block), int(block) + 1, int(layout.home[block])) for block in loose]
    rows = []
    for start, stop, box in sorted(parts):
        named = _named_box(page, box) if gone[box] else None
        cut = _cut(page, box) if gone[box] else 0
        rows.append(
            LeftOut(
                reason=_reason(page, decision, chance, slice(start, stop), named),
                selector=_selector(boxes.elements[box]),
                words=round(page.text.words[start:stop].sum()) + cut,
                text=layout.text_of(start, min(stop, start + _OPENING))[:_OPENING],
            )
        )
    return tuple(rows)


def _cut(page: Survey, box: int) -> int:
    """The words of the box's menus that were thinned before it was read."""
    boxes = page.layout.boxes
    counts = (element.get(CUT_WORDS, "") for element in boxes.elements[box : boxes.end[box]])
    return sum(int(count[:9]) for count in counts if count.isdecimal())


def _named_box(page: Survey, box: int) -> int | None:
    """The box, or one inside that makes up most of it, whose name gives a reason."""
    boxes = page.layout.boxes
    stop = boxes.end[box]
    named = (page.names.roles[box:stop] & _NAMED) > 0
    found = (named & (2 * page.share[box:stop] > page.share[box])).nonzero()[0]
    return box + int(found[0]) if len(found) else None


def _reason(
    page: Survey, decision: Decision, chance: Floats, blocks: slice, named: int | None
) -> str:
    if decision.copies[blocks].all():
        return "a copy of text that was kept"
    if named is not None:
        return next(why for role, why in _REASONS.items() if page.names.roles[named] & int(role))
    words = page.text.words[blocks] + 1e-6
    what = "links" if page.text.linked[blocks].sum() > _MOSTLY_LINKS * words.sum() else "text"
    return f"{what} unlike content (score {np.average(chance[blocks], weights=words):.0%})"


def _selector(element: Element) -> str:
    """A short CSS selector that matches the element, and perhaps others like it."""
    steps: list[str] = []
    current: Element | None = element
    while current is not None and current.tag != "html" and len(steps) < _SELECTOR_STEPS:
        tag = str(current.tag) if _PLAIN_NAME.fullmatch(str(current.tag)) else "*"
        if _PLAIN_NAME.fullmatch(identifier := current.get("id", "")):
            steps.append(f"{tag}#{identifier}")
            break
        classes = list(filter(_PLAIN_NAME.fullmatch, current.get("class", "").split()))
        steps.append(".".join([tag, *classes[:2]]))
        if classes:
            break
        current = current.getparent()
    return " > ".join(reversed(steps))
