"""A page's own headline, without the name of its site."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from clipdown.metadata.site import SEPARATOR, SiteNames, squeezed, words_of
from clipdown.metadata.statements import Statements
from clipdown.metadata.visible import is_hidden, visible_text
from clipdown.tree import Element

MAX_HEADINGS = 12  # of each level that are compared with the stated titles
MAX_LENGTH = 300
SAME_WORDS = 0.5  # the share of words at which a heading and a stated title are one title
SOME_WORDS = 0.2  # enough to choose among several first-level headings

_BRAND = re.compile(r"logo|(?:site|blog)[-_]?(?:title|name)|brand(?!s)", re.IGNORECASE)
_HOME = re.compile(r"https?://[^/]+/?|/")
_ASIDE = frozenset(("nav", "aside", "footer", "dialog", "template"))


class Headline(NamedTuple):
    text: str
    element: Element | None  # the heading that shows it


def read_headline(root: Element, stated: Statements, site: SiteNames) -> Headline | None:
    """The heading that the stated titles agree with; else the only heading; else a stated title."""
    titles = list(dict.fromkeys(islice(_stated_titles(stated), MAX_HEADINGS)))
    bare = [site.removed_from(title) for title in titles]
    forms = {*bare, *(SEPARATOR.split(title, 1)[0] for title in bare)}
    wordings = [set(words_of(form)) for form in forms if not site.is_just(form)]

    firsts = list(_headings(root, "h1"))
    own = [first for first in firsts if not (site.is_just(first.text) or _is_brand(first.element))]
    likeness = {heading: _likeness(heading.text, wordings) for heading in own}
    best = max(own, key=likeness.__getitem__, default=None)
    if best and likeness[best] >= SAME_WORDS:
        return _trimmed(best, bare, site)

    suffix = SEPARATOR.split(stated.title)[2:][-1:]
    exact = {squeezed(form) for form in forms if not (site.is_just(form) or form in suffix)}
    for heading in chain(firsts, _headings(root, "h2"), _headings(root, "h3")):
        if squeezed(heading.text) in exact:
            return heading
    is_alone = len({heading.text for heading in own}) == 1
    if best and (is_alone or not wordings or likeness[best] > SOME_WORDS):
        return _trimmed(best, bare, site)
    if title := next((title for title in bare if not site.is_just(title)), None):
        return Headline(site.guessed_off(title, titles), None)
    return firsts[0] if firsts else Headline(bare[0], None) if bare else None


def _stated_titles(stated: Statements) -> Iterator[str]:
    yield from stated.meta("citation_title", "og:title")
    yield from stated.values(stated.work, "headline")
    yield from filter(None, [stated.title])
    yield from stated.meta("twitter:title", "dc.title", "dcterms.title")
    yield from stated.values(stated.work + stated.product, "name")


def _headings(root: Element, tag: str) -> Iterator[Headline]:
    for element in islice(root.iter(tag), MAX_HEADINGS):
        text = visible_text(element)
        if 0 < len(text) <= MAX_LENGTH:
            yield Headline(text, element)


def _trimmed(heading: Headline, titles: list[str], site: SiteNames) -> Headline:
    """Without a kicker, a label or a count that the heading holds in an element of its own."""
    assert heading.element is not None
    if len(heading.element) and squeezed(heading.text) not in map(squeezed, titles):
        for piece in islice(heading.element.itertext(), MAX_HEADINGS):
            text = " ".join(piece.split())
            if text in titles and len(text) * 2 > len(heading.text):
                return heading._replace(text=text)
    return heading._replace(text=site.removed_from_heading(heading.text))


def _is_brand(heading: Element | None) -> bool:
    """Whether a heading is the site's logo, or stands outside the content."""
    assert heading is not None
    for depth, node in enumerate((heading, *heading.iterancestors())):
        if node.tag == "body":
            break
        if node.tag in _ASIDE or (depth < 3 and is_hidden(node)):
            return True
        if depth < 2 and _BRAND.search(f"{node.get('class')} {node.get('id')}"):
            return True
    link = heading.find("a") if len(heading) else next(heading.iterancestors("a"), None)
    return link is not None and bool(_HOME.fullmatch(link.get("href", "")))


def _likeness(text: str, wordings: list[set[str]]) -> float:
    words = set(words_of(text))
    shares = (2 * len(words & other) / (len(words) + len(other) or 1) for other in wordings)
    return max(shares, default=0)
