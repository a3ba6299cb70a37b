"""Finds the whole of a footnote from where its marker points, and leaves only its words."""

import re

from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    classes_of,
    drop,
    has_text,
    holds,
    is_blank,
    make,
    nearest,
    rewrite,
    set_text_before,
    short_text,
    text_before,
    wrap_contents,
)

_BACKLINK = re.compile(r"(?i)back-?_?(?:ref|link)|footnote-(?:back|return)|reversefootnote|to-top")
_ARROW = re.compile(r"[\s↩↑⤴⏎↵^\ufe0e\ufe0f]+\d*")
_OWN_NUMBER = re.compile(r"\s*(?:[\[(]?(\w{1,4})[\]).:]+(?!\d)|([*†‡]+)|\[\s*\]|[.:^](?=\s))")
LONGEST_MARKER = 12
_LONGEST_BACKLINKS = 600  # a note cited many times has a letter for each
_LONGEST_NOTE = 10_000


def note_at(target: Element, link: Element, survey: Survey) -> Element | None:
    """The element that holds the whole note, given what its marker points to."""
    if survey.order.get(target, 0) < survey.order.get(link, 0):
        return None  # this is the way back from a note
    note = target
    while note.tag not in BLOCK_TAGS and not _is_whole_note(note):
        parent = note.getparent()
        if parent is None or not _begins(note):
            return _line_from(note) if parent is not None else None
        note = parent
    if note.tag == "tr" and len(note) == 2:
        note = note[0]
    label = None
    if note.tag in ("dt", "td", "th") and short_text(note, LONGEST_MARKER) is not None:
        label, note = note, next(note.itersiblings(), note)
    parent = note.getparent()
    if note.tag == "p" and parent is not None and _begins(note) and _wraps_one_note(parent):
        note = parent
    if note is not target and _holds_other_notes(note, target):
        return _line_from(target)
    is_section = note.tag in (*HEADING_TAGS, "body", "figure") or holds(note, *HEADING_TAGS)
    if is_section or note in link.iterancestors() or not short_text(note, _LONGEST_NOTE):
        return None
    if note.tag in ("table", "tr", "td", "dd", "ul", "ol", "blockquote", "pre", "dt", "th"):
        return _as_plain_block(note, label)
    return note


def _is_whole_note(element: Element) -> bool:
    return short_text(element, 2 * LONGEST_MARKER) is None


def _begins(element: Element) -> bool:
    previous = element.getprevious()
    is_first = previous is None or (previous.getprevious() is None and not has_text(previous))
    return is_first and not text_before(element).strip(" \n\t\xa0[(")


def _wraps_one_note(box: Element) -> bool:
    is_numbered = re.fullmatch(r"(?:ftn|edn|sdfootnote|sdendnote)\d+", box.get("id", ""))
    return bool(is_numbered) or box.tag == "li"


def _holds_other_notes(note: Element, target: Element) -> bool:
    stem = (target.get("id") or target.get("name") or "").rstrip("0123456789")
    return any(
        other is not target
        and (other.get("id") or other.get("name") or "?").rstrip("0123456789") == stem
        for other in note.iter(str(target.tag))
    )


def _line_from(start: Element) -> Element | None:
    """Notes may share one paragraph, with only line breaks between them."""
    previous = start.getprevious()
    if not _begins(start) and (previous is None or previous.tag != "br"):
        return None
    members = [start]
    for sibling in start.itersiblings():
        if sibling.tag == "br" or sibling.tag in BLOCK_TAGS:
            break
        members.append(sibling)
    note = make("div")
    if text_before(start).strip() == "[" and (start.tail or "").startswith("]"):
        set_text_before(start, "")
        start.tail = (start.tail or "")[1:]
    start.addprevious(note)
    note.extend(members)
    return note if has_text(note) else None


def _as_plain_block(note: Element, label: Element | None) -> Element | None:
    if note.tag == "table" and "docutils" in classes_of(note):
        for part in note.iter("table", "tbody", "tr", "td"):
            part.tag = "div"
        return note
    if note.tag in ("dd", "td"):
        if label is not None and label is not note:
            rewrite(label, str(label.tag))
        return wrap_contents(note, "div")
    return None


def _names_of(link: Element) -> set[str]:
    boxes = (link, *nearest(link, 2))
    return {f"#{name}" for box in boxes for name in (box.get("id"), box.get("name")) if name}


def tidy_note(note: Element, mark: str, link: Element) -> None:
    """Take out the note's own number and its ways back to the text."""
    marker_names = _names_of(link)
    for element in list(note.iterdescendants()):
        href = element.get("href", "")
        is_back = _BACKLINK.search(" ".join([*element.keys(), element.get("class", "")])) or (
            "#" in href
            and (
                href[href.index("#") :] in marker_names
                or element.get("role") == "doc-backlink"
                or _ARROW.fullmatch(short_text(element, LONGEST_MARKER) or "")
            )
        )
        if is_back and short_text(element, _LONGEST_BACKLINKS) is not None:
            drop(element)
    for element in note.iter():
        text = short_text(element, LONGEST_MARKER) if element is not note else None
        if text and text.strip("[]().: ").lower() in (mark, "") and element.tag != "p":
            drop(element)
            break
        if not is_blank(element.text):
            match = _OWN_NUMBER.match(element.text or "")
            if match and (match[1] or match[2] or mark).lower() == mark:
                element.text = (element.text or "")[match.end() :]
            break
        if len(element) == 0 and not is_blank(element.tail):
            break
