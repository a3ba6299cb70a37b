"""The `select` and `exclude` options, applied to the page as its author wrote it."""

from functools import lru_cache

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from clipdown.errors import EmptyError, InvalidRequestError
from clipdown.tree import Element, drop

# Parts that mean something only inside their parent, which is therefore copied around them.
_NEEDS_PARENT = frozenset({"li", "dt", "dd", "td", "th", "tr", "thead", "tbody", "tfoot"})


@lru_cache(maxsize=64)
def compile_selector(css: str) -> etree.XPath:
    try:
        return etree.XPath(HTMLTranslator().css_to_xpath(css))
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise _invalid(css, error) from error


def apply_selectors(root: Element, body: Element, select: str | None, exclude: str | None) -> None:
    """Leave in `body` what `select` matches, less what `exclude` matches."""
    # Both are matched before anything moves, or `:nth-child` and `+` would see another page.
    selected = _matches(root, select) if select else [body]
    if not selected:
        raise EmptyError(
            f"Nothing on the page matches {select!r}. Check the selector, or if a script adds "
            "the element, use wait_for."
        )
    for element in _matches(root, exclude) if exclude else ():
        if element in (root, body):
            body.clear()
        else:
            drop(element)
    if root not in selected and body not in selected:
        _keep_only(body, selected)


def _matches(root: Element, css: str) -> list[Element]:
    try:
        return list(compile_selector(css)(root))
    except etree.XPathError as error:
        raise _invalid(css, error) from error


def _invalid(css: str, error: Exception) -> InvalidRequestError:
    return InvalidRequestError(f"{css!r:.200} is not a CSS selector that can be used: {error}.")


def _keep_only(body: Element, selected: list[Element]) -> None:
    chosen = set(selected)
    holder = etree.Element("div")
    copies: dict[Element, Element] = {}
    moves = []
    for element in selected:
        ancestors = list(element.iterancestors())
        if body in ancestors and chosen.isdisjoint(ancestors):
            moves.append((element, _place_for(element, holder, copies)))
    for element, place in moves:
        element.tail = None
        element.attrib.pop("hidden", None)  # it was asked for by name
        place.append(element)
    body.clear()
    body.extend(holder)


def _place_for(element: Element, holder: Element, copies: dict[Element, Element]) -> Element:
    parent = element.getparent()
    if parent is None or (element.tag not in _NEEDS_PARENT and parent.tag != "pre"):
        return etree.SubElement(holder, "div")
    if parent not in copies:
        tag = parent.tag if ":" not in str(parent.tag) else "div"
        copy = copies[parent] = etree.SubElement(_place_for(parent, holder, copies), tag)
        copy.set("class", parent.get("class", ""))
    return copies[parent]
