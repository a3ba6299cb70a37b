"""The parts of a page where its own author and date are shown.

Looking only there is cheap, and keeps out the names and dates of comments and teasers.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from lxml import etree

from clipdown.tree import Element, enclosing, short_text

HEAD_ELEMENTS = 30  # after the headline, where bare text may be a byline
ELEMENTS_AFTER = 60
ELEMENTS_BEFORE = 20
FOOT_ELEMENTS = 30
MAX_SEARCHED = 700  # elements, further from the headline
MAX_FAR = 8  # of those, that say what they hold
TEASER_DEPTH = 4  # levels between a teaser and its date
TEASER_ELEMENTS = 25  # among which its heading is
ROWS = 3
ROW_LENGTH = 400  # characters; a longer row is a forum's post
PARAGRAPH = 100  # characters
STANDFIRSTS = 2  # paragraphs that may come before a byline

PROFILE = re.compile(r"/(?:authors?|autor(?:en)?|auteur|users?|members?|profile|u)[/?.][^/]")

_SKIPPED = frozenset(
    ("script", "style", "svg", "nav", "select", "template", "blockquote", "figure", "pre")
)
_WITH_PROPERTY = etree.XPath("descendant::*[@itemprop = $name][1]")
_HEADINGS = ("h2", "h3", "h4")
_REPLIES = re.compile(r"(?<!has-)(?<!with-)(?<!no-)comment(?!s-(?:open|closed|page))|reviews")
_ELSEWHERE = re.compile(
    rf"{_REPLIES.pattern}|related|teaser|recommend|popular|testimonial|latest|recent"
    r"|(?:^| )(?:sidebar|side|widget|card)(?: |$)"
)


class Nearby(NamedTuple):
    element: Element
    names: str  # its class and its microdata property, in lower case
    is_in_head: bool  # so near the headline that bare text may be a byline


class Byline:
    """The elements that may be part of it, likeliest first. Each is found when it is asked for."""

    def __init__(self, root: Element, headline: Element | None) -> None:
        self._headline = headline
        self._above = [] if headline is None else list(headline.iterancestors())
        self._scope = next((node for node in self._above if node.tag == "main"), root)
        self._is_index = False
        self._seen: list[Nearby] = []
        self._unseen = self._search()

    def near(self) -> Iterator[Nearby]:
        """Around the headline, and at the end of its article."""
        yield from self._seen
        for nearby in self._unseen:
            self._seen.append(nearby)
            yield nearby

    def far(self, tags: tuple[str, ...], words: re.Pattern[str]) -> Iterator[Nearby]:
        """After `near`: the elements whose class has one of the words, and any `time`."""
        if self._is_index:
            return
        elements = islice(self._scope.iter(*tags), MAX_SEARCHED)
        marked = (
            node for node in elements if words.search(node.get("class", "")) or node.tag == "time"
        )
        for element in islice(marked, MAX_FAR):
            yield Nearby(element, names_of(element), False)

    def first_with(self, property_name: str) -> Element | None:
        """The first element with a microdata property, if the headline is part of an item."""
        if all(node.get("itemscope") is None for node in self._above):
            return None
        found = _WITH_PROPERTY(self._scope, name=property_name)
        return found[0] if found and self.owns(found[0]) else None

    def owns(self, element: Element, *, is_in_head: bool = False) -> bool:
        """Whether an element is in the page's own content, and not in a comment or a teaser."""
        for depth, node in enumerate((element, *element.iterancestors())):
            if node in self._above or node.tag == "body":
                break
            if node.tag == "nav" or (depth <= TEASER_DEPTH and _is_teaser(node)):
                return False
            # A headline's own block may well be called a teaser or a card.
            if _is_elsewhere(node, _REPLIES if is_in_head else _ELSEWHERE):
                return False
        return True

    def _search(self) -> Iterator[Nearby]:
        if self._headline is None:
            return
        after, paragraphs, self._is_index = _after(self._headline, self._above)
        for count, element in enumerate(after):
            yield Nearby(element, names_of(element), count < HEAD_ELEMENTS)
        for element in islice(_before(self._headline), ELEMENTS_BEFORE):
            yield Nearby(element, names_of(element), True)
        if after and not self._is_index:
            last = (paragraphs or after)[-1]
            article = next(node for node in last.iterancestors() if node in self._above)
            for element in _foot(article):
                yield Nearby(element, names_of(element), False)


def names_of(element: Element) -> str:
    names = element.get("class", "")
    if property_name := element.get("itemprop"):
        names = f"{names} {property_name}"
    return names.lower()


def _after(headline: Element, above: list[Element]) -> tuple[list[Element], list[Element], bool]:
    """What follows the headline, the paragraphs in that, and whether teasers came first."""
    siblings = chain.from_iterable(node.itersiblings() for node in (headline, *above))
    elements: list[Element] = []
    paragraphs: list[Element] = []
    for element in islice(_within(siblings), ELEMENTS_AFTER):
        tag = element.tag
        if tag in _HEADINGS and _leads_away(element):
            # The teaser's own date may stand above its heading.
            teaser = [*islice(element.iterancestors(), 2), *element.iterancestors("article", "li")]
            end = next((i for i, node in enumerate(elements) if node in teaser), len(elements))
            kept = [node for node in paragraphs if node in elements[:end]]
            return elements[:end], kept, len(kept) < STANDFIRSTS
        elements.append(element)
        if tag == "p" and len(element.text or "") > PARAGRAPH:
            paragraphs.append(element)
            if len(paragraphs) > STANDFIRSTS + 1:
                break
    return elements, paragraphs, False


def _before(headline: Element) -> Iterator[Element]:
    for node in (headline, *headline.iterancestors()):
        if node.tag in ("body", "main", "article"):
            return
        for sibling in node.itersiblings(preceding=True):
            inside = list(islice(_within(iter((sibling,))), ELEMENTS_BEFORE + 1))
            if len(inside) > ELEMENTS_BEFORE:
                return
            yield from inside


def _foot(article: Element) -> Iterator[Element]:
    """The last elements of an article, last first."""
    stack = [article.iterchildren(reversed=True)]
    for _ in range(FOOT_ELEMENTS):
        while (node := next(stack[-1], None)) is None:
            stack.pop()
            if not stack:
                return
        if node.tag not in _SKIPPED and not _is_elsewhere(node, _ELSEWHERE):
            yield node
            if node.tag not in ("ul", "ol", "table", "form"):
                stack.append(node.iterchildren(reversed=True))


def _within(elements: Iterator[Element]) -> Iterator[Element]:
    stack = [elements]
    while stack:
        for node in stack[-1]:
            if node.tag not in _SKIPPED:
                yield node
                if len(node):
                    stack.append(iter(node))
                    break
        else:
            stack.pop()


def _is_elsewhere(element: Element, names: re.Pattern[str]) -> bool:
    if element.tag in ("footer", "aside") and enclosing(element, "article", "main") is None:
        return "entry" not in element.get("class", "")
    return bool(names.search(f"{element.get('class', '')} {element.get('id', '')}".lower()))


def _is_teaser(element: Element) -> bool:
    """Whether an element is headed by a link to another page, or is a row in a list of links."""
    if not len(element):
        return False
    heading = next(
        (node for node in islice(element.iter(), TEASER_ELEMENTS) if node.tag in _HEADINGS), None
    )
    if heading is not None:
        return _leads_away(heading)
    rows = [element, *islice(element.itersiblings(str(element.tag)), ROWS - 1)]
    return (
        element.tag in ("li", "tr", "dd")
        and len(rows) == ROWS
        and len({tuple(child.tag for child in islice(row, TEASER_ELEMENTS)) for row in rows}) == 1
        and len(element) > 1
        and short_text(element, ROW_LENGTH) is not None
    )


def _leads_away(heading: Element) -> bool:
    """Whether a heading is a link to another page, and not a poster's name."""
    link = next(chain(heading.iter("a"), heading.iterancestors("a")), None)
    if link is None or (heading.text or "").strip():
        return False
    address = link.get("href", "#")
    is_person = PROFILE.search(address) or "auth" in names_of(heading) or "user" in names_of(link)
    return "#" not in address and not is_person
