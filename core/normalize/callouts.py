"""Notes, tips and warnings become `<blockquote data-alert="NOTE">`, written as GFM alerts."""

import re
from functools import lru_cache
from itertools import islice

from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    drop,
    enclosing,
    has_text,
    holds,
    is_blank,
    make,
    names,
    rewrite,
    short_text,
)

_KINDS = {
    word: kind
    for kind, words in {
        "NOTE": "note info information notice seealso abstract todo remark question example",
        "TIP": "tip hint success check",
        "IMPORTANT": "important attention",
        "WARNING": "warning warn deprecated",
        "CAUTION": "caution danger error failure bug",
    }.items()
    for word in words.split()
}
# Callouts by name, whatever their kind.
_FAMILIES = names(
    """admonition admonitionblock markdown-alert theme-admonition starlight-aside notecard callout
    nextra-callout kg-callout-card confluence-information-macro notion-callout notion-callout-block
    doc-alert ghd-alert bd-callout"""
)
# Callouts only together with a kind, as in `alert alert-info`.
_HOLDERS = names("alert custom-block hint notice notices box aside message panel section block")
_BARE_KINDS = names("note tip warning caution important danger")
_IN_MODULE = re.compile(rf"(?:callout|admonition)[_-]+({'|'.join(_KINDS)})(?:$|\s|__)")
_TITLE = re.compile(r"(?i)title|heading|header|label|(?:^|\s)icon(?:$|\s)")
_TAGS = names("div aside section p blockquote figure details dl table")
_KIND_ATTRIBUTES = ("data-callout", "data-callout-type", "data-type", "data-variant", "type")
_LONGEST_TITLE = 100
_LAST_PUNCTUATION = 0x206F  # emoji and dingbats come later
_LONGEST_GUESS = 3000


def convert_callouts(survey: Survey) -> None:
    named = survey.classed(_FAMILIES | _HOLDERS | _BARE_KINDS)
    for element in dict.fromkeys([*named, *survey.class_contains("callout", "admonition")]):
        found = _classify(element.get("class", "").lower()) if element.tag in _TAGS else None
        is_taken = element.get("data-note") or element.get("data-alert")
        if found is None or is_taken or not has_text(element):
            continue
        kind, is_certain = found
        for attribute in _KIND_ATTRIBUTES:
            kind = _KINDS.get(element.get(attribute, "").lower(), kind)
        is_certain &= kind is not None or "callout" not in element.get("class", "")
        if is_certain or _reads_like_callout(element):
            _convert(element, kind)
    for element in survey.with_role("note", "doc-tip", "doc-notice"):
        is_free = element.tag in ("div", "aside", "section") and not element.get("data-note")
        is_other = re.search("hatnote|footnote", element.get("class", ""))
        if is_free and not is_other and has_text(element) and _reads_like_callout(element):
            _convert(element, "TIP" if element.get("role") == "doc-tip" else None)


@lru_cache(maxsize=512)
def _classify(class_list: str) -> tuple[str | None, bool] | None:
    """The kind that the classes name and whether they surely name a callout, or None."""
    classes = class_list.split()
    is_family = not _FAMILIES.isdisjoint(classes)
    holders = tuple(_HOLDERS.intersection(classes))
    for name in classes:
        word = re.split(r"[-_]", name)[-1]
        if word not in _KINDS or (word == "hint" and name == word and len(classes) > 1):
            continue
        if is_family and not name.startswith("alert"):
            return _KINDS[word], True
        if name in _BARE_KINDS or (
            holders and (name == word or name.startswith((*holders, "is-")))
        ):
            return _KINDS[word], False
    if not is_family and (match := _IN_MODULE.search(class_list)):
        return _KINDS[match[1]], False
    return (None, True) if is_family else None


def _reads_like_callout(element: Element) -> bool:
    return (
        element.tag != "table"
        and short_text(element, _LONGEST_GUESS) is not None
        and not holds(element, "h1", "h2", "form", "article", "input")
        and enclosing(element, "a", "td", "blockquote") is None
    )


def _convert(element: Element, kind: str | None) -> None:
    if element.tag == "table" or "admonitionblock" in element.get("class", ""):
        for part in list(islice(element.iter("table", "tbody", "tr", "td"), 5)):
            part.tag = "div"
    title = _title_of(element)
    if title is not None:
        text = short_text(title, _LONGEST_TITLE) or ""
        word = text.lower().strip(":.! ")
        kind = _KINDS[word] if word.upper() in _KINDS.values() else kind or _KINDS.get(word)
        if word == (kind or "NOTE").lower() or not any(map(str.isalnum, word)):
            drop(title)
        elif title.tag in BLOCK_TAGS and not holds(title, "a", "code", "math"):
            rewrite(title, "p")
            title.append(make("strong", text))
    element.tag = "blockquote"
    element.set("data-alert", kind or "NOTE")


def _title_of(callout: Element) -> Element | None:
    """The element that the callout's text begins with, if it is a title."""
    for element in islice(callout.iter(), 12):
        if element is not callout and (text := short_text(element, _LONGEST_TITLE)):
            is_label = text.lower().strip(":.! ") in _KINDS
            is_decoration = (
                len(text) < 3 and ord(text[0]) > _LAST_PUNCTUATION and not text[0].isalnum()
            )
            is_title = element.tag in ("summary", "dt", *HEADING_TAGS) or _TITLE.search(
                element.get("class", "")
            )
            if is_decoration or is_title or (is_label and _ends_label(element, text)):
                return element if short_text(callout, _LONGEST_TITLE) != text else None
        if not is_blank(element.text):
            break
    return None


def _ends_label(element: Element, text: str) -> bool:
    """`**Note:** text` begins with a label, but `**Note** that` does not."""
    return element.tag in BLOCK_TAGS or text.endswith(":") or is_blank(element.tail)
