"""Every request that a crawl makes, each in its host's turn."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from clipdown.archive.assets import MAX_ASSET_BYTES, MAX_PAGE_ASSETS, AssetSet, digest
from clipdown.archive.crawl.keys import page_key
from clipdown.archive.crawl.library import Kept, Library
from clipdown.archive.crawl.lists import MAX_LIST_BYTES, Listing, read_listing
from clipdown.archive.crawl.mirror import Mirror
from clipdown.archive.crawl.pacing import Host, LeftAloneError
from clipdown.archive.crawl.plan import Plan
from clipdown.archive.crawl.prepare import Prepared, link_keys, prepare
from clipdown.archive.crawl.scope import host_and_path
from clipdown.archive.tasks import for_each
from clipdown.errors import ClipdownError, EmptyError, StorageError
from clipdown.models import Page
from clipdown.sources.static import NotModified

if TYPE_CHECKING:
    from clipdown.reader import Reader

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Loaded:
    page: Kept  # with no path yet, unless it is the one already kept
    prepared: Prepared | None  # None when the server said that nothing has changed
    links: list[str]


@dataclass(frozen=True, slots=True)
class Failed:
    code: str
    message: str
    status: int | None = None
    links: tuple[str, ...] = ()  # a page of nothing but menus still leads on
    url: str | None = None  # after redirects


class Fetcher:
    def __init__(self, reader: "Reader", plan: Plan, library: Library, mirror: Mirror) -> None:
        self._reader = reader
        self._plan = plan
        self._conversion = plan.conversion()
        self._library = library
        self._mirror = mirror
        self._pictures_under_way: dict[str, asyncio.Event] = {}
        self.hosts: dict[str, Host] = {}

    async def page(self, url: str) -> Loaded | Failed:
        try:
            loaded = await self._load(url)
        except StorageError:
            raise
        except LeftAloneError as error:
            return Failed(error.code, error.message)
        except ClipdownError as error:
            links = error.details.get("links", ()) if isinstance(error, EmptyError) else ()
            final = page_key(error.details.get("url", url))
            status = error.details.get("http_status")
            return Failed(
                error.code, error.message, status, tuple(link_keys("\n".join(links))), final
            )
        if self._plan.save_images:
            await self._save_pictures(loaded)
        return loaded

    async def listing(self, url: str) -> Listing:
        capture = await self._paced(
            url, lambda: self._reader.fetch(url, max_bytes=MAX_LIST_BYTES), counts=False
        )
        assert isinstance(capture.body, bytes)
        return await self._reader.run(read_listing, capture.body, url)

    async def _load(self, url: str) -> Loaded:
        options = self._plan.options
        if "#" in url and options.mode == "auto":  # the server never sees a route
            options = replace(options, mode="browser")
        kept = self._library.get(url)
        validators = {}
        if kept and kept.conversion == self._conversion and not options.fresh:
            stored = {"if-none-match": kept.etag, "if-modified-since": kept.modified}
            validators = {name: value for name, value in stored.items() if value}

        async def load() -> Page | None:
            try:
                return await self._reader.load(
                    url, options, links=True, validators=validators or None
                )
            except NotModified:
                return None

        page = await self._paced(url, load)
        if page is None:
            assert kept is not None
            return Loaded(kept, None, self._library.part(url, "links"))
        capture = page.capture
        key = page_key(capture.url or url) or url
        prepared = await self._reader.run(
            prepare,
            key,
            page.document,
            page.anchors,
            "\n".join(page.links),
            self._plan.chunk_tokens,
            options.front_matter,
        )
        # An app's shell stays the same while its content changes, and for every route.
        is_static = capture.source == "static" and not capture.warnings
        source = digest(capture.body) if is_static and isinstance(capture.body, bytes) else ""
        etag, modified = (
            value if is_static and value.isascii() else ""
            for value in (capture.headers.get("etag", ""), capture.headers.get("last-modified", ""))
        )
        record = Kept(
            key,
            "",
            prepared.fingerprint,
            source,
            prepared.edition,
            self._conversion,
            etag,
            modified,
            "",
        )
        return Loaded(record, prepared, prepared.links)

    async def _paced(self, url: str, send: Callable[[], Awaitable[T]], *, counts: bool = True) -> T:
        name, _ = host_and_path(url)
        if name not in self.hosts:
            self.hosts[name] = Host(name, self._plan.concurrency)
        host = self.hosts[name]
        if host.left_alone:
            raise LeftAloneError(*host.left_alone)
        crawl_delay = await self._reader.admit(url)
        return await host.request(send, max(self._plan.delay, crawl_delay), counts=counts)

    async def _save_pictures(self, loaded: Loaded) -> None:
        """The pictures of a page that has not changed are fetched only if they are missing."""
        page, kept = loaded.page, self._library.get(loaded.page.url)
        has_changed = kept is None or kept.edition != page.edition
        urls = (
            loaded.prepared.pictures
            if loaded.prepared
            else self._library.part(page.url, "pictures")
        )
        budget = AssetSet()

        async def save(url: str) -> None:
            while under_way := self._pictures_under_way.get(url):
                await under_way.wait()
            known = self._library.picture(url)
            is_there = known is not None and self._mirror.exists(known.path)
            if known and (known.fresh or (is_there and not has_changed)):
                return
            self._pictures_under_way[url] = asyncio.Event()
            try:
                path, problem = await self._picture(url, page.url, budget)
                self._library.put_picture(
                    url, path or (known.path if known and is_there else ""), problem
                )
            finally:
                self._pictures_under_way.pop(url).set()

        await for_each(urls[:MAX_PAGE_ASSETS], save, self._plan.concurrency)

    async def _picture(self, url: str, referer: str, budget: AssetSet) -> tuple[str, str]:
        """Its path in the folder, or else what went wrong."""
        try:
            budget.check_room(0)
            capture = await self._paced(
                url,
                lambda: self._reader.fetch(url, max_bytes=MAX_ASSET_BYTES, referer=referer),
                counts=False,
            )
        except (ClipdownError, LeftAloneError) as error:
            return "", error.message
        assert isinstance(capture.body, bytes)
        if asset := budget.add(url, capture.body):
            self._mirror.write_asset(asset)
        return (asset.path, "") if asset else ("", budget.failed[url])
