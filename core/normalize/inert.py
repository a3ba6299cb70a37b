"""Removes the elements whose content is never shown as text: scripts, drawings, form fields."""

import re

from lxml import etree

from clipdown.normalize.images import use_noscript_pictures
from clipdown.tree import (
    Element,
    drop,
    enclosing,
    has_text,
    nearest,
    outermost,
    rewrite,
    short_text,
    text_of,
)

_NEVER_SHOWN = (
    *("script", "style", "template", "svg", "canvas", "title", "noembed", "noframes", "datalist"),
    *("link", "meta", "map", "colgroup"),
)
_TICK = re.compile(r"(?i)(?:^|[\s_-])(?:check|checkmark|tick)(?:$|[\s_-])")
_CROSS = re.compile(r"(?i)(?:^|[\s_-])(?:times|xmark|cross|close|x)(?:$|[\s_-])")
# Shorter text for readers without scripts only asks them to turn scripts on.
_SHORTEST_NOSCRIPT_CONTENT = 300


def strip_inert(body: Element) -> None:
    root = body.getparent()
    head = None if root is None else root.find("head")
    for script in list(body.iter("script")):
        if head is not None and "ld+json" in script.get("type", ""):
            drop(script)
            head.append(script)  # it describes the page, and selection may want it
    for table in outermost(body, "table"):
        _word_icons(table)
    etree.strip_elements(body, *_NEVER_SHOWN, with_tail=False)
    for field in list(body.iter("select", "textarea", "iframe")):
        is_sample = field.tag == "textarea" and field.get("readonly") is not None
        if is_sample and "\n" in (field.text or "").strip() and "cursor" not in field.get("id", ""):
            field.tag = "pre"
        else:
            rewrite(field, str(field.tag))
    for noscript in list(body.iter("noscript")):
        is_notice = short_text(noscript, _SHORTEST_NOSCRIPT_CONTENT) is not None
        if is_notice and not use_noscript_pictures(noscript):
            drop(noscript)


def _word_icons(table: Element) -> None:
    """In a comparison table, a drawn tick is all that a cell says."""
    for icon in list(table.iter("svg", "i", "input")):
        cell = next((box for box in nearest(icon, 3) if box.tag in ("td", "th")), None)
        if cell is None or short_text(cell, 40) != short_text(icon, 40) or icon.getparent() is None:
            continue
        if icon.tag == "i" and has_text(icon):
            continue
        if icon.tag == "input":
            if icon.get("type") == "checkbox" and enclosing(icon, "li") is None:
                rewrite(icon, "span", "☐" if icon.get("checked") is None else "☑")
            continue
        name = f"{icon.get('class', '')} {icon.get('data-icon', '')}"
        words = icon.get("aria-label") or icon.get("title") or icon.findtext("title")
        if words := words or ("✓" if _TICK.search(name) else "✗" if _CROSS.search(name) else ""):
            icon.attrib.clear()
            rewrite(icon, "span", words)


def settle_noscript(content: Element) -> None:
    """Text for readers without scripts stays only where it is most of the content."""
    alternatives = list(content.iter("noscript"))
    if alternatives and 2 * sum(len(text_of(e)) for e in alternatives) < len(text_of(content)):
        etree.strip_elements(content, "noscript", with_tail=False)
