"""Tabbed content: every panel is shown, and begins with its tab's label."""

from collections.abc import Iterator

from clipdown.normalize.survey import Survey
from clipdown.tree import (
    HEADING_TAGS,
    Element,
    classes_of,
    drop,
    first,
    has_text,
    holds,
    make,
    names,
    nearest,
    prepend,
    short_text,
)

# Tab strips and panels of the generators that use no ARIA roles.
_STRIP_CLASSES = names(
    """tabbed-labels nav-tabs tabs tab-list tab-nav tabs-nav tabs__nav tab-buttons tab-labels tab
    tablist tabs-list code-group__nav theme-code-group__nav ui-tabs-nav w-tab-menu tab-headers"""
)
_PANEL_CLASSES = names(
    """tabbed-block tab-pane tab-panel tabpanel tabs__panel tabs-panel tabcontent w-tab-pane
    theme-code-block ui-tabs-panel code-group-item"""
)
_PANEL_GROUP_CLASSES = names("blocks tab-content tabs-content tabbed-content tab-panels")
_TARGET_ATTRIBUTES = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_LONGEST_LABEL = 80
_LEVELS_TO_PANELS = 4


def label_tabs(survey: Survey) -> None:
    labelled: set[Element] = set()
    named = {panel.get("aria-labelledby", ""): panel for panel in survey.with_role("tabpanel")}
    strips = dict.fromkeys([*survey.with_role("tablist"), *survey.classed(_STRIP_CLASSES)])
    for strip in strips:
        tabs = _tabs_of(strip)
        pairs = (
            list(_pair_by_name(tabs, survey))
            or [(tab, named[name]) for tab in tabs if (name := tab.get("id")) and name in named]
            or list(_pair_by_position(strip, tabs))
        )
        for tab, panel in pairs:
            label = short_text(tab, _LONGEST_LABEL)
            if panel in labelled or panel.getparent() is None:
                continue
            labelled.add(panel)
            _reveal(panel)
            if not label or holds(tab, *HEADING_TAGS):
                continue
            if has_text(panel) or first(panel, "img") is not None:
                _put_label(label, panel)
            drop(tab)
    for label_element in survey.classed(["sd-tab-label", "tab-label"]):
        if label_element.tag == "label":  # these already stand before their panels
            _embolden(label_element)


def _tabs_of(strip: Element) -> list[Element]:
    if strip.get("role") == "tablist":
        return [element for element in strip.iterdescendants() if element.get("role") == "tab"]
    if short_text(strip, 20 * _LONGEST_LABEL) is None:
        return []
    for tag in ("label", "button", "a", "li"):
        if tabs := list(strip.iterdescendants(tag)):
            return tabs
    return []


def _pair_by_name(tabs: list[Element], survey: Survey) -> Iterator[tuple[Element, Element]]:
    for tab in tabs:
        for attribute in _TARGET_ATTRIBUTES:
            name = tab.get(attribute, "").removeprefix("#")
            panel = survey.by_id.get(name) if name else None
            if panel is None or panel is tab or panel in tab.iterancestors():
                continue
            if attribute != "href" or tab.get("role") == "tab" or _is_panel(panel):
                yield tab, panel
                break


def _pair_by_position(strip: Element, tabs: list[Element]) -> Iterator[tuple[Element, Element]]:
    if not tabs:
        return
    for box in (strip, *nearest(strip, _LEVELS_TO_PANELS - 1)):
        panels = _panels_after(box, len(tabs))
        if len(panels) == len(tabs):
            yield from zip(tabs, panels, strict=True)
        elif len(panels) == 1:  # only the open panel is in the page
            yield from ((tab, panels[0]) for tab in tabs if tab.get("aria-selected") == "true")
        if panels:
            return


def _panels_after(box: Element, count: int) -> list[Element]:
    """The run of panels that follows a strip, directly or inside wrappers."""
    candidate = box.getnext()
    for _ in range(_LEVELS_TO_PANELS):
        if candidate is None:
            break
        if _is_panel(candidate):
            panels: list[Element] = []
            while candidate is not None and len(panels) < count and _is_panel(candidate):
                panels.append(candidate)
                candidate = candidate.getnext()
            return panels
        if not _PANEL_GROUP_CLASSES.isdisjoint(classes_of(candidate)):
            if len(candidate) == count:
                return list(candidate)
            siblings = [candidate, *candidate.itersiblings()]
            if len(siblings) == count:
                return siblings
        candidate = next(iter(candidate), None)
    return []


def _is_panel(element: Element) -> bool:
    return element.get("role") == "tabpanel" or not _PANEL_CLASSES.isdisjoint(classes_of(element))


def _reveal(panel: Element) -> None:
    panel.set("role", "tabpanel")
    for attribute in ("hidden", "style", "aria-hidden"):
        panel.attrib.pop(attribute, None)


def _put_label(label: str, panel: Element) -> None:
    opening = next(panel.iter("h2", "h3", "h4", "h5", "h6"), None)
    if opening is not None and short_text(opening, _LONGEST_LABEL) == label:
        return
    paragraph = make("p", children=[make("strong", label)])
    paragraph.set("data-tab-label", "")
    if panel.tag in ("pre", "table", "ul", "ol"):
        panel.addprevious(paragraph)
    else:
        prepend(panel, paragraph)


def _embolden(label: Element) -> None:
    if text := short_text(label, _LONGEST_LABEL):
        label.tag, label.text, label[:] = "p", None, [make("strong", text)]
