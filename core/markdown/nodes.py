"""The nodes that markdownify is given: Beautiful Soup tags, built without a parser."""

from typing import Any

from bs4 import Tag

_NO_ATTRIBUTES: dict[str, Any] = {}


class Node(Tag):
    """A tag that carries only what the converter reads. Its text children are plain strings."""

    parent = previous_sibling = next_sibling = None
    attrs: Any
    contents: list[Any]

    def __init__(self, name: str, attributes: dict[str, Any] = _NO_ATTRIBUTES) -> None:
        # Tag's own constructor costs more than converting the node does.
        self.name = name
        self.attrs = attributes
        self.contents = []

    def find_parent(self, *arguments: Any, **filters: Any) -> None:
        """markdownify asks every node whether it is in a `pre`. Ours hold no nodes."""


def leaf(name: str, **attributes: Any) -> Node:
    return Node(name, attributes)
