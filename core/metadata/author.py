"""Who wrote a page."""

import re
from collections.abc import Callable, Iterable, Iterator

from clipdown.metadata.byline import Nearby, names_of
from clipdown.metadata.statements import Statements
from clipdown.metadata.visible import visible_text

MAX_NAME_WORDS = 6
MAX_NAMES = 20

_META = (
    "citation_author", "parsely-author", "author", "article:author", "dc.creator",
    "dcterms.creator", "sailthru.author", "byl",
)  # fmt: skip
_BY = r"(?:(?:written|posted|published|words|story|text|article|started|geschrieben|verfasst|veröffentlicht|écrit|publié|escrito) )?(?:by|von|par|por|door)\b:?|(?:authors?|autor(?:in|en|a|e)?|auteur|text|автор|作者|著者) ?[:：]"  # noqa: E501
_LEAD = re.compile(rf"(?:^|[|·•,–—-] ?|\d )(?:{_BY}) ?", re.IGNORECASE)
_END = re.compile(
    r" ?[|·•(/]| [-–—] | (?:on|am|le|in|at|updated|published|posted|last)\b|,? \w+\.? \d|,? \d",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|@.*\.|[{}<>]|^(?:admin|administrator|authors?|autor|unknown|null|none|by|user)$",
    re.I,
)
_AUTHOR_CLASS = re.compile("author|byline|autor|username|writer")
_NOT_AUTHOR_CLASS = re.compile("comment|bio|avatar|image|photo|date|label|description")
_PROFILE = re.compile(r"/(?:authors?|autor(?:en)?|auteur|users?|members?|profile|u)/[^/]")


def read_author(stated: Statements, nearby: Callable[[], list[Nearby]]) -> str | None:
    for texts in _candidates(stated, nearby):
        if names := _names(texts):
            return "; ".join(names)
    return None


def _candidates(stated: Statements, nearby: Callable[[], list[Nearby]]) -> Iterator[Iterable[str]]:
    yield stated.values(stated.works[:1], "author")
    for name in _META:
        yield stated.meta(name)
    yield stated.values(stated.pages[:1], "author")
    for element, names in nearby():
        is_profile = element.tag == "a" and _PROFILE.search(element.get("href", ""))
        if is_profile or (_AUTHOR_CLASS.search(names) and not _NOT_AUTHOR_CLASS.search(names)):
            inner = [e for e in element.iterdescendants() if e.tag == "a" or "name" in names_of(e)]
            for node in inner[:3]:
                yield [node.get("content") or visible_text(node)]
            yield [element.get("content") or visible_text(element)]
        elif (
            element.text
            and len(element.text) < 200
            and _LEAD.search(" ".join(element.text.split()))
        ):
            text = visible_text(element)
            if len(text) < 100:
                yield [text]


def _names(texts: Iterable[str]) -> list[str]:
    names = []
    for text in texts:
        if lead := _LEAD.search(text):
            text = text[lead.end() :]
        if "://" in text:
            continue
        text = _END.split(text, 1)[0].strip(" ,:-")
        if text and len(text.split()) <= MAX_NAME_WORDS and not _NOT_A_NAME.search(text):
            names.append(text)
    return list(dict.fromkeys(names))[:MAX_NAMES]
