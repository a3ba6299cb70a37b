"""The working tree, and the edits that lxml's tails make easy to get wrong."""

from lxml import etree

Element = etree._Element


def text_of(element: Element) -> str:
    """All the text inside an element, with runs of white space as one space."""
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def drop(element: Element) -> None:
    """Remove an element and keep the text that follows it."""
    parent = element.getparent()
    if parent is None:
        return
    if element.tail:
        previous = element.getprevious()
        if previous is None:
            parent.text = (parent.text or "") + element.tail
        else:
            previous.tail = (previous.tail or "") + element.tail
        element.tail = None
    parent.remove(element)
