"""Finding the pages that no link leads to, in a site's sitemaps and its `llms.txt`."""

from collections import Counter
from typing import TYPE_CHECKING

from clipdown.archive.addresses import absolute
from clipdown.archive.crawl.frontier import Frontier
from clipdown.archive.crawl.hosts import Hosts
from clipdown.archive.crawl.keys import page_key
from clipdown.archive.crawl.lists import MAX_LIST_BYTES, Listing, read_listing
from clipdown.archive.crawl.scope import Scope
from clipdown.errors import ClipdownError

if TYPE_CHECKING:
    from clipdown.reader import Reader

MAX_LISTS = 1000  # an index may name itself under ever new URLs
MAX_LISTED = 500_000  # a small folder of a site with millions of pages
MAX_GUESSED_FOLDERS = 4  # of one site, for a file of URLs that lie in hundreds
_USUAL_NAMES = ("sitemap.xml", "llms.txt")
_OTHER_NAMES = ("sitemap_index.xml", "sitemap.xml.gz")


class Discovery:
    def __init__(self, reader: "Reader", hosts: Hosts, frontier: Frontier, scope: Scope) -> None:
        self._reader = reader
        self._hosts = hosts
        self._frontier = frontier
        self._scope = scope
        self._read = self._listed = 0
        self._has_looked = False
        self.warnings: list[str] = []

    async def next_listing(self) -> tuple[str, Listing] | None:
        """The URL and the pages of one more list. The caller commits it with the pages."""
        if not self._has_looked:
            self._has_looked = True
            await self._look_for_lists()
        if (entry := self._frontier.next_list()) is None:
            return None
        if self._read >= MAX_LISTS or self._listed >= MAX_LISTED:
            self.warnings.append(f"Only the first {self._read} sitemaps were read.")
            return None
        url, is_guess = entry
        self._read += not is_guess
        listing = Listing()
        try:
            if self._scope.has_host(url):
                listing = await self._listing(url)
            else:
                self.warnings.append(f"The sitemap {url} is on another site, and was not read.")
        except ClipdownError as error:
            if not is_guess:
                self.warnings.append(f"{url} could not be read. {error.message}")
            elif url.endswith(f"/{_USUAL_NAMES[0]}"):
                folder = url.removesuffix(_USUAL_NAMES[0])
                self._frontier.add_lists((folder + name for name in _OTHER_NAMES), guessed=True)
        self._frontier.add_lists(listing.sitemaps, guessed=False)
        self._listed += len(listing.pages)
        self._frontier.finish_list(url)
        return url, listing

    async def _listing(self, url: str) -> Listing:
        capture = await self._hosts.request(
            url, lambda: self._reader.fetch(url, max_bytes=MAX_LIST_BYTES)
        )
        return await self._reader.run(read_listing, capture.body, url)

    async def _look_for_lists(self) -> None:
        guessed: Counter[str] = Counter()
        for (_, folder), origin in sorted(
            self._frontier.roots(), key=lambda row: row[0][1].count("/")
        ):
            if not guessed[origin]:
                try:
                    named = (await self._reader.robots(origin)).sitemaps
                except ClipdownError:
                    continue  # its pages' rows have the cause
                keys = (page_key(absolute(url, origin) or "") for url in named)
                self._frontier.add_lists(filter(None, keys), guessed=False)
            guessed[origin] += 1
            if guessed[origin] <= MAX_GUESSED_FOLDERS:
                urls = (origin + place + name for place in (folder, "/") for name in _USUAL_NAMES)
                self._frontier.add_lists(urls, guessed=True)
