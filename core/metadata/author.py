"""Who wrote a page."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from clipdown.metadata.byline import PROFILE, Byline, names_of
from clipdown.metadata.names import MAX_NAMES, after_by, is_capitalised, names_in
from clipdown.metadata.site import SiteNames
from clipdown.metadata.statements import Statements, cleaned
from clipdown.metadata.visible import short_text
from clipdown.tree import Element

MAX_BYLINE = 160  # characters
MAX_ELEMENTS = 12  # of a byline's that are searched for the name itself
MAX_PIECES = 3

_META = (
    "citation_author", "author", "parsely-author", "article:author", "og:article:author",
    "sailthru.author", "dc.creator", "dcterms.creator", "byl",
)  # fmt: skip
_AUTHOR_CLASS = re.compile("author(?!it|iz)|byline|autor(?!e[fs])|username|writer|contributor")
# WordPress gives a whole post, its `hentry`, a class that names its author.
_BESIDE_THE_NAME = re.compile(
    "comment|bio|avatar|image|photo|label|description|testimonial|quote|review|role|job|hentry"
)
_FAR_CLASS = re.compile("author|username")
_NAME_CLASS = re.compile(r"name|\bfn\b")


def read_author(stated: Statements, byline: Byline, site: SiteNames, is_dated: bool) -> str | None:
    """The names, with "; " between them. The site itself counts only if no person is named."""
    organisation = None
    for texts in _candidates(stated, byline, is_dated):
        names = dict.fromkeys(name for text in islice(texts, MAX_NAMES) for name in names_in(text))
        if len(names) == 1 and site.is_just(*names):
            organisation = organisation or next(iter(names))
        elif names:
            return "; ".join(names)
    return organisation


def _candidates(stated: Statements, byline: Byline, is_dated: bool) -> Iterator[Iterable[str]]:
    yield stated.values(stated.work, "author")
    yield from map(stated.meta, _META)
    if "Written by" in stated.meta("twitter:label1"):
        yield stated.meta("twitter:data1")
    yield stated.values(stated.page, "author")
    if stated.is_catalogue:
        return
    # A page with no date is rarely signed, and then a name far from its headline is someone else's.
    if is_dated and (element := byline.first_with("author")) is not None:
        yield from _marked(element)
    far = byline.far(("a", "span", "p"), _FAR_CLASS) if is_dated else ()
    for element, names, is_in_head in chain(byline.near(), far):
        if _is_marked(element, names):
            found = _marked(element)
        elif (
            is_in_head and (text := element.text) and not text.isspace() and len(text) < MAX_BYLINE
        ):
            found = _signed(element, text)
        else:
            continue
        yield from (
            texts for texts in found if texts and byline.owns(element, is_in_head=is_in_head)
        )


def _is_marked(element: Element, names: str) -> bool:
    if element.tag == "a" and (
        element.get("rel") == "author" or PROFILE.search(element.get("href", ""))
    ):
        return True
    return bool(names and _AUTHOR_CLASS.search(names) and not _BESIDE_THE_NAME.search(names))


def _marked(element: Element) -> Iterator[list[str]]:
    """The texts that may be the name, in an element that says that it holds one."""
    inside = list(islice(element.iterdescendants(), MAX_ELEMENTS))
    named = [node for node in inside if _NAME_CLASS.search(names_of(node))]
    linked = [node for node in inside if node.tag == "a" and _is_marked(node, names_of(node))]
    is_nested = len(named) > 1 and named[0] in named[1].iterancestors()
    for nodes in (linked, named[1:2] if is_nested else named[:1]):
        yield [node.get("content") or short_text(node, MAX_BYLINE) or "" for node in nodes]
    if (text := element.get("content") or short_text(element, MAX_BYLINE)) is None:
        return
    # Each piece of text on its own: a name and the job under it are often only spans.
    pieces = filter(None, (cleaned(piece) for piece in element.itertext()))
    for piece in [*islice(pieces, MAX_PIECES), text] if len(element) else [text]:
        name = after_by(piece) or piece
        if " " not in name or is_capitalised(" ".join(names_in(name))):
            yield [name]


def _signed(element: Element, text: str) -> Iterator[list[str]]:
    """Text such as "By Ada Lovelace", whose name may be in the next element."""
    if (name := after_by(cleaned(text))) is None:
        return
    holder = element if name or len(element) else element.getparent()
    if holder is None or not (whole := short_text(holder, MAX_BYLINE)):
        return
    following = None if name else element[0] if len(element) else element.getnext()
    if following is not None and not (following.tail or "").strip(" \n\t|·•-"):
        whole = next(filter(None, map(cleaned, following.itertext())), whole)
    names = names_in(whole)
    is_link = following is not None and following.tag == "a"  # as a user's name in lower case is
    if is_link or is_capitalised(" ".join(names)):
        yield names
