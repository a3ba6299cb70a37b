"""The working tree, and the edits that lxml's tails make easy to get wrong."""

from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree

Element = etree._Element


def names(words: str) -> frozenset[str]:
    """A set of tags, classes or keywords, written as one string."""
    return frozenset(words.split())


HEADING_TAGS = names("h1 h2 h3 h4 h5 h6")
BLOCK_TAGS = HEADING_TAGS | names(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav noscript ol p pre search
    section summary table tbody td tfoot th thead tr ul"""
)
_LONGEST_JOINED_TEXT = 2000
_OPENERS = tuple(" ([“")
_CLOSERS = (*" ,;:!?)]”", ". ")


def text_of(element: Element) -> str:
    """All the text inside an element, with runs of white space as one space."""
    return " ".join(raw_text(element).split())


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def short_text(element: Element, limit: int) -> str | None:
    """The element's text, or None if it is longer than `limit`. Reads no more than it must."""
    if next(iter(element), None) is None:
        text = element.text or ""
    else:
        text, length = "", 0
        for piece in element.itertext():
            text += piece
            length += len(piece.strip())
            if length > limit:
                return None
    text = " ".join(text.split())
    return text if len(text) <= limit else None


def has_text(element: Element) -> bool:
    return not is_blank(element.text) or short_text(element, 0) is None


def is_blank(text: str | None) -> bool:
    return not text or text.isspace()


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").lower().split()


def first(element: Element, *tags: str) -> Element | None:
    """The first descendant with one of these tags."""
    return next(element.iterdescendants(*tags), None)


def holds(element: Element, *tags: str) -> bool:
    return first(element, *tags) is not None


def holds_block(inline: Element) -> bool:
    """For a small element: `holds` spends longer on preparing so many tags than on looking."""
    return any(inner.tag in BLOCK_TAGS for inner in inline.iterdescendants())


def enclosing(element: Element, *tags: str) -> Element | None:
    """The nearest ancestor with one of these tags."""
    return next(element.iterancestors(*tags), None)


def nearest(element: Element, count: int) -> Iterator[Element]:
    """The closest ancestors, from the parent up."""
    return islice(element.iterancestors(), count)


def outermost(root: Element, *tags: str) -> list[Element]:
    """The descendants with these tags that lie inside no other."""
    found = []
    inside = 0  # matches still to come that lie in the last one found
    for element in root.iterdescendants(*tags):
        if inside:
            inside -= 1
        else:
            found.append(element)
            inside = len(element) and sum(1 for _ in element.iterdescendants(*tags))
    return found


def is_only_child(element: Element) -> bool:
    """Whether its parent holds nothing else, not even text."""
    parent = element.getparent()
    return (
        parent is not None
        and element.getprevious() is None
        and element.getnext() is None
        and is_blank(parent.text)
        and is_blank(element.tail)
    )


def text_before(element: Element) -> str:
    """The text between an element and its previous sibling, or its parent's start."""
    if (previous := element.getprevious()) is not None:
        return previous.tail or ""
    parent = element.getparent()
    return "" if parent is None else parent.text or ""


def set_text_before(element: Element, text: str) -> None:
    if (previous := element.getprevious()) is not None:
        previous.tail = text
    elif (parent := element.getparent()) is not None:
        parent.text = text


def make(tag: str, text: str | None = None, children: Iterable[Element] = ()) -> Element:
    element = etree.Element(tag)
    element.text = text
    element.extend(children)
    return element


def drop(element: Element) -> None:
    """Take an element out of the tree and keep the text that follows it."""
    parent = element.getparent()
    if parent is None:
        return
    if element.tail:
        joined = text_before(element) + element.tail
        if len(joined) > _LONGEST_JOINED_TEXT:
            # Joining again for each of thousands of siblings would take quadratic time.
            replace(element, make("span"))
            return
        set_text_before(element, joined)
        element.tail = None
    parent.remove(element)


def replace(old: Element, new: Element) -> None:
    """Put `new`, which may be a descendant of `old`, in its place."""
    if (parent := old.getparent()) is not None:
        new.tail, old.tail = old.tail, None
        parent.replace(old, new)


def rewrite(element: Element, tag: str, text: str | None = None) -> None:
    """Make an element into another that holds only this text. Its attributes stay."""
    del element[:]
    element.tag, element.text = tag, text


def prepend(parent: Element, child: Element) -> None:
    """Insert a child before everything else, text included."""
    child.tail, parent.text = parent.text, None
    parent.insert(0, child)


def wrap_contents(element: Element, tag: str) -> Element:
    """Put all that an element holds into one new child, and return the child."""
    wrapper = make(tag, element.text, list(element))
    element.text = None
    element.append(wrapper)
    return wrapper


def set_apart(element: Element) -> None:
    """Put spaces around an element, so that its words never run into its neighbours'."""
    if not (before := text_before(element)).endswith(_OPENERS):
        set_text_before(element, before + " ")
    if not (tail := element.tail or "").startswith(_CLOSERS) and tail != ".":
        element.tail = " " + tail
