"""Finds the boxes that say of themselves that they are not content: menus, banners, share bars."""

import numpy as np

from clipdown.extract.arrays import Bools, Floats, running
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
# These turn up in the midst of the content too.
_WITH_CONTROLS = Role.CONSENT | Role.DIALOG
_WITH_LINKS = Role.SHARE | Role.SIGN_UP | Role.RELATED | Role.FEEDBACK
# These frame the content. Inside it, the same words name a pull quote or a post's signature.
_FRAME = Role.MENU | Role.FOOTER | Role.SIDEBAR | Role.PAGER
_NEVER_CONTENT = tag_set("nav dialog search")
_FOOTER = tag_set("footer")
_ASIDE = tag_set("aside")
_MAIN = tag_set("main")
_CONTROLS = tag_set("button input select textarea")
_SECTIONS = tag_set("main article section figure blockquote")
# Nothing is furniture that is, or is in, one of these: their classes name tokens and columns.
_SEALED = HEADINGS | tag_set("pre table math summary dt code figcaption")
_BUTTON_WORDS = 4
_SLIGHT_WORDS = 40
_MOSTLY_LINKS = 0.5
_DOUBTED = 0.25  # a named box is furniture when its mean chance is under this
_VOUCHED = 0.6  # a slight one, unless it is over this
_FEW_LINKS = 0.25
_BULK = 0.3  # of the likely content: so much of it is a page of cards, whatever their name
_SCRAP = 0.2
_LIKELY = 0.5


def find_furniture(page: Survey, chance: Floats) -> Bools:
    """Which boxes are furniture. A name alone is not enough: a recipe may be about cookies."""
    names, text = page.names, page.text
    size = text.words + 0.5
    words, likely, linked = page.per_box(np.array([size, size * chance, text.linked]))
    of_links = linked > _MOSTLY_LINKS * words
    in_section = page.within(page.tagged(_SECTIONS))
    outside = _outside(page, chance) & ~in_section

    frames = names.suggest(_FRAME) & (of_links | outside) | names.suggest(Role.HEADER) & outside
    frames &= ~(
        page.tagged(_ASIDE) & (page.layout.boxes.tag[page.layout.boxes.parent] == TAGS["section"])
    )
    named = frames | _intruders(page, linked / words, outside)
    named &= ~names.suggest(Role.CALLOUT | Role.NOTES)
    named &= likely < words * np.where(of_links | (words <= _SLIGHT_WORDS), _VOUCHED, _DOUBTED)
    named &= (likely < _BULK * likely[0]) | (likely < words * _DOUBTED)

    # A sidebar can outweigh a very short page, so here it is running text that counts.
    unlinked = page.per_box(size * chance * (text.linked == 0))
    named |= frames & of_links & ~in_section & (unlinked < _SCRAP * unlinked[0])

    declared = page.tagged(_NEVER_CONTENT) | page.tagged(_FOOTER) & outside
    if page.headline is None:  # a tag left unclosed may have swallowed the content
        declared &= (likely < _LIKELY * likely[0]) | (page.share[page.tagged(_MAIN)].sum() > 0)
    furniture = named | declared | _commands(page, words)
    furniture &= page.layout.count(_MAIN[page.layout.tour.tag]) == 0
    if page.headline is not None:
        furniture &= ~page.holds(page.headline)
    sealed = page.tagged(_SEALED)
    return furniture & ~sealed & ~page.within(sealed)


def _outside(page: Survey, chance: Floats) -> Bools:
    """The boxes that end before the likely content begins, or begin after it ends."""
    likely = chance > _LIKELY
    if page.headline is not None:
        likely[page.headline] = True
    before = running(likely)
    return (before[page.layout.boxes.stop] == 0) | (before[page.layout.boxes.start] == before[-1])


def _intruders(page: Survey, linked: Floats, outside: Bools) -> Bools:
    """Amid the content, a box is what its name says only if it has the means to be so."""
    layout, names = page.layout, page.names
    has_control = layout.count(_CONTROLS[layout.tour.tag]) > 0
    has_link = layout.count(layout.tour.tag == TAGS["a"]) > 0
    # Documentation names a section after its heading, which may be "Cookies" or "Related work".
    is_text = HEADINGS[page.tag[layout.boxes.start]] & (linked < _FEW_LINKS) & ~has_control
    is_text &= page.per_box(HEADINGS[page.tag] * page.text.linked) == 0
    return (
        names.suggest(_WITH_CONTROLS) & (outside | has_control)
        | names.suggest(_WITH_LINKS) & (outside | (has_control | has_link) & ~is_text)
        | names.suggest(Role.ADVERT | Role.BREADCRUMB) & (outside | ~is_text)
    )


def _commands(page: Survey, words: Floats) -> Bools:
    """Buttons with a few words on them, but not those that open an answer or wrap a heading."""
    boxes = page.layout.boxes
    buttons = (boxes.tag == TAGS["button"]) & (words < _BUTTON_WORDS + 1)
    buttons &= page.per_box(HEADINGS[page.tag]) == 0
    after = np.minimum(boxes.stop, len(page.layout) - 1)
    for box in (buttons & (page.text.linked[after] == 0)).nonzero()[0].tolist():
        element = boxes.elements[box]
        opens = element.get("aria-expanded") or element.get("aria-controls")
        buttons[box] = not opens or element.get("aria-haspopup", "false") != "false"
    return buttons
