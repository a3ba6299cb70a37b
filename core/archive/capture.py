"""Keeping one page for good: its Markdown, its look, and what is needed to convert it again."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from clipdown.archive.assets import MAX_ASSET_BYTES, MAX_PAGE_ASSET_BYTES, MAX_PAGE_ASSETS
from clipdown.archive.folder import SCREENSHOT, check_replaceable, write_capture
from clipdown.archive.keepsake import Keepsake, make_keepsake, self_contained
from clipdown.archive.tasks import for_each
from clipdown.errors import BrowserUnavailableError, ClipdownError, InvalidRequestError
from clipdown.models import Document, Page, Resource
from clipdown.options import Options, ReadOptions
from clipdown.version import VERSION

if TYPE_CHECKING:
    from clipdown.reader import Reader

PARALLEL_FETCHES = 6  # as a browser does
MAX_ROUNDS = 4  # a stylesheet names another, which names a font
_VIEWS = ("max_tokens", "cursor", "section", "query", "outline")
_RECORDED_OPTIONS = ("mode", "scope", "select", "exclude", "wait_for", "links", "images")


@dataclass(frozen=True, slots=True)
class SavedCapture:
    folder: Path
    document: Document  # with the pictures' own URLs
    assets: int
    failed: Mapping[str, str]  # what the page shows and the folder lacks, by URL, with the cause


async def capture(
    reader: "Reader", url: str, folder: str | Path, **options: Unpack[ReadOptions]
) -> SavedCapture:
    """Keep `url` in `folder`. An earlier capture there stays whole until this one is."""
    folder, checked = Path(folder), Options.parse(options)
    if any(getattr(checked, name) for name in _VIEWS):
        raise InvalidRequestError(
            f"A capture keeps the whole page. Use {', '.join(_VIEWS)} when you read it."
        )
    check_replaceable(folder)
    page = await _load(reader, url, checked)
    collector = _Collector(reader, page, checked.timeout)
    keepsake = await collector.keepsake()
    files = dict(keepsake.files)
    try:
        if screenshot := await _screenshot(page, keepsake):
            files[SCREENSHOT] = screenshot
    except ClipdownError as error:
        page = _warned(page, f"There is no screenshot. {error.message}")
    failed = {
        url: collector.failed.get(url.partition("#")[0], cause)
        for url, cause in keepsake.failed.items()
    }
    facts = page.document.to_dict() | {
        "requested_url": url,
        "clipdown": VERSION,
        "options": {name: asdict(checked)[name] for name in _RECORDED_OPTIONS},
        "pictures": keepsake.pictures,
        "failed": failed,
    }
    for name in ("markdown", "next_cursor", "left_out"):
        del facts[name]
    write_capture(folder, page.capture, files, keepsake.assets, facts)
    return SavedCapture(folder, page.document, len(keepsake.assets), failed)


async def _load(reader: "Reader", url: str, options: Options) -> Page:
    try:
        return await reader.load(url, options, snapshot=True)
    except BrowserUnavailableError as error:
        if options.mode != "auto":
            raise
        warning = f"There is no screenshot, and page.html is the page as served. {error.message}"
    return _warned(await reader.load(url, options), warning)  # raises again if it needs a browser


async def _screenshot(page: Page, keepsake: Keepsake) -> bytes | None:
    """The extension may not picture a tab, so the copy is pictured instead."""
    snapshot = page.capture.snapshot
    if snapshot is None or snapshot.screenshot:
        return snapshot.screenshot if snapshot else None
    from clipdown.sources.browser import screenshot_of

    return await screenshot_of(self_contained(keepsake))


def _warned(page: Page, warning: str) -> Page:
    document = replace(page.document, warnings=(*page.document.warnings, warning))
    return replace(page, document=document)


class _Collector:
    """Fetches what a page uses and its source did not deliver."""

    def __init__(self, reader: "Reader", page: Page, timeout: float) -> None:
        self._reader = reader
        self._page = page
        self._deadline = time.monotonic() + timeout
        snapshot = page.capture.snapshot
        self._resources = dict(snapshot.resources) if snapshot else {}
        self._room = MAX_PAGE_ASSET_BYTES
        self._asked: set[str] = set()
        self.failed: dict[str, str] = {}

    async def keepsake(self) -> Keepsake:
        capture, document = self._page.capture, self._page.document
        look = capture.snapshot.html if capture.snapshot else None
        bare = replace(capture, snapshot=None, body="" if look else capture.body)
        for remaining in reversed(range(MAX_ROUNDS + 1)):
            keepsake = await self._reader.run(make_keepsake, bare, document, look, self._resources)
            # The headless browser has loaded all that the page's styles really use.
            wanted = [
                url
                for url, is_needed in sorted(keepsake.missing.items(), key=lambda item: not item[1])
                if url not in self._asked and (is_needed or capture.source != "browser")
            ][: MAX_PAGE_ASSETS - len(self._asked)]
            if not (wanted and remaining):
                break
            self._asked.update(wanted)
            held = len(self._resources)
            await for_each(wanted, self._fetch, PARALLEL_FETCHES)
            if len(self._resources) == held:
                break
        return keepsake

    async def _fetch(self, url: str) -> None:
        timeout = round(self._deadline - time.monotonic(), 1)
        if url.startswith("blob:"):
            return
        if timeout <= 0 or self._room <= 0:
            self.failed[url] = "The time or the room for the page's pictures ran out."
            return
        try:
            fetched = await self._reader.fetch(
                url,
                max_bytes=MAX_ASSET_BYTES,
                timeout=timeout,
                referer=self._page.capture.url,
            )
        except ClipdownError as error:
            self.failed[url] = error.message
            return
        assert isinstance(fetched.body, bytes)
        self._room -= len(fetched.body)
        self._resources[url] = Resource(fetched.body, fetched.headers.get("content-type", ""))
