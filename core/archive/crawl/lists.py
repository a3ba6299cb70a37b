"""The lists of its pages that a site offers: sitemaps and `llms.txt`."""

import codecs
import io
import re
import zlib
from dataclasses import dataclass

from lxml import etree

from clipdown.archive.addresses import absolute
from clipdown.archive.crawl.keys import page_key
from clipdown.archive.inert import local_name
from clipdown.errors import TooLargeError, UnsupportedTypeError
from clipdown.formats.links import rewrite_links

MAX_LIST_BYTES = 52_428_800  # the sitemap protocol's own limit, after unpacking

_LIST_URL = re.compile(r"/(?:llms\.txt|[^/]*sitemap[^/]*\.(?:xml|txt)(?:\.gz)?)$", re.I)
_GZIP = b"\x1f\x8b"
_HTML = re.compile(rb"\s*(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta)", re.I | re.S)


@dataclass(frozen=True, slots=True)
class Listing:
    pages: tuple[str, ...] = ()  # as keys
    sitemaps: tuple[str, ...] = ()


def is_list_url(key: str) -> bool:
    return bool(_LIST_URL.search(key))


def is_llms_text(key: str) -> bool:
    return key.endswith("/llms.txt")


def read_listing(body: bytes, url: str) -> Listing:
    """The URLs in a sitemap (XML, an index, a feed or text; perhaps gzipped) or in `llms.txt`."""
    if body.startswith(_GZIP):
        body = _unpacked(body)
    body = body.removeprefix(codecs.BOM_UTF8).lstrip()
    if _HTML.match(body):  # apps answer every path with their shell
        raise UnsupportedTypeError("It is a web page, not a list of pages.")
    pages: list[str] = []
    sitemaps: list[str] = []
    if is_llms_text(url):

        def note(link: str, is_image: bool) -> str:
            pages.extend([] if is_image else [link])
            return link

        rewrite_links(body.decode(errors="replace"), note)
    if body.startswith((b"<", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not pages:
        _read_xml(body, pages, sitemaps)
    else:
        pages += re.findall(r"(?m)^[-* \t]*(https?://\S+)", body.decode(errors="replace"))
    return Listing(_keys(pages, url), _keys(sitemaps, url))


def _unpacked(body: bytes) -> bytes:
    try:
        unpacked = zlib.decompressobj(wbits=31).decompress(body, MAX_LIST_BYTES + 1)
    except zlib.error as error:
        raise UnsupportedTypeError("Its gzip data is damaged.") from error
    if len(unpacked) > MAX_LIST_BYTES:
        raise TooLargeError("It unpacks to more than the 50 MB that a sitemap may have.")
    return unpacked


def _read_xml(body: bytes, pages: list[str], sitemaps: list[str]) -> None:
    # A bare `&` is the commonest fault in sitemaps, and recovery would drop what follows it.
    if body.startswith(b"<") and b"<![CDATA[" not in body:
        body = re.sub(rb"&(?!#?\w+;)", b"&amp;", body)
    entries = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    try:
        for _, entry in etree.iterparse(
            io.BytesIO(body), tag=entries, recover=True, resolve_entities=False
        ):
            found = sitemaps if local_name(str(entry.tag)) == "sitemap" else pages
            found += [
                link.get("href") or link.text or ""
                for link in entry.iterchildren("{*}loc", "{*}link")
                if link.prefix == entry.prefix
            ]
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise UnsupportedTypeError(f"It is not XML: {error.msg}.") from error


def _keys(references: list[str], base: str) -> tuple[str, ...]:
    keys = (page_key(absolute(reference, base) or "") for reference in references)
    return tuple(dict.fromkeys(filter(None, keys)))
