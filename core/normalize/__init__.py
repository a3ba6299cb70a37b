"""Rewrites a page's tree into the small canonical HTML that the writer knows."""

from urllib.parse import urljoin

from lxml import etree

from clipdown.tree import Element, text_of


def prepare(body: Element, base_url: str | None) -> None:
    """Before selection: what needs the whole page, or must not be cut apart."""
    etree.strip_elements(body, "script", "style", "template", "svg", with_tail=False)


def finish(content: Element, base_url: str | None, *, links: bool, images: bool) -> None:
    """After selection: the rest, on the few nodes that are left."""
    if not links:
        etree.strip_tags(content, "a")
    if not images:
        etree.strip_tags(content, "img")
    for element in content.iter("a", "img"):
        name = "href" if element.tag == "a" else "src"
        if base_url and (address := element.get(name)):
            element.set(name, urljoin(base_url, address))


def place_title(content: Element, title: str) -> None:
    """Make the title the first heading, once."""
    if not any(text_of(heading) == title for heading in content.iter("h1")):
        heading = etree.Element("h1")
        heading.text, heading.tail, content.text = title, content.text, None
        content.insert(0, heading)
