"""A reply that is Markdown already, kept as its author spelt it wherever that is safe."""

import re
from urllib.parse import urljoin

import cmarkgfm
from cmarkgfm.cmark import Options as Rendering

from clipdown.formats.links import rewrite_links
from clipdown.markdown.characters import clean_text
from clipdown.markdown.escaping import escape_text
from clipdown.models import Metadata
from clipdown.options import Options
from clipdown.parse import parse_html
from clipdown.tree import Element, text_of

_FRONT_MATTER = re.compile(r"---\n(.{0,20000}?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_SAFE_ADDRESS = re.compile(r"(https?|mailto|tel|ftp):|[^:]*([/?#]|$)", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_ACTIVE_TAGS = frozenset(
    {"script", "style", "iframe", "frame", "object", "embed", "form", "link", "meta", "base"}
    | {"svg", "math", "template", "noscript", "video", "audio", "source", "area", "dialog"}
)
_ACTIVE_ATTRIBUTES = frozenset({"hidden", "srcset", "background", "formaction"})


def split_front_matter(text: str) -> tuple[str, Metadata]:
    """The Markdown below any front matter, and what that says."""
    markdown = clean_text(text.replace("\r\n", "\n").replace("\r", "\n"))
    if not (match := _FRONT_MATTER.match(markdown)):
        return markdown, Metadata()
    import yaml

    try:
        fields = yaml.load(match[1], Loader=yaml.BaseLoader)  # every scalar stays a string
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):  # two rules with text between them
        return markdown, Metadata()
    known = {
        name: clean_text(" ".join(value.split())) or None
        for name in ("title", "author", "description", "language")
        if isinstance(value := fields.get(name), str)
    }
    return markdown[match.end() :], Metadata(**known)


def render(markdown: str) -> str:
    html: str = cmarkgfm.markdown_to_html_with_extensions(
        markdown,
        options=Rendering.CMARK_OPT_UNSAFE | Rendering.CMARK_OPT_FOOTNOTES,
        extensions=["table", "strikethrough", "tasklist"],
    )
    return html


def adopt(
    markdown: str, title: str | None, url: str | None, options: Options
) -> tuple[str, str | None] | None:
    """The Markdown with the options applied, and its title.

    None if it holds what cannot be put right in place, such as a script or a relative link
    definition: then it must be rendered and converted like any page.
    """

    def resolve(address: str, is_picture: bool) -> str | None:
        if not (options.images if is_picture else options.links):
            return None
        try:
            return urljoin(url or "", address) if _SAFE_ADDRESS.match(address) else None
        except ValueError:
            return None

    markdown = rewrite_links(markdown, resolve).lstrip("\n").rstrip()
    html = render(markdown)
    root, _ = parse_html(html)
    if "<!--" in html or not all(_is_fit(element, url, options) for element in root.iter()):
        return None
    if (heading := root.find("body/h1")) is not None:
        title = text_of(heading) or title
    elif title and markdown:
        markdown = f"# {escape_text(title)}\n\n{markdown}"
    return markdown and markdown + "\n", title


def _is_fit(element: Element, url: str | None, options: Options) -> bool:
    names = [str(name) for name in element.attrib]
    if element.tag in _ACTIVE_TAGS or "style" in names:
        return False
    if any(name.startswith("on") or name in _ACTIVE_ATTRIBUTES for name in names):
        return False
    address = element.get("src", element.get("href"))
    if address is None or "data-footnote-ref" in names or "data-footnote-backref" in names:
        return True
    is_wanted = options.links if element.tag == "a" else options.images
    is_resolved = not url or bool(_ABSOLUTE.match(address))
    return is_wanted and is_resolved and bool(_SAFE_ADDRESS.match(address))
