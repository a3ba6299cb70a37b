"""Headings keep their words and lose their permalinks."""

import re

from clipdown.normalize.survey import Survey
from clipdown.tree import (
    HEADING_TAGS,
    Element,
    drop,
    holds,
    make,
    names,
    prepend,
    short_text,
)

_MARK_CLASSES = names(
    """headerlink hash-link header-anchor anchor anchor-link anchorjs-link heading-anchor permalink
    heading-permalink sl-anchor-link doc-anchor anchor-icon heading-link toc-anchor header-link"""
)
_EDIT_CLASSES = names("mw-editsection editsection")
_MARK = re.compile(r"[\s#¶§🔗⚓∞◆\u200b\ufe0f\ue000-\uf8ff]*")
_MARK_WORDS = re.compile(
    r"(?i)#?\s*(?:(?:permalink|permanent link|anchor|link|copy link|navigate to header)\W*"
    r"|(?:permalink (?:to|for)|direct link to|link to this|section titled) .*)"
)
_LONGEST_MARK = 200
_LONGEST_HEADING = 300


def drop_permalinks(survey: Survey) -> None:
    for link in survey.classed(_EDIT_CLASSES):
        drop(link)
    for link in survey.classed(_MARK_CLASSES):
        text = short_text(link, _LONGEST_MARK)
        is_mark = text is not None and _MARK.fullmatch(text) and not holds(link, "img")
        if is_mark and link.tag not in HEADING_TAGS:
            _drop_but_keep_anchor(link)
    for heading in survey.body.iter(*HEADING_TAGS):
        if len(heading):
            whole = short_text(heading, _LONGEST_MARK)
            for link in list(heading.iter("a", "button")):
                _clean_link(link, heading, whole)


def _clean_link(link: Element, heading: Element, whole: str | None) -> None:
    href = link.get("href", "")
    text = short_text(link, _LONGEST_MARK)
    if text is None or holds(link, "img", "math") or not (link.tag == "button" or "#" in href):
        return
    is_all = whole == text
    if _MARK.fullmatch(text) or (_MARK_WORDS.fullmatch(text) and not is_all):
        _drop_but_keep_anchor(link)
    elif href.startswith("#") and (is_all or href[1:] == heading.get("id")):
        link.tag = "span"
        for part in link.findall("*"):
            if short_text(part, 2) in ("#", "¶", "§", "🔗") and not part.tail:
                drop(part)


def _drop_but_keep_anchor(link: Element) -> None:
    """GitHub keeps a heading's id on its permalink, which comes after the heading."""
    name = link.get("id") or link.get("name")
    previous = link.getprevious()
    link.clear(keep_tail=True)
    link.tag = "span"
    if name:
        holder = link
        if previous is not None and previous.tag in HEADING_TAGS:
            previous.append(holder := make("span"))
        holder.set("id", name.removeprefix("user-content-"))


def release_swallowed_content(content: Element) -> None:
    """A heading that was never closed holds the blocks after it, which must stay blocks."""
    for heading in list(content.iter(*HEADING_TAGS)):
        blocks = ("p", "div", "ul", "ol", "table", "pre", "blockquote")
        if not holds(heading, *blocks):
            continue
        if short_text(heading, _LONGEST_HEADING) is None or holds(heading, "ul", "table", "pre"):
            opening = make(str(heading.tag), heading.text)
            for child in list(heading):
                if child.tag in blocks or holds(child, *blocks):
                    break
                opening.append(child)
            heading.tag, heading.text = "div", None
            prepend(heading, opening)
