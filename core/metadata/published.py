"""When a page was published."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from clipdown.metadata.byline import Byline
from clipdown.metadata.dates import MAY_HOLD_A_DATE, find_date, locate_date
from clipdown.metadata.statements import Statements, cleaned
from clipdown.metadata.visible import short_text
from clipdown.tree import Element

MAX_DATELINE = 120  # characters; a date in longer text is part of a sentence
LONGEST_LABEL = 20

_META = ("citation_publication_date", "citation_date", "article:published_time")
_PUBLISHED_META = re.compile(
    r"pub(?:lish(?:ed)?|lication)?[-_.]?(?:date|time|at)|(?:date|article)[-_.:]?pub|issued|created"
)
_VAGUE_META = (
    "dc.date",
    "dcterms.date",
    "date",
    "citation_online_date",
    "sailthru.date",
    "ms.date",
)
_CHANGE_META = ("article:modified_time", "og:updated_time", "datemodified")
_IN_URL = re.compile(r"[/_-]((?:19|20)\d\d([/-])\d\d?\2\d\d?)(?:[/_-]|$)")
_DATE_CLASS = re.compile(
    "(?<!vali)(?<!candi)date|time(?!line)|publish|posted|byline|datum|created|submitted|author"
)
_FAR_CLASS = re.compile("date|time|author")
_NOT_ITS_DATE = re.compile("event|start|end-?date|expir|deadline|deliver|join|regist|current|today")
_CHANGED = re.compile(r"updat|modif|edited|reviewed|aktualis|geändert|à jour|actualiz", re.I)
# What may stand beside a date in a dateline, as opposed to a sentence or a label of something else.
_LABEL = re.compile(
    r"^\W*(?:\S+ ){0,4}?(?:publi|posted|written|veröff|erstellt|stand\b|datum|发布|公開|投稿|опубл|"
    rf"{_CHANGED.pattern})",
    re.IGNORECASE,
)
_BEFORE = re.compile(
    r"^\W*$|[|·•/–—-] ?$|^\W*(?:\w+\.? ?){1,3}, $|^\W*(?:by|von|par|por|date|fecha|data)\b"
    r"|^\W*(?:on|am|vom|le)\b|^\w*(?:day|tag|di|woch)\b",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"[日일]?(?:\W*$|[ ,.]*(?:[^\w\s,.:]|\d|(?:by|at|von|um|par|por|in)\b))", re.IGNORECASE
)


class _Candidate(NamedTuple):
    text: str
    is_change: bool


def read_published(
    stated: Statements, byline: Byline, url: str | None, language: str | None
) -> str | None:
    """The day of publication; where a page gives only the day of its last change, that."""
    changes: list[str] = []
    for text, is_change in _candidates(stated, byline, url):
        if day := find_date(text, language):
            if not is_change:
                return day
            changes.append(day)
    return next(iter(changes), None)


def _candidates(stated: Statements, byline: Byline, url: str | None) -> Iterator[_Candidate]:
    for texts in (
        # The address has the author's own day, where the tags often have Greenwich's.
        (found[1] for found in _IN_URL.finditer((url or "").partition("?")[0])),
        stated.meta(*_META),
        stated.values(stated.work + stated.page, "datePublished", "dateCreated"),
        stated.meta(*stated.meta_names(_PUBLISHED_META), *_VAGUE_META),
    ):
        yield from (_Candidate(text, False) for text in texts)
    if stated.is_catalogue:
        return
    far = byline.far(("time", "span", "p", "div"), _FAR_CLASS)
    for element, names, is_in_head in chain(byline.near(), far):
        if element.tag == "time" or (names and _DATE_CLASS.search(names)):
            found = _marked(element, names)
        else:
            is_data = element.tag in ("td", "h2", "h3")  # a timetable's, or a changelog's
            found = [] if is_data else _dateline(element.text, needs_label=not is_in_head)
        found += _dateline(element.tail, needs_label=not is_in_head)
        if found and byline.owns(element, is_in_head=is_in_head):
            yield from found
    yield from (_Candidate(text, True) for text in stated.values(stated.work, "dateModified"))
    if stated.is_article:
        yield from (_Candidate(text, True) for text in stated.meta(*_CHANGE_META))


def _marked(element: Element, names: str) -> list[_Candidate]:
    """An element that says that it holds a date."""
    parent = element.getparent()
    assert parent is not None
    around = short_text(parent, MAX_DATELINE)
    if (around is None and parent.tag in ("p", "td", "li")) or _NOT_ITS_DATE.search(names):
        return []
    text = short_text(element, MAX_DATELINE)
    before = (around or "").partition(text or " ")[0]
    is_sentence = parent.tag == "p" and (around or "").endswith((".", "!", "。"))
    if is_sentence and not (_LABEL.search(before) or _BEFORE.search(before)):
        return []
    label = f"{names} {text} {before[-LONGEST_LABEL:]}"
    is_change = bool(_CHANGED.search(label)) and "publi" not in label.lower()
    texts = (element.get("datetime") or element.get("content"), text, element.get("title"))
    return [_Candidate(text[:MAX_DATELINE], is_change) for text in texts if text]


def _dateline(text: str | None, *, needs_label: bool) -> list[_Candidate]:
    """A date in bare text. Beside the headline it needs no word such as "Published"."""
    if not (text and MAY_HOLD_A_DATE.search(text)) or len(text := cleaned(text)) > MAX_DATELINE:
        return []
    if (span := locate_date(text)) is None or not _AFTER.match(text, span[1]):
        return []
    before = text[: span[0]]
    is_dateline = _LABEL.search(before) or (not needs_label and _BEFORE.search(before))
    return [_Candidate(text, bool(_CHANGED.search(before)))] if is_dateline else []
