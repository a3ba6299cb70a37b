"""A converted page as a crawl keeps it, and as its file. Pure, so that workers can do it."""

import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from clipdown.archive.assets import digest
from clipdown.archive.crawl.database import pack
from clipdown.archive.crawl.keys import page_key, split_link
from clipdown.archive.crawl.plan import Plan
from clipdown.formats.links import rewrite_links
from clipdown.models import Document
from clipdown.views.chunks import chunks
from clipdown.views.front_matter import front_matter

CHUNKS_VERSION = 1
_PLACE = re.compile(r"#(?![/!]).*")  # a fragment that is no route
_FACTS = ("title", "source", "fetched_at", "tokens", "warnings")  # for its row in pages.jsonl
_GAP = "\0"  # around the number of a link, in a template


class Link(NamedTuple):
    url: str
    page: str  # its key, or nothing for a picture
    place: str  # the id that it names there


@dataclass(frozen=True, slots=True)
class Prepared:
    fingerprint: str  # the same for the same content at another URL
    edition: str  # the same while nothing that we keep of the page has changed
    leads_to: list[str]  # the keys of the whole page's links, menus included
    pictures: list[str]
    draft: bytes  # its file, with absolute links
    parts: dict[str, bytes]  # packed, for the library


def prepare(
    key: str, document: Document, anchors: Mapping[str, str], found: str, plan: Plan
) -> Prepared:
    """`found` has the page's links, one a line: thousands of strings are slow to pass around."""
    markdown = document.markdown.replace(_GAP, "\ufffd").removesuffix("\n") + "\n"
    template, links = _template(markdown)
    front = front_matter(replace(document, url=key)) if plan.options.front_matter else ""
    lines = _chunk_lines(key, document, plan.chunk_tokens)
    elsewhere = [link.place if link.page == key else link.url for link in links]
    fingerprint = digest(_encoded(template + repr(elsewhere)))
    about = replace(document, url=key, markdown="", fetched_at=None, http_status=None)
    pictures = [link.url for link in links if not link.page]
    facts = {name: getattr(document, name) for name in _FACTS} | {"chunks": len(lines)}
    return Prepared(
        fingerprint,
        digest(_encoded(repr((fingerprint, about, dict(anchors))))),
        list(dict.fromkeys([*link_keys(found), *(link.page for link in links if link.page)])),
        pictures,
        _encoded(front + markdown),
        {
            "facts": pack(facts),
            "links": pack(links),
            "pictures": pack(pictures),
            "anchors": pack(dict(anchors)),
            "template": zlib.compress(_encoded(front + template), 1),
            "chunks": zlib.compress(b"".join(lines), 1),
        },
    )


def _template(markdown: str) -> tuple[str, list[Link]]:
    """Links are found once, here. They are filled in again whenever a neighbour comes or goes."""
    mark = f"z{digest(_encoded(markdown))}y"  # no text holds its own digest
    gaps: dict[tuple[str, bool], str] = {}
    links: list[Link] = []

    def gap(url: str, is_picture: bool) -> str:
        if (url, is_picture) not in gaps:
            parts = split_link(url)
            gaps[url, is_picture] = f"{mark}{len(links)}{mark}" if parts else url
            if parts:
                links.append(Link(url, "", "") if is_picture else Link(url, *parts))
        return gaps[url, is_picture]

    marked = rewrite_links(markdown, gap)
    return marked.replace(mark, _GAP), links


def filled(template: bytes, addresses: Sequence[str]) -> bytes:
    """A page's file, given what to write for each of its links."""
    pieces = template.decode().split(_GAP)
    pieces[1::2] = [addresses[int(number)] for number in pieces[1::2]]
    return _encoded("".join(pieces))


def link_keys(links: str) -> list[str]:
    pages = dict.fromkeys(_PLACE.sub("", links).split("\n"))
    return list(dict.fromkeys(filter(None, map(page_key, pages))))


def json_line(row: Mapping[str, Any]) -> bytes:
    # Some readers of JSON Lines also end a line at these.
    text = json.dumps(row, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return _encoded(text + "\n")


def _chunk_lines(key: str, document: Document, chunk_tokens: int) -> list[bytes]:
    page = digest(key.encode())
    return [
        json_line(
            {
                "version": CHUNKS_VERSION,
                "id": f"{page}-{number}",
                "url": key,
                "title": document.title,
                "heading": " > ".join(chunk.heading),
                "heading_path": chunk.heading,
                "text": chunk.text,
                "fetched_at": document.fetched_at,
            }
        )
        for number, chunk in enumerate(chunks(document.markdown, chunk_tokens))
    ]


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
