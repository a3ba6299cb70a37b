"""Saving the pictures of a crawl's pages, each once a run."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clipdown.archive.assets import MAX_ASSET_BYTES, AssetSet
from clipdown.archive.crawl.hosts import Hosts
from clipdown.archive.crawl.library import Library, Picture, validators_for, validators_of
from clipdown.archive.crawl.mirror import Mirror
from clipdown.archive.tasks import for_each
from clipdown.errors import ClipdownError
from clipdown.models import Capture
from clipdown.sources.static import NotModified

if TYPE_CHECKING:
    from clipdown.reader import Reader

PARALLEL_PICTURES = 4  # of one page


class Gallery:
    def __init__(self, reader: "Reader", hosts: Hosts, library: Library, mirror: Mirror) -> None:
        self._reader = reader
        self._hosts = hosts
        self._library = library
        self._mirror = mirror
        self._under_way: dict[str, asyncio.Event] = {}

    async def save(self, urls: Sequence[str], page: str) -> None:
        assets = AssetSet()

        async def save_one(url: str) -> None:
            while under_way := self._under_way.get(url):
                await under_way.wait()
            known = self._library.picture(url)
            if known and known.fresh:
                return
            if not (known and self._mirror.exists(known.path)):
                known = Picture()
            self._under_way[url] = asyncio.Event()
            try:
                self._library.put_picture(url, await self._refreshed(url, page, known, assets))
            finally:
                self._under_way.pop(url).set()

        await for_each(urls, save_one, PARALLEL_PICTURES)

    async def _refreshed(self, url: str, page: str, known: Picture, assets: AssetSet) -> Picture:
        """If it cannot be had now, an earlier copy stays."""

        async def fetch() -> Capture:
            return await self._reader.fetch(
                url, max_bytes=MAX_ASSET_BYTES, referer=page, validators=validators_for(known)
            )

        try:
            assets.check_room(0)
            capture = await self._hosts.request(url, fetch)
        except NotModified:
            return known
        except ClipdownError as error:
            return known._replace(problem=error.message)
        assert isinstance(capture.body, bytes)
        if (asset := assets.add(url, capture.body)) is None:
            return known._replace(problem=assets.failed[url])
        self._mirror.write_asset(asset)
        return Picture(asset.path, "", *validators_of(capture.headers))
