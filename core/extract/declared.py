"""What a page declares about its content to machines, in JSON-LD and Open Graph."""

import html
import re
from dataclasses import dataclass

from clipdown.metadata.jsonld import Thing, as_list, read_things, types_of
from clipdown.tree import Element

KINDS = {
    "article": re.compile(r"article|posting$|recipe|report", re.IGNORECASE),
    "thread": re.compile(r"discussion|qapage|socialmedia", re.IGNORECASE),
    "product": re.compile(r"^(?:og:)?product(?:group|\.item)?$", re.IGNORECASE),
    "index": re.compile(r"collection|itemlist|searchresults|product\.group", re.IGNORECASE),
}
_FEWEST_CHARACTERS = 120
_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h[1-6])\b[^<>]*>|\n", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


@dataclass(frozen=True, slots=True)
class Declared:
    kinds: frozenset[str] = frozenset()
    body: str = ""  # an article's text or a product's description, perhaps as HTML
    price: str = ""

    def paragraphs(self) -> list[str]:
        """The price and the text; nothing if the text is too short to pass for the content."""
        if len(self.body) < _FEWEST_CHARACTERS:
            return []
        markup = self.body if "<" in self.body else html.unescape(self.body)  # some escape it twice
        lines = [self.price, *(html.unescape(_TAG.sub("", line)) for line in _BREAK.split(markup))]
        return list(filter(None, (" ".join(_NOT_XML.sub(" ", line).split()) for line in lines)))


def read_declared(body: Element) -> Declared:
    root = body.getroottree().getroot()
    things = read_things(root)
    types = [name for thing in things for name in types_of(thing)]
    types += [
        meta.get("content", "")
        for meta in root.iterfind("head/meta[@property='og:type']")
        if meta.get("content") != "article"  # which blog software says of every page
    ]
    kinds = frozenset(kind for kind, shape in KINDS.items() if any(map(shape.search, types)))
    products = [thing for thing in things if any(map(KINDS["product"].search, types_of(thing)))]
    bodies = [thing.get("articleBody") for thing in things]
    if len(products) == 1:
        bodies.append(products[0].get("description"))
    text = max((text for text in bodies if isinstance(text, str)), key=len, default="")
    return Declared(kinds, text, _price(products[0]) if len(products) == 1 else "")


def _price(product: Thing) -> str:
    for offer in as_list(product.get("offers")):
        if isinstance(offer, dict) and isinstance(offer.get("price"), str | int | float):
            return f"{offer['price']} {offer.get('priceCurrency') or ''}".strip()
    return ""
