"""Cuts a site's large menus down to a few links before anything else has to read them.

They hold a quarter of a typical page's elements, and would be left out as furniture anyway.
"""

from itertools import islice

from clipdown.extract.layout import landmarks
from clipdown.tree import Element, holds, make, raw_text, text_of

CUT_WORDS = "data-clipdown-cut"  # how many words went, for `explain`

_MENUS = ("nav", "footer")
_CONTENT = ("main", "article", "section")
_LINKS_LEFT = 4
_FEWEST_LINKS = 8
_CHARACTERS_PER_LINK = 50  # more, and it is text with links in it: notes, an address


def thin_menus(body: Element, *, explain: bool = False) -> None:
    """Thin the link-dense navigation and footers that stand outside the content of a raw body."""
    if not holds(body, "h1", "main", "article"):
        return  # the menus may be all that the page has
    menus = [*body.iter(_MENUS), *(element for element, tag in landmarks(body) if tag in _MENUS)]
    for menu in menus:
        if _is_outside_content(menu, body) and _is_large_menu(menu):
            _thin(menu, explain)


def _is_outside_content(menu: Element, body: Element) -> bool:
    for ancestor in menu.iterancestors():
        if ancestor is body:
            return True
        if ancestor.tag in _CONTENT or ancestor.get("role") in _CONTENT:
            break
    return False  # or it was in a menu that has been thinned


def _is_large_menu(menu: Element) -> bool:
    links = sum(1 for _ in menu.iter("a"))
    if links < _FEWEST_LINKS or holds(menu, "h1", "main", "article", "pre", "sup"):
        return False
    if "note" in menu.get("class", "") + menu.get("id", ""):
        return False
    return sum(map(len, raw_text(menu).split())) <= _CHARACTERS_PER_LINK * links


def _thin(menu: Element, explain: bool) -> None:
    labelled = ((link.get("href", ""), text_of(link)) for link in menu.iter("a"))
    first = list(islice((pair for pair in labelled if pair[1]), _LINKS_LEFT))
    if explain:
        words = sum(
            len(text.split())
            for text in menu.xpath("descendant::text()[not(parent::script or parent::style)]")
        )
        menu.set(CUT_WORDS, str(max(words - sum(len(label.split()) for _, label in first), 0)))
    del menu[:]
    menu.text = None
    for address, label in first:
        link = make("a", label)
        link.set("href", address)
        menu.append(make("div", children=[link]))
