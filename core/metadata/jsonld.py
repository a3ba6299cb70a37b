"""The things that a page describes in JSON-LD."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from clipdown.tree import Element

Thing = dict[str, Any]

_WRAPPING = re.compile(r"^[^\[{]*")  # a comment's or a CDATA section's opening
_DECODER = json.JSONDecoder(strict=False)  # pages put raw line breaks in their strings


def read_things(root: Element) -> list[Thing]:
    """The top-level objects, with those under `@graph` and `mainEntity`, in the page's order."""
    return things_in(root.iter("script"))


def things_in(scripts: Iterable[Element]) -> list[Thing]:
    things: list[Thing] = []
    for script in scripts:
        if "ld+json" in script.get("type", "").lower() and (text := script.text):
            try:
                things += _flattened(_DECODER.raw_decode(_WRAPPING.sub("", text, 1))[0])
            except (ValueError, RecursionError):
                continue  # broken JSON-LD is common, and the page is still good
    return things


def _flattened(value: Any) -> Iterator[Thing]:
    for item in as_list(value):
        if isinstance(item, list):
            yield from _flattened(item)
        elif isinstance(item, dict):
            yield item
            for holder in ("@graph", "mainEntity"):
                if holder in item:
                    yield from _flattened(item[holder])


def types_of(thing: Thing) -> list[str]:
    """Bare names, such as `NewsArticle`."""
    names = as_list(thing.get("@type"))
    return [name.rpartition("/")[2].rpartition(":")[2] for name in names if isinstance(name, str)]


def as_list(value: Any) -> list[Any]:
    """Any property may hold one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]
