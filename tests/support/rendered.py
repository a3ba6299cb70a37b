"""What Markdown means: it is rendered by GitHub's own renderer, and the result is described."""

from urllib.parse import unquote

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

import clipdown
from clipdown.parse import parse_html

URL = "https://site.example/docs/a/"
BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
MARKS = {"b": "strong", "i": "em", "s": "del"} | {
    tag: tag for tag in ("strong", "em", "del", "code", "sup", "sub")
}
UNSEEN = {"script", "style", "template", "title", "textarea"}


def markdown_of(html, url=URL, **options):
    """The Markdown of a whole page, less its last newline. The page needs no title."""
    return clipdown.convert(html, url, scope="page", **options).markdown.removesuffix("\n")


def body_of(html):
    return parse_html(f"<!doctype html><body>{html}")[0].find("body")


def render(markdown):
    return body_of(
        cmarkgfm.markdown_to_html_with_extensions(
            markdown,
            options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
            extensions=["table", "strikethrough", "tasklist"],
        )
    )


def shown_text(element):
    """The text as a browser shows it: verbatim in `pre`, and otherwise with single spaces."""
    if element.xpath("ancestor-or-self::pre"):
        return "".join(element.itertext()).removesuffix("\n")
    return " ".join(_spaced_text(element).split())


def _spaced_text(element):
    if element.tag in UNSEEN:
        return ""
    edge = " " if element.tag in BLOCKS or element.tag == "br" else ""
    children = "".join(_spaced_text(child) + (child.tail or "") for child in element)
    return edge + (element.text or "") + children + edge


def meaning(body):
    """A list of blocks, each with the containers around it and the marks on each character.

    Two trees with the same meaning may differ in white space, in wrappers, in the nesting order
    of emphasis, in the looseness of lists and in elements that show nothing.
    """
    reader = _Reader()
    reader.read(body, (), frozenset())
    reader.flush(())
    return reader.blocks


class _Reader:
    def __init__(self):
        self.blocks = []
        self.line = []
        self.serials = {}

    def flush(self, path):
        while self.line and self.line[-1] in (" ", "\n"):
            self.line.pop()
        if self.line:
            self.emit(path, self.line)
        self.line = []

    def emit(self, path, content):
        # Containers are numbered as they first show something, so empty ones do not count.
        numbered = [(name, self.serials.setdefault(e, len(self.serials))) for name, e in path]
        self.blocks.append((numbered, content))

    def write(self, text, marks):
        for character in text or "":
            if not character.isspace():
                self.line.append((character, sorted(marks)))
            elif self.line and self.line[-1] not in (" ", "\n"):
                self.line.append(" ")

    def read(self, element, path, marks):
        tag = element.tag
        if tag in UNSEEN:
            return
        if tag in BLOCKS:
            self.flush(path)
        if tag in ("pre", "hr", "br", "img"):
            self.read_leaf(element, path, marks)
            return
        if tag in MARKS:
            marks |= {MARKS[tag]}
        elif tag == "a" and element.get("href"):
            marks |= {
                f"{unquote(element.get('href'))} {' '.join(element.get('title', '').split())}"
            }
        if name := _container_name(element):
            path = (*path, (name, element))
        self.write(element.text, marks)
        for child in element:
            self.read(child, path, marks)
            self.write(child.tail, marks)
        if tag in BLOCKS:
            self.flush(path)

    def read_leaf(self, element, path, marks):
        if element.tag == "pre":
            if code := "".join(element.itertext()).rstrip().lstrip("\n"):
                self.emit(path, ("pre", code, element.xpath("string(code/@class)")))
        elif element.tag == "hr":
            self.emit(path, "hr")
        elif element.tag == "img":
            alt, title = (" ".join(element.get(name, "").split()) for name in ("alt", "title"))
            self.line.append((unquote(element.get("src", "")), alt, title, sorted(marks)))
        elif self.line:
            self.line[-1:] = ["\n"] if self.line[-1] == " " else [self.line[-1], "\n"]


def _container_name(element):
    tag = element.tag
    if tag == "li" and element.getparent().tag == "ol":
        return (
            f"item {int(element.getparent().get('start', 1)) + element.getparent().index(element)}"
        )
    if tag in ("td", "th"):
        return f"{tag} {element.getparent().index(element)}"
    is_container = tag in ("blockquote", "ul", "ol", "li", "table", "tr")
    return tag if is_container or (tag[0] == "h" and tag[1:].isdigit()) else None


def examples(table):
    """Parametrises a test with `{name: (html, markdown)}`."""
    return pytest.mark.parametrize(("html", "markdown"), table.values(), ids=table)
