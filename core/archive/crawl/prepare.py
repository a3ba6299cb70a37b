"""A converted page as a crawl keeps it, and as its file. Pure, so that workers can do it."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from clipdown.archive.assets import digest
from clipdown.archive.crawl.keys import page_key, split_link
from clipdown.archive.crawl.plan import Plan
from clipdown.archive.pictures import is_remote
from clipdown.formats.links import rewrite_links
from clipdown.models import Document
from clipdown.views.chunks import chunks
from clipdown.views.front_matter import front_matter

CHUNKS_VERSION = 1


@dataclass(frozen=True, slots=True)
class Prepared:
    fingerprint: str  # the same for the same content at another URL
    edition: str  # the same while nothing that we keep of the page has changed
    facts: dict[str, Any]  # for its row in pages.jsonl
    links: list[str]  # the pages that the whole page leads to, as keys
    targets: dict[str, list[str]]  # those that the Markdown leads to, with the ids that it names
    pictures: list[str]
    anchors: dict[str, str]
    front: str  # front matter, if any
    markdown: bytes  # packed, with absolute links
    chunks: bytes  # packed lines of chunks.jsonl


@dataclass(frozen=True, slots=True)
class LocalLinks:
    pages: dict[str, tuple[str, dict[str, str]]]  # a key's file, and the slugs of its ids
    pictures: dict[str, str]


def prepare(
    key: str, document: Document, anchors: Mapping[str, str], links: str, plan: Plan
) -> Prepared:
    """`links` has one URL a line: thousands of small strings are slow to pass to a worker."""
    markdown = document.markdown
    targets: dict[str, dict[str, None]] = {}
    pictures: dict[str, None] = {}

    def note(url: str, is_image: bool) -> str:
        if is_image:
            if is_remote(url):
                pictures[url] = None
        elif parts := split_link(url):
            targets.setdefault(parts[0], {})[parts[1]] = None
            if parts[0] == key:
                return f"#{parts[1]}"
        return url

    fingerprint = digest(_encoded(rewrite_links(markdown, note)))
    lines = _chunk_lines(key, document, plan.chunk_tokens)
    timeless = replace(document, url=key, fetched_at=None, http_status=None)
    return Prepared(
        fingerprint,
        digest(_encoded(repr((timeless, dict(anchors))))),
        {
            "title": document.title,
            "source": document.source,
            "fetched_at": document.fetched_at,
            "tokens": document.tokens,
            "chunks": len(lines),
            "warnings": list(document.warnings),
        },
        list(dict.fromkeys([*link_keys(links), *targets])),
        {target: list(filter(None, ids)) for target, ids in targets.items()},
        list(pictures),
        dict(anchors),
        front_matter(replace(document, url=key)) if plan.options.front_matter else "",
        zlib.compress(_encoded(markdown), 1),
        zlib.compress(b"".join(lines), 1),
    )


def link_keys(links: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(page_key, links.split("\n")))))


def page_file(front: str, markdown: bytes, local: LocalLinks) -> bytes:
    """The page's Markdown, with links to what is in the folder made relative."""

    def localize(url: str, is_image: bool) -> str:
        if url in local.pictures:
            return local.pictures[url]
        key, place = (not is_image and split_link(url)) or ("", "")
        if key not in local.pages:
            return url
        path, slugs = local.pages[key]
        return f"{path}#{slugs[place]}" if slugs.get(place) else path

    text = rewrite_links(markdown.decode(errors="replace"), localize)
    return _encoded(front + text.removesuffix("\n") + "\n")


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
