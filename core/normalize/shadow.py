"""Content that waits in templates: declarative shadow DOM, and React's streamed boundaries."""

import re
from collections import defaultdict
from itertools import islice

from clipdown.tree import Element, drop, holds, is_blank, make, replace, short_text

_STREAM_PLACEHOLDER = re.compile(r"(.*)[BP]:([0-9a-f]+)")
_STREAM_SEGMENT = re.compile(r"[\w-]*S:[0-9a-f]+")
_FALLBACK = re.compile(r"(?i)^$|^loading|…$|\.\.\.$")
_LONGEST_FALLBACK = 40


def flatten_templates(body: Element) -> None:
    placeholders = {}
    for template in list(body.iter("template")):
        if template.get("shadowrootmode") or template.get("shadowroot"):
            _attach_shadow_root(template)
        elif match := _STREAM_PLACEHOLDER.fullmatch(template.get("id", "")):
            placeholders[f"{match[1]}S:{match[2]}"] = template
    # React appends each late part to the body, in a hidden wrapper that suits its tags.
    for wrapper in [child for child in body if child.get("hidden") is not None]:
        for segment in list(islice(wrapper.iter(), 3)):
            if _STREAM_SEGMENT.fullmatch(name := segment.get("id", "")):
                del wrapper.attrib["hidden"]
                if (placeholder := placeholders.get(name)) is not None:
                    _stream_in(segment, placeholder)
                break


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
        if text := (placeholder.tail or "").strip():
            if len(text) <= _LONGEST_FALLBACK and _FALLBACK.search(text):
                placeholder.tail = None
        elif fallback is not None and fallback.tag != "template" and not fallback.get("id"):
            words = short_text(fallback, _LONGEST_FALLBACK)
            is_fallback = words is not None and _FALLBACK.search(words)
            if is_fallback and not holds(fallback, "template", "img"):
                drop(fallback)
    if segment.tag == "div":
        segment.tag = "span"
        drop(segment)
        replace(placeholder, segment)
    else:  # rows or cells, which must be their table's own children
        for child in list(segment):
            placeholder.addprevious(child)
