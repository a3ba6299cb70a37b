"""An SVG file without scripts or references to other files."""

import re

from lxml import etree

from clipdown.archive.inert import is_active_attribute, is_active_element, is_followable, local_name
from clipdown.archive.styles import SelfContained, may_hold_url, rewrite_declarations, rewrite_sheet
from clipdown.tree import Element, drop

_EMBEDDED = re.compile(r"#|data:image/", re.I)
# Pages embedded through `foreignObject`.
_PAGE_ELEMENTS = frozenset(["iframe", "frame", "object", "meta"])


def parse_svg(body: bytes) -> Element | None:
    """The root of an SVG file, or None if it is something else."""
    # Illustrator spells its namespaces with entities; libxml2 bounds their expansion.
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False)
    try:
        root = etree.fromstring(body.lstrip(), parser)
    except etree.XMLSyntaxError:
        return None
    return root if local_name(str(root.tag)) == "svg" else None


def inert_svg(body: bytes) -> bytes | None:
    """The same picture, safe to open on its own, or None if it is not SVG."""
    root = parse_svg(body)
    if root is None:
        return None
    original = etree.tostring(root)
    for element in list(root.iter(etree.Element)):
        name = local_name(str(element.tag))
        if is_active_element(name, element.get("attributeName")) or name in _PAGE_ELEMENTS:
            drop(element)
            continue
        _disarm_attributes(element, name)
        if name == "style" and (len(element) or may_hold_url(element.text or "")):
            element.text = rewrite_sheet("".join(element.itertext()), "", SelfContained())
            del element[:]
    # An instruction can name a stylesheet, and a doctype can give elements default attributes.
    etree.strip_elements(root, etree.ProcessingInstruction, with_tail=False)
    inert = etree.tostring(root)
    has_prolog = root.xpath("/processing-instruction()") or root.getroottree().docinfo.doctype
    return body.lstrip() if inert == original and not has_prolog else inert


def _disarm_attributes(element: Element, tag: str) -> None:
    for name, value in element.items():
        if local_name(name) == "href" and (is_followable if tag == "a" else _EMBEDDED.match)(value):
            continue
        if is_active_attribute(name, value):
            del element.attrib[name]
        elif may_hold_url(value):
            element.set(name, rewrite_declarations(value, "", SelfContained()))
