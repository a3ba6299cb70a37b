"""One walk over the page, so that each construct can find its elements without another."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from clipdown.tree import Element, names

# These mark the canonical forms. The writer trusts them, so a page must not set them.
_RESERVED = names("data-alert data-footnote data-label data-note")
_WATCHED = _RESERVED | names(
    """aria-controls aria-hidden data-bs-target data-latex data-math data-target data-tex hidden
    popover role style"""
)
_SEPARATOR = " \0 "


class Survey:
    """The body's elements by class and by attribute, in document order, as they first were.

    An element may since have been changed or dropped, and editing a dropped one does no harm.
    """

    def __init__(self, body: Element) -> None:
        self.body = body
        self._elements = list(body.iterdescendants())
        by_class: dict[str | None, list[int]] = defaultdict(list)
        self._by_attribute: dict[str, list[Element]] = defaultdict(list)
        for position, element in enumerate(self._elements):
            for name in element.keys():  # noqa: SIM118 - an element iterates over its children
                if name == "class":
                    by_class[element.get(b"class")].append(position)
                elif name in _WATCHED:
                    self._by_attribute[name].append(element)
        for name in _RESERVED:
            for element in self._by_attribute[name]:
                del element.attrib[name]
        self._positions = list(by_class.values())
        words = _SEPARATOR.join(map(str, by_class)).lower().split()
        self._class_lists = f" {' '.join(words)} "
        self.classes = set(words)
        self._class_names = " ".join(self.classes)

    def having(self, attribute: str) -> list[Element]:
        assert attribute in _WATCHED
        return self._by_attribute[attribute]

    def with_role(self, *roles: str) -> list[Element]:
        return [element for role in roles for element in self._by_role.get(role, ())]

    def classed(self, classes: Iterable[str]) -> list[Element]:
        """The elements with any of these lower-case classes."""
        return self._matching(f" {name} " for name in self.classes.intersection(classes))

    def class_contains(self, *parts: str) -> list[Element]:
        """The elements with any of these inside a class, as CSS modules need."""
        return self._matching(part for part in parts if part in self._class_names)

    @cached_property
    def by_id(self) -> dict[str, Element]:
        """What each fragment points to: an id, or an old-style anchor's name."""
        found = {name: a for a in self.body.iter("a") if (name := a.get("name"))}
        return found | {name: e for e in reversed(self._elements) if (name := e.get("id"))}

    @cached_property
    def order(self) -> dict[Element, int]:
        return {element: position for position, element in enumerate(self._elements)}

    @cached_property
    def _by_role(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for element in self.having("role"):
            found[element.get("role", "").strip().lower()].append(element)
        return found

    def _matching(self, needles: Iterable[str]) -> list[Element]:
        text = self._class_lists
        indexes = set()
        for needle in needles:
            index = counted = 0
            at = text.find(needle)
            while at >= 0:
                index += text.count("\0", counted, at)
                indexes.add(index)
                counted, at = at, text.find(needle, at + 1)
        positions = sorted(position for index in indexes for position in self._positions[index])
        return [self._elements[position] for position in positions]
