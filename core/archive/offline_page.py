"""A page as one HTML document that looks the same, runs nothing and asks for nothing.

Every tag in the result is written here, from a checked name, and every other `<` that could open
one is escaped. So however a browser nests the tags, it finds no markup that was not checked.
"""

import re
from collections.abc import Iterator
from html import escape

from lxml import etree

from clipdown.archive.addresses import absolute
from clipdown.archive.inert import is_active_attribute, is_active_element, is_followable, local_name
from clipdown.archive.page_files import PageFiles
from clipdown.archive.styles import may_hold_url, rewrite_declarations, rewrite_sheet
from clipdown.archive.svg import parse_svg
from clipdown.parse import parse_html
from clipdown.tree import Element

MAX_FRAME_DEPTH = 4

# A second line of defence, which the frames inherit.
POLICY = (
    "default-src 'none'; img-src 'self' data:; font-src 'self' data:; "
    "style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'"
)
_HEAD = (
    f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    '<meta http-equiv="x-dns-prefetch-control" content="off">'
)
_DOCTYPE = re.compile(r"(?:\s|\ufeff|<\?[^>]*>|<!--.*?-->)*+(<!doctype[^<>]*>)", re.I | re.S)
_DOCTYPE_WITHIN = 4096
_NAME = re.compile(r"[A-Za-z_][\w.:-]*")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+|\s+([^,]*)|$)")
_DESCRIPTOR = re.compile(r"[\d.]+[wx]")
_VOID = frozenset(["area", "br", "col", "frame", "hr", "img", "input", "meta", "source", "wbr"])
_SHOWN_AS = {"xmp": "pre", "plaintext": "pre", "listing": "pre"}
_KEPT_META = frozenset(["viewport", "color-scheme", "description", "author"])
_TEXT_ATTRIBUTES = ("alt", "title", "value", "placeholder", "class", "id", "aria-", "data-")


def offline_page(html: str, url: str, files: PageFiles, *, rendered: bool) -> str:
    """The document for `page.html`. A page that was not `rendered` shows its `noscript` parts."""
    return _Writer(html, (url,), files, rendered).document()


class _Writer:
    def __init__(self, html: str, chain: tuple[str, ...], files: PageFiles, rendered: bool) -> None:
        """`chain` has the URLs of the documents that frame this one, and last its own."""
        self._root, _ = parse_html(html)
        self._doctype = _DOCTYPE.match(html[:_DOCTYPE_WITHIN])
        self._chain = chain
        self._files = files
        self._rendered = rendered
        base = self._root.find(".//base[@href]")
        self._base = (base is not None and absolute(base.get("href", ""), chain[-1])) or chain[-1]

    def document(self) -> str:
        return (self._doctype[1] if self._doctype else "") + self._markup(self._root)

    def _markup(self, root: Element, *, is_sprite: bool = False) -> str:
        parts = []
        endings: list[str] = []
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                parts.append(endings.pop())
                if element is not root:
                    parts.append(escape(element.tail or "", quote=False))
                continue
            opening, ending = self._tags(element, is_sprite)
            parts.append(opening)
            endings.append(ending or "")
            if ending is None:
                walk.skip_subtree()
            else:
                parts.append(escape(element.text or "", quote=False))
        return "".join(parts)

    def _tags(self, element: Element, is_sprite: bool) -> tuple[str, str | None]:
        """What goes before and after an element's content; no ending leaves the content out."""
        if not isinstance(element.tag, str):
            return "", None
        name = local_name(element.tag)
        if name == "noscript":
            return "", None if self._rendered else ""
        if name in ("style", "link"):
            return self._style_or_link(element, name), None
        if name == "use" and not is_sprite and (sprite := self._sprite(element)):
            return sprite, None
        if (
            is_active_element(name, element.get("attributeName") or element.get("attributename"))
            or (name == "meta" and element.get("name", "").lower() not in _KEPT_META)
            or (name == "template" and not element.get("shadowrootmode"))
        ):
            return "", None
        tag = _SHOWN_AS.get(name) or element.tag.rpartition("}")[2]
        if not (_NAME.fullmatch(tag) and tag[0] != "_"):
            return "", ""
        if name == "object" and (picture := self._picture(element.get("data"), needed=False)):
            return _opening("img", self._attributes(element, name) | {"src": picture}), None
        opening = _opening(tag, self._attributes(element, name))
        if name in _VOID:
            return opening, None
        if name == "iframe":
            return f"{opening}</{tag}>", None
        if name == "head":
            opening += _HEAD
        elif tag in ("pre", "textarea") and (element.text or "").startswith("\n"):
            opening += "\n"  # the parser drops the first one
        return opening, f"</{tag}>"

    def _attributes(self, element: Element, tag: str) -> dict[str, str]:
        kept = {}
        for name, value in element.items():
            if not _NAME.fullmatch(name) or is_active_attribute(name, value):
                continue
            if may_hold_url(value) and not name.startswith(_TEXT_ATTRIBUTES):
                value = rewrite_declarations(value, self._base, self._files)
            kept[name] = value
        if tag == "input" and kept.get("type", "").lower() in ("password", "hidden"):
            kept.pop("value", None)
        if tag == "meta":
            kept.pop("charset", None)
        return kept | {name: value for name, value in self._urls(element, tag) if value}

    def _urls(self, element: Element, tag: str) -> Iterator[tuple[str, str | None]]:
        """The attributes that name something, in their harmless form."""
        href = _href(element)
        if tag in ("a", "area"):
            yield "href", self._link(href)
        elif tag in ("img", "source") or (tag == "input" and element.get("type") == "image"):
            yield from self._picture_urls(element, tag)
        elif tag in ("iframe", "frame"):
            yield "srcdoc", self._frame(element)
        elif tag == "video":
            yield "poster", self._picture(element.get("poster"))
        elif href and href.startswith("#"):
            yield "href", href
        elif tag in ("image", "feimage"):
            yield "href", self._picture(href)
        if tag in ("body", "table", "td", "th"):
            yield "background", self._picture(element.get("background"))

    def _link(self, href: str | None) -> str | None:
        if href is None or href.startswith("#"):
            return href
        url = absolute(href, self._base) or self._base
        page, _, fragment = url.partition("#")
        if fragment and page == self._chain[-1]:
            return f"#{fragment}"
        return url if is_followable(url) else "#"

    def _picture(self, reference: str | None, *, needed: bool = True) -> str | None:
        url = absolute(reference or "", self._base)
        return self._files.picture(url, needed=needed) if url else None

    def _picture_urls(self, element: Element, tag: str) -> Iterator[tuple[str, str | None]]:
        image = element if tag != "source" else next(element.itersiblings("img"), None)
        if image is None:
            return
        shown = image.get("src")
        if not self._rendered and (not shown or shown.startswith("data:")):
            offered = [url for url, _ in _CANDIDATE.findall(image.get("srcset", ""))]
            shown = image.get("data-src") or (offered[-1] if offered else shown)
        url = absolute(shown or "", self._base)
        local = self._picture(url)
        if local is None:
            yield "data-clipdown-src", url and self._link(url)
            return
        # The descriptor sets the size: a picture for dense screens is drawn at half its width.
        descriptor = None
        for candidate, written in _CANDIDATE.findall(element.get("srcset", "")):
            if absolute(candidate, self._base) == url and " " not in local:
                descriptor = written.strip() if _DESCRIPTOR.fullmatch(written.strip()) else "1x"
                yield "srcset", f"{local} {descriptor}"
                break
        # Beside `2x`, a `src` would be a candidate of its own for ordinary screens.
        if tag != "source" and not (descriptor and descriptor != "1x" and descriptor[-1] == "x"):
            yield "src", local

    def _frame(self, element: Element) -> str | None:
        if len(self._chain) > MAX_FRAME_DEPTH:
            return None
        url, html = self._base, element.get("srcdoc")
        if html is None:
            url = absolute(element.get("src", ""), self._base) or url
            html = self._files.frame(url) if url not in self._chain else None
        if html is None:
            if not url.startswith("http") or url == self._base:
                return None
            return (
                f'<a href="{escape(url)}" target="_top">{escape(element.get("title") or url)}</a>'
            )
        return _Writer(html, (*self._chain, url), self._files, self._rendered).document()

    def _style_or_link(self, element: Element, name: str) -> str:
        css, base = element.text or "", element.get("data-clipdown-base") or self._base
        if name == "link":
            relations = element.get("rel", "").lower().split()
            base = absolute(element.get("href", ""), self._base) or ""
            if "icon" in relations and (icon := self._picture(base, needed=False)):
                return _opening("link", {"rel": "icon", "href": icon})
            if "stylesheet" not in relations or "alternate" in relations or not base:
                return ""
            css = self._files.sheet(base) or ""
        if element.get("disabled") is not None or element.get("type", "text/css") not in (
            "",
            "text/css",
        ):
            return ""
        css = rewrite_sheet(css, base, self._files)
        if any(local_name(str(outer.tag)) == "svg" for outer in element.iterancestors()):
            css = escape(css, quote=False)  # there a style is ordinary text
        media = element.get("media")
        return f"{_opening('style', {'media': media} if media else {})}{css}</style>"

    def _sprite(self, use: Element) -> str | None:
        """A `use` of a symbol in another file, with the symbol: a local page cannot load it."""
        href = _href(use) or "#"
        url, _, name = (absolute(href, self._base) or "").partition("#")
        if href.startswith("#") or not name:
            return None
        definition = ""
        if url != self._chain[-1].partition("#")[0]:
            body = self._files.body(url)
            sprite = parse_svg(body) if body else None
            found = [] if sprite is None else sprite.xpath("//*[@id=$name]", name=name)
            definition = f"<defs>{self._markup(found[0], is_sprite=True)}</defs>" if found else ""
        attributes = self._attributes(use, "use") | {"href": f"#{name}"}
        return f"{definition}{_opening('use', attributes)}</use>"


def _href(element: Element) -> str | None:
    return next(
        (value.strip() for name, value in element.items() if local_name(name) == "href"), None
    )


def _opening(tag: str, attributes: dict[str, str]) -> str:
    pairs = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{pairs}>"
