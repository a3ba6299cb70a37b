"""Finds the boxes that say of themselves that they are not content: menus, banners, share bars.

A name alone is never enough, since a recipe may be about cookies and a wrapper may be called
`has-sidebar`. The box must also look the part, and the model must doubt it.
"""

import numpy as np

from clipdown.extract.arrays import Bools, Floats, group, running
from clipdown.extract.layout import HEADINGS, TAGS, tag_set
from clipdown.extract.roles import Role
from clipdown.extract.survey import Survey
from clipdown.tree import Element, is_blank

# These frame the content. Inside it, the same words name a pull quote or a post's signature.
_FRAME = Role.MENU | Role.FOOTER | Role.SIDEBAR | Role.PAGER
# These turn up amid the content too.
_WITH_CONTROLS = Role.CONSENT | Role.DIALOG
_WITH_LINKS = Role.SHARE | Role.SIGN_UP | Role.RELATED | Role.FEEDBACK
_ANYWHERE = Role.ADVERT | Role.BREADCRUMB
_NEVER = Role.CALLOUT | Role.NOTES
_WAYFINDING = Role.PAGER | Role.BREADCRUMB | Role.SIDEBAR | Role.RELATED | Role.SHARE

_LANDMARKS = tag_set("nav dialog search")
_SECTIONS = tag_set("main article section figure blockquote")
# Nothing is furniture that is, or is in, one of these: their classes name tokens and columns.
_SEALED = HEADINGS | tag_set("pre table math summary dt code figcaption")

_BUTTON_WORDS = 4
_SLIGHT_WORDS = 40
_FEW_LINKS = 0.25  # of the words
_DOUBTED = 0.25  # a named box is furniture when its mean chance is under this
_VOUCHED = 0.6  # a slight one, or one of links, unless it is over this
_BULK = 0.3  # of the likely words: so much is a page of cards, whatever they are called
_SCRAP = 0.2  # of the likely running text
_INDEX_LINKS = 3


def find_furniture(page: Survey, chance: Floats) -> Bools:
    """Which boxes are furniture."""
    names, totals, boxes = page.names, page.totals, page.layout.boxes
    likely_words = (page.text.words + 1) * chance
    likely, unlinked = page.per_box(np.array([likely_words, likely_words * (page.text.links == 0)]))
    mean = likely / (totals.words + totals.blocks)
    of_links = 2 * totals.linked > totals.words
    in_section = page.within(page.tagged(_SECTIONS))
    outside = _outside(page, chance) & ~in_section

    frames = names.suggest(_FRAME) & (of_links | outside) | names.suggest(Role.HEADER) & outside
    # In a section of a manual, an aside of links is the author's "See also".
    frames &= (boxes.tag != TAGS["aside"]) | (boxes.tag[boxes.parent] != TAGS["section"])
    intruders = _intruders(page, outside)
    named = (frames | intruders) & ~names.suggest(_NEVER)
    kind = group(names.look)
    of_kind = np.bincount(kind, likely * named)[kind]
    is_slight = (of_links | (totals.words <= _SLIGHT_WORDS)) & (of_kind < _BULK * likely[0])
    # The model takes a word or two between two paragraphs for a subheading.
    is_label = intruders & (totals.words <= _BUTTON_WORDS) & (totals.headings == 0)
    named &= is_label | (mean < np.where(is_slight, _VOUCHED, _DOUBTED))
    # A sidebar can outweigh a very short page, so here it is running text that counts.
    named |= frames & of_links & ~in_section & (unlinked < _SCRAP * unlinked[0])

    landmarks = page.tagged(_LANDMARKS) | (boxes.tag == TAGS["footer"]) & outside
    holds_content = _holds_content(page)
    if not holds_content.any():  # a tag left unclosed may have swallowed it
        landmarks &= 2 * likely < likely[0]
    index = _index(page) & in_section
    furniture = (named | landmarks | _commands(page)) & ~holds_content
    sealed = page.tagged(_SEALED) | index
    return furniture & ~sealed & ~page.within(sealed)


def _holds_content(page: Survey) -> Bools:
    boxes = page.layout.boxes
    mains = running(boxes.tag == TAGS["main"])
    holds_main = mains[boxes.end] > mains[:-1]
    return holds_main if page.headline is None else holds_main | page.holds(page.headline)


def _outside(page: Survey, chance: Floats) -> Bools:
    """The boxes that end before the likely content begins, or begin after it ends."""
    likely = 2 * chance > 1
    if page.headline is not None:
        likely[page.headline] = True
    before = running(likely)
    return (before[page.layout.boxes.stop] == 0) | (before[page.layout.boxes.start] == before[-1])


def _intruders(page: Survey, outside: Bools) -> Bools:
    """Amid the content, a box is what its name says only if it has the means to be so."""
    names, totals = page.names, page.totals
    has_control = totals.fields + totals.buttons > 0
    # Documentation names a section after its heading, which may be "Cookies" or "Related work".
    is_heading = HEADINGS[page.tag]
    is_text = is_heading[page.layout.boxes.start] & (totals.linked < _FEW_LINKS * totals.words)
    is_text &= ~has_control & (page.per_box(is_heading * page.text.linked) == 0)
    if page.headline is not None:  # the title's own box goes on to its end
        parent = page.layout.boxes.parent
        outside = outside & ~(is_text & (parent == parent[page.layout.home[page.headline]]))
    return (
        names.suggest(_WITH_CONTROLS) & (outside | has_control)
        | names.suggest(_WITH_LINKS) & (outside | (has_control | (totals.links > 0)) & ~is_text)
        | names.suggest(_ANYWHERE) & (outside | ~is_text)
    )


def _index(page: Survey) -> Bools:
    """A `nav` that is most of what stands under the title is the content of an index page."""
    boxes, totals = page.layout.boxes, page.totals
    headline = len(page.layout) if page.headline is None else page.headline
    index = (boxes.tag == TAGS["nav"]) & (boxes.start > headline)
    index &= (boxes.start[boxes.parent] <= headline) & (2 * page.share > page.share[boxes.parent])
    if not index.any():
        return index
    leads_away = (totals.links >= _INDEX_LINKS) & (page.per_box(page.text.jumps) == 0)
    return index & leads_away & ~page.names.suggest(_WAYFINDING)


def _commands(page: Survey) -> Bools:
    """Buttons with a few words on them, unless they are in a sentence or open an answer."""
    boxes, totals = page.layout.boxes, page.totals
    buttons = (boxes.tag == TAGS["button"]) & (totals.words <= _BUTTON_WORDS)
    buttons &= totals.headings == 0
    text_follows = page.text.links.take(boxes.stop, mode="clip") == 0
    for box in (buttons & text_follows).nonzero()[0].tolist():
        element = boxes.elements[box]
        buttons[box] = not opens_answer(element) and is_blank(element.tail)
    return buttons


def opens_answer(button: Element) -> bool:
    """Whether a button unfolds a panel of an accordion, and not a menu."""
    opens = button.get("aria-expanded") or button.get("aria-controls")
    return bool(opens) and button.get("aria-haspopup", "false") == "false"
