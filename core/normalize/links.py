"""Links: absolute and safe, on words or a picture, and never around whole blocks."""

import re
from urllib.parse import unquote

from clipdown.normalize.addresses import Resolver
from clipdown.normalize.survey import Survey
from clipdown.tree import (
    BLOCK_TAGS,
    HEADING_TAGS,
    Element,
    has_text,
    holds,
    holds_block,
    is_blank,
    make,
    prepend,
    rewrite,
    set_apart,
    short_text,
    text_of,
    wrap_contents,
)

_BLOCKS = tuple(BLOCK_TAGS)
_ICON = re.compile(r"\s*[\ue000-\uf8ff]\s*")  # a glyph of an icon font
_TITLE = re.compile(r"(?i)title|heading|headline|name")
_PROTECTED_MAIL = re.compile(r"/cdn-cgi/l/email-protection#?((?:[0-9a-f]{2})*)")
# A card with no more text than this reads well as one link.
_LONGEST_JOINED_CARD = 100


def normalize_links(content: Element, resolver: Resolver, *, keep: bool) -> None:
    for link in list(content.iter("a")):
        href = link.get("href")
        if href is None:
            if (name := link.get("name")) and not link.get("id"):
                link.set("id", name)
            continue
        if match := _PROTECTED_MAIL.search(href):
            href = f"mailto:{mail}" if (mail := _unmasked(match[1])) else "#"
        address = resolver.absolute(href) if keep and href.strip() != "#" else None
        if not address:
            del link.attrib["href"]
            continue
        if len(link) == 0 and _ICON.fullmatch(link.text or ""):
            link.text = None
        link.set("href", address)
        if (title := link.get("title")) and not _adds_something(title, link, address):
            del link.attrib["title"]
        if len(link) and holds_block(link):
            _narrow(link, address)


def _adds_something(title: str, link: Element, address: str) -> bool:
    title, text = " ".join(title.lower().split()), text_of(link).lower().removesuffix("()")
    repeats_text = title in text or (len(text) > 3 and text in title)
    names_article = f"/wiki/{title.replace(' ', '_')}" in unquote(address).lower()
    is_address = title.startswith(("/", "http"))
    return not (repeats_text or names_article or is_address)


def _narrow(card: Element, address: str) -> None:
    """Move a link from around blocks to the card's heading, or to its first words."""
    if not has_text(card):
        return
    lead = next(filter(has_text, card.iter(*HEADING_TAGS)), None)
    is_short = short_text(card, _LONGEST_JOINED_CARD) is not None
    if lead is None and is_short and not holds(card, "li", "table", "pre", "blockquote"):
        for block in list(card.iter(*_BLOCKS)):
            block.tag = "span"
            set_apart(block)
        return
    if lead is None:
        lead = _lead_of(card)
    card.tag = "div"
    if lead is not None:
        wrap_contents(lead, "a").set("href", address)


def _lead_of(card: Element) -> Element | None:
    lines = [e for e in card.iterdescendants() if not is_blank(e.text) and not holds_block(e)]
    lines = [line for line in lines if line.tag not in ("pre", "math")]
    for line in lines:
        if _TITLE.search(line.get("class", "")):
            return line
    if not is_blank(card.text):
        opening = make("span", card.text)
        card.text = None
        prepend(card, opening)
        return opening
    return lines[0] if lines else None


def unmask_mail(survey: Survey) -> None:
    for element in survey.classed(["__cf_email__"]):
        if address := _unmasked(element.get("data-cfemail", "")):
            rewrite(element, "span", address)


def _unmasked(digits: str) -> str:
    """Cloudflare serves mail addresses XORed with their first byte, for its script to undo."""
    if not re.fullmatch(r"(?:[0-9a-f]{2}){2,}", digits):
        return ""
    key, *masked = bytes.fromhex(digits)
    address = bytes(byte ^ key for byte in masked).decode(errors="replace")
    return address if address.isprintable() else ""
