"""Makes every list hold only items, each with the number or the tick that a reader sees."""

import re
from itertools import islice

from clipdown.tree import (
    Element,
    classes_of,
    has_text,
    holds,
    is_blank,
    make,
    names,
    nearest,
    wrap_contents,
)

_LISTS = ("ul", "ol")
_INTEGER = re.compile(r"\s*([-+]?\d{1,9})(?!\d)", re.ASCII)
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_ROMAN = 3999
_TICKED_CLASSES = names("checkbox-on checked")
_BOX_CLASSES = _TICKED_CLASSES | {"checkbox-off"}
_QUILL_UNORDERED = names("bullet checked unchecked")
_OWN_BOX = re.compile(r"\s*([✓☑☒❏☐])\s*")
_OWN_BULLET = re.compile(r"\s*[•·▪◦●‣]\s*")


def normalize_lists(content: Element) -> None:
    for element in list(content.iter("menu", "dir")):
        element.tag = "ul"
    for item in list(content.iter("li")):
        if next(item.iterancestors(*_LISTS), None) is None:
            _adopt(item)
    for element in list(content.iter(*_LISTS)):
        items = _without_shells(element, _gather_items(element))
        if element.tag == "ol":
            _number(element, items)
        for item in items:
            _read_start(item)


def _adopt(item: Element) -> None:
    """Give an item outside any list a list, which the items after it join."""
    previous = item.getprevious()
    if previous is None or previous.get("data-adopted") is None or not is_blank(previous.tail):
        previous = make("ul")
        previous.set("data-adopted", "")
        item.addprevious(previous)
    previous.tail, item.tail = item.tail, None
    previous.append(item)


def _gather_items(element: Element) -> list[Element]:
    """Lift items out of wrappers, and move whatever else is in the list into or before them."""
    children = list(element)
    if is_blank(element.text) and all(c.tag == "li" and is_blank(c.tail) for c in children):
        return children
    items: list[Element] = []
    before = make("div")
    pending: list[Element | str | None] = [*reversed(children), element.text]
    element.text = None
    while pending:
        part = pending.pop()
        holder = items[-1] if items else before
        if part is None or isinstance(part, str):
            if not is_blank(part):
                holder.append(make("div", part))
            continue
        pending.append(part.tail)
        part.tail = None
        if part.tag == "li":
            items.append(part)
        elif part.tag not in (*_LISTS, "table", "blockquote") and _wraps_items(part):
            pending += [*reversed(part), part.text]
            if part.tag == "a" and (href := part.get("href")):
                for item in part.iterchildren("li"):
                    wrap_contents(item, "a").set("href", href)
        elif part.tag in _LISTS or part.get("data-note") or not _is_item_in_disguise(part, element):
            holder.append(make("div", children=[part]))
        else:
            items.append(make("li", children=[part]))
    element[:] = items
    element.addprevious(before)
    return items


def _without_shells(element: Element, items: list[Element]) -> list[Element]:
    """Editors indent a list by putting it alone in an item that shows no bullet."""
    kept: list[Element] = []
    for item in items:
        is_unmarked = "none" in item.get("style", "")
        if kept and is_unmarked and is_blank(item.text) and all(c.tag in _LISTS for c in item):
            kept[-1].extend(item)
            element.remove(item)
        else:
            kept.append(item)
    return kept


def _wraps_items(wrapper: Element) -> bool:
    item = next(wrapper.iter("li"), None)
    return item is not None and next(item.iterancestors(*_LISTS), None) is next(
        wrapper.iterancestors(*_LISTS), None
    )


def _is_item_in_disguise(child: Element, parent: Element) -> bool:
    """Components often stand where items should."""
    return "-" in str(child.tag) and has_text(child) and parent.tag in _LISTS


def _integer(text: str | None, default: int) -> int:
    match = _INTEGER.match(text) if text else None
    return int(match[1]) if match else default


def _number(element: Element, items: list[Element]) -> None:
    step = 1 if element.get("reversed") is None else -1
    number = _integer(element.get("start"), 1 if step > 0 else len(items)) - step
    numbers = [number := _integer(item.get("value"), number + step) for item in items]
    style = element.get("type", "1")
    # Markdown's numbers are decimal and count up. Others are written as text after a bullet.
    is_labelled = (
        step < 0 or style in ("a", "A", "i", "I") or not all(0 <= n < 10**9 for n in numbers)
    )
    if is_labelled or (items and all(item.get("data-list") in _QUILL_UNORDERED for item in items)):
        element.tag = "ul"
    for item, number in zip(items, numbers, strict=True):
        item.attrib.pop("value", None)
        if is_labelled:
            item.set("data-label", _label(number, style))
        elif element.tag == "ol":
            item.set("value", str(number))


def _label(number: int, style: str) -> str:
    label = ""
    if style in ("a", "A"):
        while number > 0:
            number, letter = divmod(number - 1, 26)
            label = chr(ord("a") + letter) + label
    elif style in ("i", "I") and number <= _LARGEST_ROMAN:
        for value, letters in _ROMAN if number > 0 else ():
            times, number = divmod(number, value)
            label += letters * times
    return (label.upper() if style.isupper() else label) or str(number)


def _read_start(item: Element) -> None:
    """Find the task's box at the start of an item, and remove a bullet or number typed there."""
    if (state := item.get("data-list", "")).endswith("checked"):
        item.set("data-checked", str(state == "checked").lower())
    for element in islice(item.iter(), 6):
        if element is not item and element.tag in (*_LISTS, "li"):
            return
        if element.tag == "input" and element.get("type", "").lower() == "checkbox":
            # In a menu, a box with a label beside it opens the list below.
            is_toggle = element.get("id") and element.get("disabled") is None
            if not (is_toggle and holds(item, *_LISTS)):
                item.set("data-checked", str(element.get("checked") is not None).lower())
            return
        if element.get("role") == "checkbox":
            item.set("data-checked", element.get("aria-checked", "false"))
        elif "checkbox" in (classes := classes_of(element)) and _BOX_CLASSES & {*classes}:
            item.set("data-checked", str(not _TICKED_CLASSES.isdisjoint(classes)).lower())
        if not is_blank(text := element.text or ""):
            _remove_typed_marker(element, text, item)
            return
        if len(element) == 0 and not is_blank(element.tail) and element is not item:
            return


def _remove_typed_marker(element: Element, text: str, item: Element) -> None:
    is_checklist = any("checklist" in classes_of(box) for box in nearest(item, 1))
    if match := _OWN_BULLET.match(text):
        element.text = text[match.end() :]
    elif (match := _OWN_BOX.match(text)) and (is_checklist or match[1] in "☑☐"):
        item.set("data-checked", str(match[1] in "✓☑☒").lower())
        element.text = text[match.end() :]
    elif element is not item and text.strip() == f"{item.get('value')}.":
        element.text = None
