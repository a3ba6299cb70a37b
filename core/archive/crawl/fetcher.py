"""Reading one of a crawl's pages, or learning that it has not changed."""

import sqlite3
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from clipdown.archive.assets import digest
from clipdown.archive.crawl.gallery import Gallery
from clipdown.archive.crawl.hosts import Hosts
from clipdown.archive.crawl.keys import page_key
from clipdown.archive.crawl.library import Kept, Library, validators_for, validators_of
from clipdown.archive.crawl.plan import Plan
from clipdown.archive.crawl.prepare import Prepared, link_keys, prepare
from clipdown.errors import ClipdownError, InternalError, StorageError
from clipdown.models import Page
from clipdown.sources.static import NotModified

if TYPE_CHECKING:
    from clipdown.reader import Reader


@dataclass(frozen=True, slots=True)
class Loaded:
    page: Kept  # with no path yet, unless it is the one already kept
    prepared: Prepared | None  # None when the server said that nothing has changed
    links: list[str]


@dataclass(frozen=True, slots=True)
class Failed:
    code: str
    message: str
    status: int | None
    url: str  # after redirects
    links: list[str]  # a page with no content of its own may still lead on


class Fetcher:
    def __init__(
        self, reader: "Reader", hosts: Hosts, gallery: Gallery, plan: Plan, library: Library
    ) -> None:
        self._reader = reader
        self._hosts = hosts
        self._gallery = gallery
        self._plan = plan
        self._conversion = plan.conversion()
        self._library = library

    async def page(self, url: str) -> Loaded | Failed:
        try:
            loaded = await self._load(url)
        except (StorageError, sqlite3.Error):
            raise
        except ClipdownError as error:
            details = error.details
            final = page_key(details.get("url", url)) or url
            links = link_keys("\n".join(details.get("links", ())))
            return Failed(error.code, error.message, details.get("http_status"), final, links)
        except Exception as error:  # noqa: BLE001 - or every resume would stop at this page
            message = f"{url} met a fault in clipdown: {error!r:.200}. Please report it."
            return Failed(InternalError.code, message, None, url, [])
        if self._plan.save_images:
            pictures = (
                loaded.prepared.pictures if loaded.prepared else self._library.part(url, "pictures")
            )
            await self._gallery.save(pictures, loaded.page.url)
        return loaded

    async def _load(self, url: str) -> Loaded:
        options = self._plan.options
        if "#" in url and options.mode == "auto":  # the server never sees a route
            options = replace(options, mode="browser")
        kept = self._library.get(url)
        is_usable = kept and kept.conversion == self._conversion and not options.fresh
        validators = validators_for(kept) if kept and is_usable else None

        async def load() -> Page | None:
            try:
                return await self._reader.load(url, options, links=True, validators=validators)
            except NotModified:
                return None

        if page := await self._hosts.request(url, load, is_page=True):
            return await self._prepared(page_key(page.capture.url or url) or url, page)
        assert kept is not None
        return Loaded(kept, None, self._library.part(url, "leads_to"))

    async def _prepared(self, key: str, page: Page) -> Loaded:
        links = "\n".join(page.links)
        prepared = await self._reader.run(
            prepare, key, page.document, page.anchors, links, self._plan
        )
        capture = page.capture
        record = Kept(key, prepared.fingerprint, prepared.edition, self._conversion)
        # An app's shell stays the same while its content changes, and for every route.
        if capture.source == "static" and isinstance(capture.body, bytes):
            etag, modified = validators_of(capture.headers)
            record = record._replace(source=digest(capture.body), etag=etag, modified=modified)
        return Loaded(record, prepared, prepared.leads_to)
