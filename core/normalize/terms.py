"""Definition lists, disclosures, quotations and ruby: Markdown has no syntax for these."""

import re

from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    classes_of,
    drop,
    holds,
    rewrite,
    short_text,
    text_of,
    wrap_contents,
)

_SIGNATURE_PARTS = {"sig-name", "descname"}
_PLAIN_SUPERSCRIPT = re.compile(r"st|nd|rd|th|[®™©℠°]")
_LONGEST_TERM = 200


def normalize_terms(content: Element) -> None:
    for element in list(content.iter("dt", "summary", "q", "rt", "rp", "sup")):
        match element.tag:
            case "dt" if _is_signature(element):
                _as_code(element)
            case "dt" | "summary":
                is_plain = not holds(element, "pre", "table", "ul", *HEADING_TAGS)
                if is_plain and short_text(element, _LONGEST_TERM):
                    wrap_contents(element, "strong")
            case "q":
                is_inner = next(element.iterancestors("q"), None) is not None
                _enclose(element, *("‘’" if is_inner else "“”"))
            case "rt" if text_of(element):
                _enclose(element, "(", ")")
            case "rp":
                drop(element)
            case "sup" if len(element) == 0 and _PLAIN_SUPERSCRIPT.fullmatch(element.text or ""):
                if element.get("data-footnote") is None:
                    element.tag = "span"


def _is_signature(term: Element) -> bool:
    """Sphinx styles an API entry's signature piece by piece."""
    return "sig" in classes_of(term) or any(
        not _SIGNATURE_PARTS.isdisjoint(classes_of(part)) for part in term.iterchildren()
    )


def _as_code(term: Element) -> None:
    sources = [link for link in term.iterchildren("a") if text_of(link) == "[source]"]
    for link in sources:
        drop(link)
    for part in term.iterdescendants("br", *BLOCK_TAGS):
        part.tail = " " + (part.tail or "")
    rewrite(term, "dt", text_of(term))
    wrap_contents(term, "code").tail = " "
    term.extend(sources)


def _enclose(element: Element, opening: str, closing: str) -> None:
    wrap_contents(element, "span").tail = closing
    element.text = opening
