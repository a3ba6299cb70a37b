"""When a page was published."""

import re
from collections.abc import Callable, Iterator

from clipdown.metadata.byline import Nearby
from clipdown.metadata.dates import find_date, valid_date
from clipdown.metadata.statements import Statements, cleaned
from clipdown.metadata.visible import visible_text

MAX_DATELINE = 100  # characters; a date in longer text is part of a sentence

_META = (
    "citation_publication_date", "citation_date", "article:published_time", "og:published_time",
    "og:article:published_time", "article:published", "datepublished", "publishdate",
    "publish-date", "publish_date", "published_time", "published-date", "publication_date",
    "pubdate", "parsely-pub-date", "sailthru.date", "dc.date.issued", "dcterms.issued",
    "dcterms.created", "dc.date.created", "dc.date", "dcterms.date", "date", "citation_online_date",
)  # fmt: skip
_IN_URL = re.compile(r"[/_-]((?:19|20)\d\d)([/-])(\d\d)\2(\d\d)(?![\d])")
_DATE_CLASS = re.compile("date|time|publish|posted|meta|byline|datum|created")
_CHANGED = re.compile("updated|modified|edited|aktualisiert|geändert|mis à jour|actualizado", re.I)


def read_published(
    stated: Statements, nearby: Callable[[], list[Nearby]], url: str | None, language: str | None
) -> str | None:
    dates = (find_date(text, language) for text in _candidates(stated, nearby, url))
    return next(filter(None, dates), None)


def _candidates(
    stated: Statements, nearby: Callable[[], list[Nearby]], url: str | None
) -> Iterator[str]:
    yield from stated.values(stated.works[:1], "datePublished", "dateCreated")
    yield from stated.meta(*_META)
    yield from stated.values(stated.pages, "datePublished", "dateCreated")
    if found := _IN_URL.search(url or ""):
        yield valid_date(int(found[1]), int(found[3]), int(found[4])) or ""
    for element, names in nearby():
        if element.tag == "time" or _DATE_CLASS.search(names):
            yield element.get("datetime") or element.get("content") or element.get("title") or ""
            if len(element) < 8 and len(text := visible_text(element)) <= MAX_DATELINE:
                yield text
        for own in (element.text, element.tail):
            if own and 8 <= len(text := own.strip()) <= MAX_DATELINE:
                yield cleaned(text)
    yield from stated.values(stated.works[:1], "dateModified")
