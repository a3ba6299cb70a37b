"""Makes the page's title the first heading, once."""

import re

from clipdown.markdown.characters import clean_text
from clipdown.tree import HEADING_TAGS, Element, drop, enclosing, make, prepend, text_of

_WORD = re.compile(r"\w+")
# A headline and its rewording for search engines share at least this much of the shorter.
_SHARED_WORDS = 0.6


def place_title(content: Element, title: str) -> None:
    title = " ".join(clean_text(title).split())
    words = _words(title)
    headings = [(h, text) for h in content.iter(*HEADING_TAGS) if (text := text_of(h))]
    same = [heading for heading, text in headings if text == title or _words(text) == words != []]
    if headings:
        opening, text = headings[0]
        is_headline = opening.tag == "h1" and not same and _resembles(_words(text), words)
        if (is_headline or opening in same) and enclosing(opening, "td", "th", "li") is None:
            opening.tag = "h1"
            for repeat in same:
                if repeat is not opening and repeat.tag == "h1":
                    drop(repeat)
            return
    for heading, text in headings:
        if heading.tag == "h1" and heading in same:
            title = text
            drop(heading)
    if title:
        _drop_plain_repeat(content, words)
        prepend(content, make("h1", title))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _resembles(headline: list[str], title: list[str]) -> bool:
    if not headline or not title:
        return False
    shorter, longer = sorted((" ".join(headline), " ".join(title)), key=len)
    is_part = shorter in longer and not shorter.isascii()  # for scripts that have no spaces
    shared = len(set(headline) & set(title))
    return is_part or shared >= _SHARED_WORDS * min(len(headline), len(title))


def _drop_plain_repeat(content: Element, words: list[str]) -> None:
    """A page may show its title first in a styled paragraph, which the heading replaces."""
    for element in content.iter():
        if element.text and not element.text.isspace():
            is_alone = element is not content and len(element) == 0 and element.tag in ("p", "div")
            if is_alone and _words(element.text) == words:
                drop(element)
            return
