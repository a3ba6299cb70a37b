"""Content that waits in templates: declarative shadow DOM, and React's streamed boundaries."""

import re
from collections import defaultdict

from lxml import etree

from clipdown.tree import Element, drop, is_blank, make, outermost, replace, short_text

_STREAM_PLACEHOLDER = re.compile(r"(.*)[BP]:([0-9a-f]+)")
_STREAM_SEGMENTS = etree.XPath("descendant::*[@hidden][contains(@id, 'S:')]")
_FALLBACK = re.compile(r"(?i)^$|loading|wait|…|\.\.\.")
_LONGEST_FALLBACK = 80


def flatten_templates(body: Element) -> None:
    placeholders = {}
    for template in list(body.iter("template")):
        if template.get("shadowrootmode") or template.get("shadowroot"):
            _attach_shadow_root(template)
        elif match := _STREAM_PLACEHOLDER.fullmatch(template.get("id", "")):
            placeholders[f"{match[1]}S:{match[2]}"] = template
    if placeholders:
        for segment in _STREAM_SEGMENTS(body):
            if (placeholder := placeholders.pop(segment.get("id"), None)) is not None:
                _stream_in(segment, placeholder)


def _attach_shadow_root(template: Element) -> None:
    """Show the shadow tree, with the host's own children in its slots."""
    host = template.getparent()
    if host is None:
        return
    assigned: dict[str, list[Element]] = defaultdict(list)
    if not is_blank(host.text):
        assigned[""].append(make("span", host.text))
    for child in list(host):
        tail, child.tail = child.tail, None
        if child is not template:
            assigned[child.get("slot", "")].append(child)
            host.remove(child)
        if tail and (assigned[""] or not tail.isspace()):
            assigned[""].append(make("span", tail))
    host.text, template.tag = None, "span"
    for slot in list(template.iter("slot")):
        # A slot belongs to the nearest template, and nested ones are not attached yet.
        if next(slot.iterancestors("template"), None) is None:
            slot.tag = "span"
            if children := assigned.pop(slot.get("name", ""), None):
                slot.text, slot[:] = None, children


def _stream_in(segment: Element, placeholder: Element) -> None:
    if segment in placeholder.iterancestors():
        return
    fallback = placeholder.getnext()
    if "B:" in placeholder.get("id", ""):
        # The comment that ends a fallback is not in the tree, so go by what it says.
        if placeholder.tail and _FALLBACK.search(placeholder.tail[:_LONGEST_FALLBACK]):
            placeholder.tail = None
        elif fallback is not None and fallback.tag != "template" and not fallback.get("id"):
            text = short_text(fallback, _LONGEST_FALLBACK)
            if text is not None and _FALLBACK.search(text) and not _awaits_more(fallback):
                drop(fallback)
    segment.attrib.clear()
    drop(segment)
    if segment.tag == "div":
        segment.tag = "span"  # React moves the children only
    replace(placeholder, segment)


def _awaits_more(element: Element) -> bool:
    return bool(outermost(element, "template", "img"))
