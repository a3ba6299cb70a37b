"""Drops what a reader cannot see, and keeps what a click would show."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from clipdown.normalize.css import declarations, look_of
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    drop,
    has_text,
    holds,
    names,
    nearest,
    rewrite,
    set_apart,
    short_text,
    text_of,
)

_HIDING_CLASSES = names(
    """hidden d-none hide is-hidden u-hidden display-none invisible ng-hide w-condition-invisible
    sm:hidden md:hidden lg:hidden xl:hidden d-sm-none d-md-none d-lg-none d-xl-none hidden-lg
    tw-hidden"""
)
_SCREEN_READER_PARTS = (
    *("sr-only", "sronly", "visually-hidden", "visuallyhidden", "screen-reader", "screenreader"),
    *("a-offscreen", "element-invisible", "show-for-sr", "assistive-text", "v-visible-sr"),
)
_SCREEN_READER_CLASS = re.compile(
    rf"(?i)(?:^|\s)(?!not-)[\w-]*?(?:{'|'.join(_SCREEN_READER_PARTS)})"
)
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl):not-sr-only")
_ICON_FONT_CLASSES = names(
    """material-icons material-icons-outlined material-icons-round material-symbols-outlined
    material-symbols-rounded material-symbols-sharp google-symbols"""
)
_BREAKPOINTS = {"sm": 1, "md": 2, "lg": 3, "xl": 4}
_SHOWN = (
    "block|inline|inline-block|flex|inline-flex|grid|table|table-cell|table-row|contents|visible"
)
_DISPLAY_CLASS = re.compile(rf"(?:(.+):|d-(\w\w)-)!?(?:(hidden|none)|{_SHOWN})!?")
_PANEL = re.compile(
    r"(?i)accordion|collaps|tab-?_?(?:pane|content|item|body)|tabs?_+(?:panel|content)|faq|answer"
    r"|spoiler|toggle-?_?content|(?:read|show)-?_?more|expand|disclosure|transcript|slide\b"
)
_OVERLAY = re.compile(r"(?i)modal|menu|drawer|pop-?up|popover|dropdown|overlay|tooltip|dialog|nav")
_LIGATURE = re.compile(r"[a-z_]+")  # an icon font draws this word as a picture
_COPY = re.compile(r"(?i)clone|duplicate")
_OVERLAY_ROLES = names("dialog alertdialog menu listbox tooltip navigation")
_LONGEST_LABEL = 60
_LONGEST_TWIN = 1000
# A hidden part with this share of the page's text is the page, waiting for its script.
_CLOAKED_SHARE = 0.35
_SHORTEST_CLOAKED_PAGE = 400
_FEWEST_MAIN_BLOCKS = 3
_FEWEST_CLOAKED_BLOCKS = 12
_LONGEST_QUESTION = 200


def drop_hidden(survey: Survey, *, is_rendered: bool, is_styled: bool) -> None:
    """`is_rendered`: a browser has marked all that is hidden. `is_styled`: there are sheets."""
    page = _Page(survey, is_rendered)
    for element in dict.fromkeys(_hidden(survey, is_rendered, is_styled)):
        if element.tag == "input":
            continue  # a task's box is often hidden behind a drawn one
        if _is_for_screen_readers(element) and _stands_in_for_a_picture(element):
            set_apart(element)
            continue
        if page.can_reveal(element):
            element.attrib.pop("hidden", None)
            element.attrib.pop("style", None)
            continue
        if element.tag in ("td", "th") and _keeps_its_place(element):
            rewrite(element, str(element.tag))
            continue
        if "visibility" in element.get("style", ""):
            _keep_visible_children(element)
        drop(element)
    for icon in survey.classed(_ICON_FONT_CLASSES):
        if " " not in (short_text(icon, _LONGEST_LABEL) or " "):
            drop(icon)


def _keeps_its_place(cell: Element) -> bool:
    """An invisible cell still fills its column, unless it is not displayed at all."""
    look = look_of(cell)
    is_invisible = look.is_hidden or look.is_faded or look.is_inkless or look.is_white
    return look.display != "none" and (is_invisible or _is_for_screen_readers(cell))


def _keep_visible_children(element: Element) -> None:
    """Unlike `display`, `visibility` can be undone further in."""
    if look_of(element).display != "none" and element.getparent() is not None:
        for child in list(element):
            if declarations(child.get("style", "")).get("visibility") == "visible":
                child.tail = None
                element.addprevious(child)


def _hidden(survey: Survey, is_rendered: bool, is_styled: bool) -> Iterator[Element]:
    for element in survey.having("hidden"):
        if element.get("hidden", "until-found").lower() != "until-found":
            yield element
    styled = survey.having("style")
    # Pages that fade their sections in leave many at no opacity.
    fades_in = sum("opacity" in element.get("style", "") for element in styled) > 3
    for element in styled:
        look = look_of(element)
        if (
            (look.is_hidden and not _is_replaced_by_a_picture(element))
            or look.is_folded
            or (look.is_faded and not fades_in and _is_plain_text(element))
            or (look.is_inkless and _is_plain_text(element))
            or (look.is_white and not is_styled and _is_on_white(element))
        ):
            yield element
    yield from filter(_is_for_screen_readers, survey.class_contains(*_SCREEN_READER_PARTS))
    if not is_rendered:
        yield from (e for e in survey.body.iter("dialog") if e.get("open") is None)
        yield from survey.having("popover")
        yield from (e for e in survey.classed(_HIDING_CLASSES) if _hides(e.get("class", "")))
    yield from filter(_is_unseen_or_a_copy, survey.having("aria-hidden"))


@lru_cache(maxsize=1024)
def _hides(class_list: str) -> bool:
    """Whether utility classes hide an element on a wide screen in a light theme."""
    rank, is_hidden = -1, False
    for name in class_list.lower().split():
        if match := _DISPLAY_CLASS.fullmatch(name):
            variant = match[1] or match[2]
            if variant in _BREAKPOINTS:
                if _BREAKPOINTS[variant] > rank:
                    rank, is_hidden = _BREAKPOINTS[variant], bool(match[3])
            elif not match[3] and not variant.startswith(("dark", "print", "max-")):
                return False  # some state shows it
        elif name in _HIDING_CLASSES and rank < 0:
            is_hidden = True
        elif name.startswith(("show", "visible-")) or name.endswith(("-block", "-flex", "-show")):
            return False
    return is_hidden


def _is_replaced_by_a_picture(element: Element) -> bool:
    """A swatch or a logo: a link of a word or two, pushed aside for its background."""
    is_indented = element.tag == "a" and "text-indent" in element.get("style", "")
    return is_indented and len(text_of(element).split()) <= 2 and look_of(element).display != "none"


def _is_plain_text(element: Element) -> bool:
    """Whether no child has a style of its own that could make it visible."""
    return (
        element.get("data-w-id") is None  # Webflow's mark on what it animates
        and has_text(element)
        and not any(child.attrib for child in element.iterdescendants() if child.tag != "a")
    )


def _is_on_white(element: Element) -> bool:
    return _is_plain_text(element) and not any(
        look_of(box).has_background
        or box.get("bgcolor")
        or box.get("background")
        or box.get("class")
        for box in (element, *element.iterancestors())
    )


def _is_unseen_or_a_copy(element: Element) -> bool:
    """`aria-hidden` hides nothing from the eye, but it marks closed overlays and repeated text."""
    if element.get("aria-hidden") != "true" or not has_text(element):
        return False
    if _COPY.search(element.get("class", "")) or (
        element.tag in BLOCK_TAGS and _is_overlay(element)
    ):
        return True
    text = short_text(element, _LONGEST_TWIN)
    is_icon = element.tag in ("i", "mat-icon") or "icon" in element.get("class", "")
    if is_icon and _LIGATURE.fullmatch(text or ""):
        return True
    return text is not None and any(
        twin is not None
        and twin.get("aria-hidden") != "true"
        and not _is_for_screen_readers(twin)
        and short_text(twin, _LONGEST_TWIN) == text
        and len(text) > 1
        for twin in (element.getprevious(), element.getnext())
    )


def _is_overlay(element: Element) -> bool:
    return (
        element.tag in ("dialog", "nav")
        or element.get("role") in _OVERLAY_ROLES
        or bool(_OVERLAY.search(f"{element.get('class')} {element.get('id')}"))
    )


def _is_for_screen_readers(element: Element) -> bool:
    class_list = element.get("class", "")
    return bool(_SCREEN_READER_CLASS.search(class_list)) and not _SHOWN_WHEN_WIDE.search(class_list)


def _stands_in_for_a_picture(label: Element) -> bool:
    """Whether a short hidden label is the only wording of a tick, a rating or a chat's turn."""
    text = short_text(label, _LONGEST_LABEL)
    if label.tag == "thead" or (text and label.tag == "th"):
        return True
    if not text:
        return False
    if label.tag in HEADING_TAGS:
        return text.endswith(":")
    for box in nearest(label, 3):
        if box.tag in ("td", "th") or box.get("role") in ("cell", "gridcell"):
            return short_text(box, _LONGEST_LABEL) == text
    twin = label.getnext()
    if twin is None or twin.get("aria-hidden") != "true" or not any(map(str.isdigit, text)):
        return False
    drop(twin)  # stars, or a price cut into styled pieces
    return True


class _Page:
    def __init__(self, survey: Survey, is_rendered: bool) -> None:
        self._survey = survey
        self._is_rendered = is_rendered

    def can_reveal(self, element: Element) -> bool:
        if element.tag in ("img", "picture", "iframe") or not (has_text(element)):
            return False
        is_panel = self._is_panel(element) and not _is_overlay(element)
        return (is_panel and not _is_for_screen_readers(element)) or self._is_cloak(element)

    def _is_panel(self, element: Element) -> bool:
        previous = element.getprevious()
        return (
            element.get("role") == "tabpanel"
            or element.get("id") in self._controlled
            or (element.get("role") == "region" and element.get("aria-labelledby") is not None)
            or (element.tag in BLOCK_TAGS and element.get("data-state") in ("closed", "inactive"))
            or bool(_PANEL.search(f"{element.get('class')} {element.get('id')}"))
            or (previous is not None and element.tag in BLOCK_TAGS and _is_toggle(previous))
        )

    @cached_property
    def _controlled(self) -> set[str]:
        return {
            name.removeprefix("#")
            for attribute in ("aria-controls", "data-target", "data-bs-target")
            for control in self._survey.having(attribute)
            if control.get("aria-haspopup", "false") == "false"
            for name in control.get(attribute, "").split()
        }

    def _is_cloak(self, element: Element) -> bool:
        """Whether this is the page itself, which a script shows once it has loaded."""
        is_main = element.tag == "main" or holds(element, "main", "h1")
        least = _FEWEST_MAIN_BLOCKS if is_main else _FEWEST_CLOAKED_BLOCKS
        if self._is_rendered or element.get("role") in _OVERLAY_ROLES:
            return False
        if next(islice(element.iter(*BLOCK_TAGS), least, None), None) is None:
            return False
        text = text_of(element)
        share = len(text) / max(len(self._text), 1)
        if len(text) < _SHORTEST_CLOAKED_PAGE or share < _CLOAKED_SHARE / (3 if is_main else 1):
            return False
        # A copy for another size of screen has its text in the page twice.
        middle = text[len(text) // 2 :][:_LONGEST_LABEL]
        is_copy = self._text.count(middle) > text.count(middle)
        return not is_copy and (share > 2 * _CLOAKED_SHARE or not _is_overlay(element))

    @cached_property
    def _text(self) -> str:
        return text_of(self._survey.body)


def _is_toggle(element: Element) -> bool:
    """Whether this is, or wraps, the control that opens what follows it."""
    is_control = element.tag == "button" or (element.tag != "p" and element.get("class"))
    if is_control and (short_text(element, _LONGEST_QUESTION) or "").endswith("?"):
        return True
    return any(
        (part.get("aria-expanded") == "false" and part.get("aria-haspopup", "false") == "false")
        or (part is element and re.search(r"(?i)accordion|question|faq", part.get("class", "")))
        for part in islice(element.iter(), 3)
    )
