"""What a page states in its meta tags and its JSON-LD."""

import html
import re
from collections.abc import Iterator
from typing import Any

from clipdown.markdown.characters import clean_text
from clipdown.metadata.jsonld import Thing, as_list, things_in, types_of
from clipdown.tree import Element

MAX_LENGTH = 2000  # of any one value; it bounds the work on a page that pours its text into one
MAX_HEADLINES = 2  # a page that describes more articles is an index of them

_ENTITY = re.compile(r"&#?\w{2,8};")
_WORK = re.compile(r"Article|Posting|Report|Recipe|HowTo\b|Episode")
_AUTHORED = ("Question", "Review", "Book", "CreativeWork")


def cleaned(text: str) -> str:
    """One line, with no control characters."""
    line = " ".join(text[:MAX_LENGTH].split())
    return line if line.isprintable() and line.isascii() else " ".join(clean_text(line).split())


def _decoded(text: str) -> str:
    """Templates often escape a value once too often, and JSON-LD is not HTML at all."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text[:MAX_LENGTH])
    return cleaned(text)


class Statements:
    def __init__(self, root: Element) -> None:
        self._meta: dict[str, list[str]] = {}
        self.title = ""
        scripts = []
        for element in root.iter("meta", "script", "title"):
            if element.tag == "script":
                scripts.append(element)
            elif element.tag == "meta":
                self._note(element)
            elif not self.title and next(element.iterancestors("svg"), None) is None:
                self.title = _decoded(element.text or "")
        things = things_in(scripts)
        self._by_id = {thing["@id"]: thing for thing in things if _is_defined(thing)}
        typed = [(thing, " ".join(types_of(thing))) for thing in things]
        # Each of these is a list of one thing, or of none.
        self.page = [thing for thing, types in typed if "Page" in types][:1]
        self.product = [thing for thing, types in typed if "Product" in types][:1]
        self.site = [thing for thing, types in typed if "WebSite" in types][:1]
        works = [thing for thing, types in typed if _WORK.search(types)]
        works += [
            thing
            for thing, types in typed
            if types in _AUTHORED and "author" in thing and not self.product
        ]
        is_index = len(set(self.values(works, "headline"))) > MAX_HEADLINES
        self.work = [] if is_index else sorted(works, key=lambda work: "author" not in work)[:1]
        kind = next(self.meta("og:type"), "")
        self.is_article = bool(self.work) or kind == "article"
        # A shop's page, where names and dates are those of reviews and deliveries.
        self.is_catalogue = not self.is_article and (bool(self.product) or "product" in kind)

    def _note(self, meta: Element) -> None:
        attributes = dict(meta.items())
        if not (content := attributes.get("content")):
            return
        name = attributes.get("name") or attributes.get("http-equiv")
        property_name = attributes.get("property")
        if not (name or property_name) and attributes.get("itemprop") == "datePublished":
            name = "datePublished"
        if name:
            self._meta.setdefault(name.lower(), []).append(content)
        if property_name and property_name != name:
            self._meta.setdefault(property_name.lower(), []).append(content)

    def meta_names(self, pattern: re.Pattern[str]) -> Iterator[str]:
        return filter(pattern.search, self._meta)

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
