"""Bytes or text to the tree that a browser would build."""

import re

import turbohtml
from lxml import etree

from clipdown.tree import Element

# Scripts are a third of a page's bytes. Only their ends are read, for signs such as a bot check's.
LONGEST_SCRIPT = 10_000
_CODE = "script:not([src], [type*='ld+json' i], [type^='math/'])"
_NEVER_READ = "path:not([data-c], :has(*)), option"  # MathJax names a glyph in `data-c`
_AS_XML = turbohtml.Html(xml=True)
# Text has its `>` escaped, so a match that ends in one lies inside a tag.
_FROM_XMLNS = re.compile(rb" xmlns[:=][^<>]*>?")
_XMLNS = re.compile(rb' xmlns(?::[^=\s]*)?="[^"]*"')


def parse_html(
    html: bytes | str, charset: str | None = None, *, for_text: bool = False
) -> tuple[Element, str | None]:
    """The `html` element, with no namespaces or comments, and the charset that was used.

    `charset` is a WHATWG label from the HTTP header. The root always has a `body`. A declarative
    shadow root stays a `template`, and `noscript` holds elements. `for_text` leaves out
    drawings' paths, form options and the middle of long scripts.
    """
    document = turbohtml.parse(
        html if isinstance(html, bytes) else html.removeprefix("\ufeff"),
        encoding=charset if isinstance(html, bytes) else None,
        positions=False,
        allow_declarative_shadow_roots=False,
    )
    assert document.root is not None, "the HTML parser always makes a root"
    if b"\f" in html if isinstance(html, bytes) else "\f" in html:
        for node in document.descendants:  # XML has no form feed, and without it words would join
            if isinstance(node, turbohtml.Text):
                node.data = node.data.replace("\f", " ")
    if for_text:
        _lighten(document)
    # lxml's HTML parser would rebuild the tree in its own way; as XML it keeps its shape.
    xml = _FROM_XMLNS.sub(_without_namespaces, document.root.encode("utf-8", _AS_XML))
    parser = etree.XMLParser(
        recover=True,  # accepts undeclared prefixes, as in `x-on:click` and `o:p`
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = etree.fromstring(xml, parser)
    if root.find("body") is None:  # a frameset
        etree.SubElement(root, "body")
    return root, document.encoding


def _lighten(document: turbohtml.Document) -> None:
    """Leave behind what no later step reads, as handing it over is most of the cost of parsing."""
    document.remove(_NEVER_READ)
    for script in document.select(_CODE):
        if len(code := script.text) > LONGEST_SCRIPT:
            script.text = code[: LONGEST_SCRIPT // 2] + code[-LONGEST_SCRIPT // 2 :]


def _without_namespaces(match: re.Match[bytes]) -> bytes:
    return _XMLNS.sub(b"", match[0]) if match[0].endswith(b">") else match[0]
