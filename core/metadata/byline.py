"""The part of a page around its headline, where a byline stands.

Looking only here is cheap, and keeps out the names and dates of comments and teasers.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from clipdown.tree import Element

ELEMENTS_AFTER = 120
ELEMENTS_BEFORE = 25
TEXT_AFTER = 1500  # characters of running text, past which the byline is behind us

_SKIPPED = frozenset(
    ("script", "style", "svg", "nav", "select", "template", "blockquote", "figure", "pre")
)


class Nearby(NamedTuple):
    element: Element
    names: str  # its class, id, itemprop and rel, in lower case


def around(headline: Element) -> list[Nearby]:
    """The elements after a headline, then those before it; the nearest first."""
    after = []
    text = 0
    for element in islice(_following(headline), ELEMENTS_AFTER):
        after.append(element)
        if element.tag == "p":
            text += len((element.text or "").strip())
            if text > TEXT_AFTER:
                break
    elements = after + list(islice(_preceding(headline), ELEMENTS_BEFORE))
    return [Nearby(element, names_of(element)) for element in elements]


def names_of(element: Element) -> str:
    return " ".join(
        [
            value
            for name, value in element.items()
            if name in ("class", "id", "itemprop", "rel", "data-testid")
        ]
    ).lower()


def _following(element: Element) -> Iterator[Element]:
    for node in (element, *element.iterancestors()):
        for sibling in node.itersiblings():
            yield from _within(sibling)


def _preceding(element: Element) -> Iterator[Element]:
    for node in (element, *element.iterancestors()):
        if node.tag in ("body", "main", "article"):
            return
        for sibling in node.itersiblings(preceding=True):
            inside = list(islice(_within(sibling), ELEMENTS_BEFORE + 1))
            if len(inside) > ELEMENTS_BEFORE:
                return
            yield from inside


def _within(element: Element) -> Iterator[Element]:
    stack = [iter((element,))]
    while stack:
        for node in stack[-1]:
            if node.tag not in _SKIPPED:
                yield node
                if len(node):
                    stack.append(iter(node))
                    break
        else:
            stack.pop()
