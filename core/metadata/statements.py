"""What a page states in its meta tags and its JSON-LD."""

import html
import re
from collections.abc import Iterator
from typing import Any

from clipdown.metadata.jsonld import Thing, as_list, read_things, types_of
from clipdown.tree import Element

MAX_LENGTH = 2000  # of any one value; it bounds the work on a page that pours its text into one

# Controls, and the marks that reorder or hide text. The joiners stay: Persian and emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_WORK = re.compile(
    r".*(?:Article|Posting)|Report|Recipe|HowTo|Review|Question|Course|Book|Blog|.*Episode"
)


def cleaned(text: str) -> str:
    """One line, with no control characters."""
    return " ".join(_INVISIBLE.sub("", text[:MAX_LENGTH]).split())


def _decoded(text: str) -> str:
    """Templates often escape a value once too often, and JSON-LD is not HTML at all."""
    return cleaned(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text[:MAX_LENGTH]))


class Statements:
    def __init__(self, root: Element) -> None:
        self._meta: dict[str, list[str]] = {}
        for meta in root.iter("meta"):
            if content := meta.get("content"):
                for attribute in ("name", "property", "http-equiv"):
                    if name := meta.get(attribute):
                        self._meta.setdefault(name.lower(), []).append(content)
        things = read_things(root)
        self._by_id = {thing["@id"]: thing for thing in things if _is_defined(thing)}
        typed = [(thing, types_of(thing)) for thing in things]
        self.works = [thing for thing, types in typed if any(map(_WORK.fullmatch, types))]
        self.pages = [thing for thing, types in typed if any(t.endswith("Page") for t in types)]
        self.products = [thing for thing, types in typed if "Product" in types]
        self.sites = [thing for thing, types in typed if "WebSite" in types]

    def meta(self, *names: str) -> Iterator[str]:
        """The values of the meta tags with these names, in the order of the names."""
        values = (_decoded(value) for name in names for value in self._meta.get(name, ()))
        return filter(None, values)

    def values(self, things: list[Thing], *properties: str) -> Iterator[str]:
        """The texts of these properties; of one that holds a thing, its name."""
        for thing in things:
            for name in properties:
                yield from filter(None, map(self._text, as_list(thing.get(name))))

    def _text(self, value: Any) -> str:
        if isinstance(value, dict):
            if "name" not in value and isinstance(value.get("@id"), str):
                value = self._by_id.get(value["@id"], value)
            value = next(iter(as_list(value.get("name") or value.get("@value"))), None)
        return _decoded(value) if isinstance(value, str) else ""


def _is_defined(thing: Thing) -> bool:
    return isinstance(thing.get("@id"), str) and "name" in thing
