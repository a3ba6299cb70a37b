"""A page's own headline, without the name of its site."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from clipdown.metadata.statements import Statements, cleaned
from clipdown.metadata.visible import is_hidden, visible_text
from clipdown.tree import Element

MAX_HEADINGS = 12  # of each level that are compared with the stated titles
MAX_LENGTH = 300
SAME_WORDS = 0.5  # the share of words by which a heading and a stated title are one title

_SEPARATOR = re.compile(
    r"(\s+(?:[-–—|·•»«›‹>/~→∙⋆・]|::|--|//|\|\|)\s+|\s*[|｜]\s*|(?<=[^\x00-\u2e7f])[-_]|\s:\s)"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_BRAND = re.compile(r"logo|site-?_?(?:title|name)|blog-?_?(?:title|name)|brand", re.IGNORECASE)
_ASIDE = frozenset(("nav", "aside", "footer", "dialog", "template"))


class _Heading(NamedTuple):
    text: str
    element: Element


Headline = tuple[str | None, Element | None]


def read_headline(root: Element, stated: Statements, site_names: list[str]) -> Headline:
    sites = {_squeezed(name) for name in site_names} - {""}
    titles = list(islice(_stated_titles(root, stated), MAX_HEADINGS))
    bare = [without_site(title, sites) for title in titles]
    wordings = [_words(title) for title in {*bare, *map(_first_segment, bare)}]

    firsts = list(_headings(root, "h1"))
    own = [h for h in firsts if _squeezed(h.text) not in sites and not _is_brand(h.element)]
    best = max(own, key=lambda heading: _likeness(heading.text, wordings), default=None)
    if best and _likeness(best.text, wordings) >= SAME_WORDS:
        return best
    exact = {_squeezed(title) for title in (*bare, *map(_first_segment, bare))} - sites
    for heading in (*firsts, *_headings(root, "h2"), *_headings(root, "h3")):
        if _squeezed(heading.text) in exact:
            return heading
    if best and (len({heading.text for heading in own}) == 1 or not bare):
        return best
    if best and _likeness(best.text, wordings) > 0.2:
        return best
    title = next((title for title in bare if _squeezed(title) not in sites), None)
    return (title or next(iter(bare), None) or (firsts[0].text if firsts else None), None)


def _stated_titles(root: Element, stated: Statements) -> Iterator[str]:
    yield from stated.meta("citation_title", "og:title")
    yield from stated.values(stated.works[:1], "headline")
    for title in root.iter("title"):
        if next(title.iterancestors("svg"), None) is None:
            yield from filter(None, [cleaned(title.text or "")])
            break
    yield from stated.meta("twitter:title", "dc.title", "dcterms.title")
    yield from stated.values(stated.works[:1] + stated.products[:1], "name")


def without_site(title: str, sites: set[str]) -> str:
    pieces = _SEPARATOR.split(title)  # segments, with the separators between them
    for index in range(2, len(pieces), 2):
        if _names_site("".join(pieces[index:]), sites) or _names_site(pieces[index], sites):
            pieces = pieces[: index - 1]
            break
    else:
        if len(pieces) > 2 and _names_site(pieces[0], sites):
            pieces = pieces[2:]
    text = "".join(pieces)
    return max(re.split(r"\s*[|｜]\s*", text)[:2], key=len) if "|" in text else text


def _names_site(segment: str, sites: set[str]) -> bool:
    text = _squeezed(segment)
    return any(
        text == site
        or (len(site) > 3 and site in text and len(text) < len(site) + 20)
        or (len(text) > 3 and text in site)
        for site in sites
    )


def _first_segment(title: str) -> str:
    return _SEPARATOR.split(title, 1)[0]


def _headings(root: Element, tag: str) -> Iterator[_Heading]:
    for element in islice(root.iter(tag), MAX_HEADINGS):
        text = visible_text(element)
        if 0 < len(text) <= MAX_LENGTH:
            yield _Heading(text, element)


def _is_brand(heading: Element) -> bool:
    for depth, node in enumerate((heading, *heading.iterancestors())):
        if node.tag in _ASIDE or (depth and node.tag != "body" and is_hidden(node)):
            return True
        if (
            depth < 2
            and node.tag != "body"
            and _BRAND.search(f"{node.get('class')} {node.get('id')}")
        ):
            return True
    link = heading.find("a")
    return link is not None and bool(re.fullmatch(r"(?:https?://[^/]+/?|/)", link.get("href", "")))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _squeezed(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def _likeness(text: str, wordings: Iterable[set[str]]) -> float:
    words = _words(text)
    return max(
        (2 * len(words & other) / (len(words) + len(other) or 1) for other in wordings), default=0
    )
