"""Turning the state into what people use: the pages' files, `pages.jsonl` and `chunks.jsonl`."""

import asyncio
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote

from clipdown.archive.assets import digest
from clipdown.archive.crawl.frontier import Frontier
from clipdown.archive.crawl.layout import relative_link
from clipdown.archive.crawl.library import Kept, Library
from clipdown.archive.crawl.mirror import CHUNKS, PAGES, Mirror
from clipdown.archive.crawl.prepare import Link, filled, json_line
from clipdown.markdown.escaping import link_destination

PAGES_VERSION = 1
_REMEMBERED_PAGES = 1024
_quoted = lru_cache(4096)(quote)
_EDITED = "edited"
_EDITED_WARNING = (
    "The file has been edited, so it was left as it is. Remove it to get the new page."
)


class _Target(NamedTuple):
    path: str
    slugs: dict[str, str]  # of the heading that each of its ids falls under


class Publisher:
    def __init__(
        self, frontier: Frontier, library: Library, mirror: Mirror, save_images: bool
    ) -> None:
        self._frontier = frontier
        self._library = library
        self._mirror = mirror
        self._save_images = save_images
        self.edited: list[str] = []
        self.chunk_count = self.missing_pictures = 0

    async def publish_all(self) -> None:
        """Bring every file up to date with its page and its neighbours. Others are not touched."""
        find = lru_cache(_REMEMBERED_PAGES)(self._find)
        for kept in self._library:
            links = self._library.part(kept.url, "links")
            addresses = list(self._addresses(kept, links, find))
            made_from = "\n".join([kept.edition, kept.conversion, *addresses])
            signature = digest(made_from.encode(errors="replace"))
            if signature != kept.published or not self._mirror.exists(kept.path):
                content = filled(self._library.raw_part(kept.url, "template"), addresses)
                if not self._mirror.write(kept.path, content):
                    signature = _EDITED
                    self.edited.append(kept.path)
                self._library.set_published(kept.url, signature)
            await asyncio.sleep(0)  # where Ctrl-C can take effect

    def _find(self, key: str) -> _Target | None:
        kept = self._library.resolve(key)
        return _Target(kept.path, self._library.part(kept.url, "anchors")) if kept else None

    def _addresses(
        self, kept: Kept, links: list[Link], find: Callable[[str], _Target | None]
    ) -> Iterator[str]:
        relative = cache(partial(relative_link, kept.path))
        for url, page, place in links:
            picture = self._library.picture(url) if self._save_images and not page else None
            if picture and picture.path:
                yield relative(picture.path)
            elif page and (target := find(page)):
                slug = target.slugs.get(place, place)
                yield relative(target.path) + (f"#{_quoted(slug)}" if slug else "")
            else:
                yield link_destination(url)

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
