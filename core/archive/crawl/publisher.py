"""Turning the state into what people use: the pages' files, `pages.jsonl` and `chunks.jsonl`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from clipdown.archive.assets import digest
from clipdown.archive.crawl.frontier import Frontier
from clipdown.archive.crawl.layout import relative_link
from clipdown.archive.crawl.library import Kept, Library
from clipdown.archive.crawl.mirror import CHUNKS, PAGES, Mirror
from clipdown.archive.crawl.prepare import LocalLinks, json_line, page_file
from clipdown.archive.tasks import for_each

if TYPE_CHECKING:
    from clipdown.reader import Reader

PAGES_VERSION = 1
PARALLEL_FILES = 8
_REMEMBERED_ANCHORS = 64  # pages; an index names thousands of places in a few of them
_EDITED = "edited"
_EDITED_WARNING = (
    "The file has been edited, so it was left as it is. Remove it to get the new page."
)


class Publisher:
    def __init__(
        self,
        reader: "Reader",
        frontier: Frontier,
        library: Library,
        mirror: Mirror,
        save_images: bool,
    ) -> None:
        self._reader = reader
        self._frontier = frontier
        self._library = library
        self._mirror = mirror
        self._save_images = save_images
        self._anchors = lru_cache(_REMEMBERED_ANCHORS)(
            lambda url, edition: library.part(url, "anchors")
        )
        self.edited: list[str] = []
        self.chunk_count = self.missing_pictures = 0

    def draft(self, kept: Kept) -> None:
        """Write a new page at once, with absolute links: most of its neighbours are yet to come."""
        front = self._library.part(kept.url, "front").encode(errors="replace")
        self._mirror.write(kept.path, front + self._library.raw_part(kept.url, "markdown"))

    async def publish_all(self) -> None:
        """Bring every file up to date with its page and its neighbours. Others are not touched."""
        await for_each(self._library, self._publish, PARALLEL_FILES)

    async def _publish(self, kept: Kept) -> None:
        local = self._local_links(kept)
        signature = digest(repr((kept.edition, kept.conversion, local)).encode(errors="replace"))
        if signature == kept.published and self._mirror.exists(kept.path):
            return
        front = self._library.part(kept.url, "front")
        content = await self._reader.run(
            page_file, front, self._library.raw_part(kept.url, "markdown"), local
        )
        if not self._mirror.write(kept.path, content):
            signature = _EDITED
            self.edited.append(kept.path)
        self._library.set_published(kept.url, signature)

    def _local_links(self, kept: Kept) -> LocalLinks:
        pages = {}
        for key, places in self._library.part(kept.url, "targets").items():
            if target := self._library.resolve(key):
                anchors = self._anchors(target.url, target.edition) if places else {}
                slugs = {place: quote(anchors.get(place, place)) for place in places}
                pages[key] = relative_link(kept.path, target.path), slugs
        pictures = {
            url: relative_link(kept.path, picture.path)
            for url in (self._library.part(kept.url, "pictures") if self._save_images else ())
            if (picture := self._library.picture(url)) and picture.path
        }
        return LocalLinks(pages, pictures)

    def write_indexes(self) -> None:
        chunks = (self._library.raw_part(kept.url, "chunks") for kept in self._library)
        self._mirror.write_index(CHUNKS, chunks)
        self._mirror.write_index(PAGES, map(json_line, self._rows()))

    def _rows(self) -> Iterator[dict[str, Any]]:
        self.chunk_count = self.missing_pictures = 0
        for url, status, code, message in self._frontier.rows():
            kept = self._library.get(url)
            if kept and (status == "queued" or (status == "skipped" and not message)):
                status, code = "ok", ""  # from an earlier run; this one did not ask for it
            row = {
                "version": PAGES_VERSION,
                "url": url,
                "status": status,
                "code": code,
                "message": message,
            }
            if kept:
                row |= self._facts(kept)
            elif code in ("duplicate", "redirect"):
                row["same_as"] = self._library.same_as(url)
            if status != "queued":
                yield {name: value for name, value in row.items() if value not in ("", [])}

    def _facts(self, kept: Kept) -> dict[str, Any]:
        facts: dict[str, Any] = {"path": kept.path, **self._library.part(kept.url, "facts")}
        self.chunk_count += facts["chunks"]
        if kept.published == _EDITED:
            facts["warnings"].append(_EDITED_WARNING)
        for url in self._library.part(kept.url, "pictures") if self._save_images else ():
            if (picture := self._library.picture(url)) and not picture.path:
                self.missing_pictures += 1
                facts["warnings"].append(f"The picture {url} keeps its URL. {picture.problem}")
        return facts
