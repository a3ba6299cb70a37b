"""When a kept copy answers a read, and when the page is loaded again.

A key includes the Reader's authority: the private hosts and robots.txt exemptions that it has, the
credentials that it would send, the grants that its browser holds. So a copy is found only by a
request that could have read the page, and is lost at once when a permission is taken away.
"""

import asyncio
import json
import time
from dataclasses import replace
from hashlib import sha256
from typing import Any, Protocol
from urllib.parse import unquote

from clipdown.cache import freshness
from clipdown.cache.disk import DiskStore
from clipdown.cache.entry import Entry
from clipdown.cache.memory import MemoryStore
from clipdown.errors import EmptyError
from clipdown.models import Capture, Page, timestamp
from clipdown.options import Options
from clipdown.sources.static import NotModified
from clipdown.views import asks_for_a_view
from clipdown.views.cursor import Cursor, fingerprint
from clipdown.views.slugs import slug_of

# For this long an outline, a section or a query looks into the copy that was just read, whatever
# its headers say. A cursor names its copy exactly, so it has no limit but the stores' own.
VIEW_SECONDS = 600

_CONVERSION = ("scope", "select", "exclude", "links", "images", "explain")


class Loader(Protocol):
    """What the cache needs of a Reader."""

    async def authority(self, url: str, options: Options) -> str | None: ...

    async def load(
        self, url: str, options: Options, *, validators: dict[str, str] | None = None
    ) -> Page: ...

    async def convert(self, capture: Capture, options: Options) -> Page: ...


class PageCache:
    def __init__(self, disk: bool = False) -> None:
        self._memory = MemoryStore()
        self._disk = DiskStore() if disk else None

    async def page(self, url: str, options: Options, reader: Loader) -> Page:
        """The whole page that a read of `url` is to be answered from."""
        cursor = Cursor.decode(options.cursor) if options.cursor else None
        fragment = url.partition("#")[2]
        authority = await reader.authority(url, options)
        kept = None
        if authority is not None:
            # Looked up even with `fresh`, which a caller may well repeat with every part.
            if cursor and (
                named := await self._get(_key(authority, url, options, cursor.fingerprint))
            ):
                return named.page
            kept = None if options.fresh else await self._get(_key(authority, url, options))
        entry = await _current(kept, url, fragment, options, reader)
        if authority is None:  # the person may have granted the site when this read asked them
            authority = await reader.authority(url, options)
        if authority is None:
            return entry.page
        if entry is not kept:
            await self._put(_key(authority, url, options), entry)
        if _may_need_a_cursor(entry.page, options):
            # Under its own key, the copy outlasts another caller's read of a newer page.
            page = replace(entry.page, capture=replace(entry.page.capture, body=b""))
            named_key = _key(authority, url, options, fingerprint(page.document.markdown))
            await self._put(named_key, replace(entry, page=page))
        return entry.page

    async def _get(self, key: str) -> Entry | None:
        entry = self._memory.get(key)
        if entry is None and self._disk:
            entry = await asyncio.to_thread(self._disk.get, key)
        return entry

    async def _put(self, key: str, entry: Entry) -> None:
        self._memory.put(key, entry)
        capture = entry.page.capture
        if not self._disk:
            return
        if capture.private or capture.source == "tab" or not freshness.may_store(capture.headers):
            await asyncio.to_thread(self._disk.remove, key)
        else:
            await asyncio.to_thread(self._disk.put, key, entry)


async def _current(
    kept: Entry | None, url: str, fragment: str, options: Options, reader: Loader
) -> Entry:
    """The kept entry if it will do, renewed or converted anew if need be; else a new one."""
    conversion = {name: getattr(options, name) for name in _CONVERSION}
    if kept and not _is_same_page(kept, fragment, conversion, options):
        kept = None
    if not (kept and _is_recent(kept, url, fragment, options)):
        is_valid = kept and _headers_apply(kept, url)
        conditions = freshness.validators(kept.page.capture.headers) if kept and is_valid else {}
        try:
            page = await reader.load(url, options, validators=conditions or None)
            return Entry(page, conversion, fragment, time.time())
        except NotModified as answer:
            assert kept is not None, "only a conditional request is answered with 304"
            kept = _renewed(kept, answer.headers)
    if kept.conversion == conversion:
        return kept
    try:
        page = await reader.convert(kept.page.capture, options)
    except EmptyError:  # what these options select may be there once scripts have run
        return await _current(None, url, fragment, options, reader)
    return replace(kept, page=page, conversion=conversion)


def _is_same_page(kept: Entry, fragment: str, conversion: dict[str, Any], options: Options) -> bool:
    page = kept.page
    if page.capture.source != "static":
        # To an app, a fragment that names no part of the page is a route to another page.
        fragments = {kept.fragment, fragment}
        return len(fragments) == 1 or all(name in page.anchors for name in fragments - {""})
    if "markdown" in page.capture.headers.get("content-type", ""):
        return kept.conversion == conversion  # other options may ask the site for its HTML
    # That one part of a page needed no browser does not show that its content needs none.
    was_chosen = kept.conversion["select"] or kept.conversion["scope"] == "page"
    return options.mode == "static" or not was_chosen or kept.conversion == conversion


def _is_recent(kept: Entry, url: str, fragment: str, options: Options) -> bool:
    headers = kept.page.capture.headers
    lifetime = freshness.fresh_for(headers, kept.received) if _headers_apply(kept, url) else 0
    if asks_for_a_view(options) or _names_a_section(kept.page, fragment):
        lifetime = max(lifetime, VIEW_SECONDS)
    return 0 <= time.time() - kept.received < lifetime


def _names_a_section(page: Page, fragment: str) -> bool:
    slug = page.anchors.get(unquote(fragment))
    return slug is not None and slug != slug_of(page.document.title or "")


def _headers_apply(kept: Entry, url: str) -> bool:
    """They say nothing of what scripts went on to load, nor of a redirect that led to them."""
    capture = kept.page.capture
    is_direct = (capture.url or "").partition("#")[0] == url.partition("#")[0]
    return capture.source == "static" and is_direct


def _renewed(kept: Entry, not_modified: freshness.Headers) -> Entry:
    page = kept.page
    now = timestamp()
    headers = freshness.renewed(page.capture.headers, not_modified)
    capture = replace(page.capture, headers=headers, fetched_at=now)
    page = replace(page, capture=capture, document=replace(page.document, fetched_at=now))
    return replace(kept, page=page, received=time.time())


def _may_need_a_cursor(page: Page, options: Options) -> bool:
    if options.query or options.cursor:
        return True
    is_lengthened = options.front_matter or options.outline
    return bool(options.max_tokens and (is_lengthened or page.document.tokens > options.max_tokens))


def _key(authority: str, url: str, options: Options, copy: str | None = None) -> str:
    """Of the latest copy of a page, or of the one with a given fingerprint."""
    which = copy or (options.mode, options.wait_for, options.tab)
    parts = (authority, options.mode == "tab", url.partition("#")[0], which)
    return sha256(json.dumps(parts).encode()).hexdigest()
