"""Pairs each footnote's marker with its note: `<sup data-footnote>` and `<div data-note>`."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from urllib.parse import unquote

from lxml import etree

from clipdown.normalize.notes import LONGEST_MARKER, note_at, tidy_note
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    classes_of,
    drop,
    enclosing,
    has_text,
    holds,
    make,
    nearest,
    rewrite,
    set_text_before,
    short_text,
    text_before,
    wrap_contents,
)

_NOTES = etree.XPath("descendant::*/@data-note/..")
_SPARES = "spare-notes"
_MARKER = re.compile(
    r"[\[(]?\s*((?:[a-z]{1,5} ?)?\d{1,4}(?::\d+)?|[a-z]{1,2}|[ivx]{3,5}|[*†‡§¶]{1,3})\s*[\])]?\.?"
)
_NAMED_MARKER = re.compile(r"\[?([\w*†‡]+)\]?", re.ASCII)
_MARKER_ROLES = ("doc-noteref", "doc-biblioref")
_NOTE_WORD = re.compile(
    r"(?i)(?<![a-z])(?:fn|_?ftn|_?edn|note|cite|ref|bib|sdfoot)|footnote|endnote"
)
_INLINE_NOTE_CLASSES = ("sidenote", "marginnote", "ltx_note", "inline-footnote")
_INLINE_MARK = re.compile(r"ltx_note_(?:mark|type)|ltx_tag|sidenote-number")


def pair_footnotes(survey: Survey, page_url: str | None) -> dict[str, Element]:
    """Mark the markers and the notes, and return the notes by label."""
    labels = _Labels()
    seen: dict[Element, str] = {}
    for link, fragment, mark in list(_markers(survey.body, page_url)):
        target = _target(fragment, survey)
        if target is None or link.getparent() is None:
            continue
        if target not in seen:
            note = note_at(target, link, survey)
            if note is None or note.get("data-note"):
                continue
            seen[target] = labels.add(mark, note)
            tidy_note(note, mark, link)
        _become_marker(_whole_marker(link), seen[target])
    for element in survey.classed(_INLINE_NOTE_CLASSES):
        _lift_inline_note(element, labels)
    return labels.notes


def keep_spares(body: Element, notes: dict[str, Element]) -> None:
    """Put copies of the notes beside the body, where selection does not cut."""
    if notes:
        body.addnext(make(_SPARES, children=map(deepcopy, notes.values())))


def settle_footnotes(content: Element) -> None:
    """After selection: bring back the notes that are cited, and make plain text of the others."""
    notes = {n.get("data-note", ""): n for spares in content.itersiblings(_SPARES) for n in spares}
    if not notes:
        return
    present = {note.get("data-note", ""): note for note in _NOTES(content)}
    cited = dict.fromkeys(_cited_in(content))
    waiting = list(cited)
    for label in waiting:
        if label not in present and label in notes:
            present[label] = note = deepcopy(notes[label])
            note.tail = None
            content.append(note)
            more = [other for other in _cited_in(note) if other not in cited]
            cited.update(dict.fromkeys(more))
            waiting += more
    for label, note in present.items():
        if label not in cited:
            del note.attrib["data-note"]  # a renderer leaves out a note that nothing cites
        else:
            _lift_out(note, label)
            if enclosing(note, "td", "th", "a", *HEADING_TAGS) is not None:
                drop(note)  # these hold one line, and no definition
                content.append(note)
    for marker in content.iter("sup"):
        if (label := marker.get("data-footnote", "")) and (
            label not in present or present[label].get("data-note") is None
        ):
            del marker.attrib["data-footnote"]


def _lift_out(note: Element, label: str) -> None:
    following = note.getnext()
    if note.tag == "li" and label.isdecimal() and following is not None:
        following.set("value", following.get("value") or str(int(label) + 1))
    note.tag = "div"
    for opening in (note, *nearest(note, 2)):  # the rule above the notes is the renderer's to draw
        if (rule := opening.getprevious()) is not None:
            if rule.tag == "hr":
                drop(rule)
            break


def _cited_in(element: Element) -> Iterator[str]:
    return (label for marker in element.iter("sup") if (label := marker.get("data-footnote")))


class _Labels:
    """Keeps the page's own numbers where they are usable and unique."""

    def __init__(self) -> None:
        self.notes: dict[str, Element] = {}
        self._spare = count(1)

    def add(self, mark: str, note: Element) -> str:
        label = mark.replace(" ", "-") if mark[:1].isalnum() else ""
        while not label or label in self.notes:
            label = f"{'n' if mark else ''}{next(self._spare)}"
        self.notes[label] = note
        note.set("data-note", label)
        return label


def _markers(body: Element, page_url: str | None) -> Iterator[tuple[Element, str, str]]:
    """The links within the page that look like a marker, with their fragment and their mark."""
    page = (page_url or "").partition("#")[0]
    for link in body.iter("a"):
        href = link.get("href")
        if not href or "#" not in href:
            continue
        address, _, fragment = href.partition("#")
        if not fragment or not page.endswith(address.lstrip(".")):
            continue
        pattern = _NAMED_MARKER if link.get("role") in _MARKER_ROLES else _MARKER
        match = pattern.fullmatch((short_text(link, LONGEST_MARKER) or "").lower())
        if not match or enclosing(link, "pre", "nav") is not None:
            continue
        is_raised = holds(link, "sup") or any(box.tag == "sup" for box in nearest(link, 2))
        is_named = _NOTE_WORD.search(" ".join([*link.keys(), *link.values()]).replace("href", ""))
        if (
            is_raised
            or (is_named and (pattern is _NAMED_MARKER or not match[1].isalpha()))
            or _is_bracketed(link, match[0])
        ):
            yield link, fragment, match[1].partition(":")[0]


def _is_bracketed(link: Element, text: str) -> bool:
    return text.startswith("[") or (text_before(link)[-1:] == "[" and (link.tail or "")[:1] == "]")


def _target(fragment: str, survey: Survey) -> Element | None:
    for name in (fragment, unquote(fragment), f"user-content-{fragment}"):
        if (target := survey.by_id.get(name)) is not None:
            return target
    return None


def _whole_marker(link: Element) -> Element:
    """The link with its `sup` and its brackets."""
    marker, text = link, short_text(link, LONGEST_MARKER) or ""
    for box in nearest(link, 2):
        whole = short_text(box, LONGEST_MARKER) or ""
        if box.tag not in ("sup", "span") or whole.strip("[]() ") != text.strip("[]() "):
            break
        marker = box
    parent = marker.getparent()
    if parent is not None and parent.tag == "sup":  # one of several, as in ¹˒²
        parent.tag = "span"
    before = text_before(marker)
    if before.endswith("[") and (marker.tail or "").startswith("]"):
        set_text_before(marker, before[:-1])
        marker.tail = (marker.tail or "")[1:]
    return marker


def _become_marker(element: Element, label: str) -> None:
    element.attrib.clear()
    rewrite(element, "sup", label)
    element.set("data-footnote", label)


def _lift_inline_note(element: Element, labels: _Labels) -> None:
    """A margin note stands inside its sentence. It becomes a marker, with the note after it."""
    if element.tag in BLOCK_TAGS or not has_text(element) or element.getparent() is None:
        return
    for part in list(element.iterdescendants()):
        if _INLINE_MARK.search(part.get("class", "")):
            drop(part)
    for toggle in [*zip(range(2), element.itersiblings(preceding=True), strict=False)]:
        if "margin-toggle" in classes_of(toggle[1]):
            drop(toggle[1])
    note = wrap_contents(element, "div")
    element.remove(note)
    _become_marker(element, labels.add("", note))
