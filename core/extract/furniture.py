"""Finds the boxes that say of themselves that they are not content: menus, banners, share bars."""

import numpy as np

from clipdown.extract.arrays import Bools, Floats, Ints, nearest
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.names import Role
from clipdown.extract.survey import Survey

# In order of precedence: a box is explained by the first of its roles that is here.
REASONS = {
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
_NEVER_CONTENT = Role.CONSENT | Role.DIALOG | Role.BREADCRUMB | Role.FEEDBACK | Role.ADVERT
_NEVER_CONTENT |= Role.SHARE | Role.SIGN_UP | Role.RELATED
_AROUND_CONTENT = Role.MENU | Role.FOOTER | Role.SIDEBAR | Role.PAGER
_TEXT = HEADINGS | tag_set("pre math td th tr dt code figcaption caption summary")
_SEALED = HEADINGS | tag_set("pre table math summary")
_SECTIONS = tag_set("main article section figure blockquote")
_SMALL_WORDS = 40
_DOUBTED = 0.35  # a long box is furniture when its mean chance is under this
_VOUCHED = 0.8  # a short one, unless it is over this
_MOSTLY_LINKS = 0.5
_MOST_OF_CONTENT = 0.5


def find_furniture(page: Survey, chance: Floats) -> Bools:
    """Which boxes are furniture. A name alone is not enough: a recipe may be about cookies."""
    layout, names, text = page.layout, page.names, page.text
    boxes = layout.boxes
    words, likely, linked = page.per_box(
        np.array([text.words + 0.5, (text.words + 0.5) * chance, text.linked])
    )
    mean = likely / words
    slight = (words <= _SMALL_WORDS) | (linked > _MOSTLY_LINKS * words)
    in_section = _within(boxes.parent, _SECTIONS[boxes.tag])
    named = names.suggest(_NEVER_CONTENT | _AROUND_CONTENT) & ~names.suggest(
        Role.CALLOUT | Role.NOTES
    )
    named |= names.suggest(Role.HEADER) & ~in_section & (boxes.start < (page.title or 1))
    furniture = named & (mean < np.where(slight, _VOUCHED, _DOUBTED))
    furniture |= tag_set("nav dialog search")[boxes.tag] | _buttons(page)
    furniture &= (likely < _MOST_OF_CONTENT * likely[0]) | (mean < _DOUBTED)
    if page.title is not None:
        furniture &= (page.title < boxes.start) | (boxes.stop <= page.title)
    return furniture & ~_TEXT[boxes.tag] & ~_within(boxes.parent, _SEALED[boxes.tag])


def _buttons(page: Survey) -> Bools:
    """Buttons with a command on them, not those that open an answer or wrap a card."""
    words = page.per_box(page.text.words)
    headings = page.per_box(HEADINGS[page.tag])
    return (page.layout.boxes.tag == TAGS["button"]) & (words <= 4) & (headings == 0)


def _within(parent: Ints, outer: Bools) -> Bools:
    return outer[nearest(parent, outer)[parent]]
