"""Reads URLs: chooses a source, applies the policies and runs the pipeline."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack

from yarl import URL

from clipdown.cache import PageCache
from clipdown.errors import DeadlineError, InvalidRequestError
from clipdown.formats.media import MAX_BYTES, declared_kind
from clipdown.models import Capture, Document, Page
from clipdown.options import DEFAULT_TIMEOUT, Options, ReadOptions
from clipdown.pipeline import NeedsBrowser, Refresh, examine_apart
from clipdown.policy.addresses import HostList
from clipdown.policy.gate import Gate
from clipdown.policy.pace import Pace
from clipdown.policy.robots import Rules
from clipdown.selectors import compile_selector
from clipdown.settings import load_settings
from clipdown.sources.http import BodyLimit, HttpClient
from clipdown.sources.static import Request, StaticSource, Trail, fetch_rules, next_hop
from clipdown.urls import parse_url
from clipdown.views import asks_for_a_view, present
from clipdown.workers import Workers

if TYPE_CHECKING:
    from clipdown.sources.browser import Browser
    from clipdown.sources.tab import Tabs

Result = TypeVar("Result")

_MAX_INLINE_VIEW = 200_000  # characters; a view of more would stall other reads
_MARKDOWN_FIRST = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
_HTML_FIRST = "text/html, application/xhtml+xml, */*;q=0.5"


class Reader:
    """Keeps connections, robots.txt files, recent pages and the browser warm between reads.

    `allow_private` and `ignore_robots` list hosts, beside those in the settings file. `person`
    means that the user typed the URLs, so all of their kept credentials apply. With `workers`,
    conversions run in that many processes and are stopped at 30 s. `polite` bounds the requests
    in flight to a host and keeps to its Crawl-delay. A caller that backs off by itself turns off
    `retry_busy`, the retrying of HTTP 503.
    """

    def __init__(
        self,
        *,
        allow_private: Iterable[str] = (),
        ignore_robots: Iterable[str] = (),
        person: bool = False,
        workers: int = 0,
        tabs: "Tabs | None" = None,
        polite: bool = False,
        retry_busy: bool = True,
        cache: Literal["off", "memory", "disk"] = "memory",
    ) -> None:
        settings = load_settings()
        self._gate = Gate(
            HostList(allow_private, settings.allow_private),
            HostList(ignore_robots, settings.ignore_robots),
            lambda origin: fetch_rules(self._client, origin),
            person=person,
        )
        self._person = person
        self._retry_busy = retry_busy
        self._given_tabs = tabs
        self._pace = Pace() if polite else None
        self._cache = None if cache == "off" else PageCache(disk=cache == "disk")
        self._workers = Workers(workers) if workers else None
        self._opened = AsyncExitStack()
        self._closed = False

    @property
    def allow_private(self) -> list[str]:
        return self._gate.allow_private.names

    async def read(self, url: str, **options: Unpack[ReadOptions]) -> Document:
        """A URL as a Document. Raises a ClipdownError."""
        checked = Options.parse(options)
        target = parse_url(url)
        for css in filter(None, (checked.select, checked.exclude)):
            compile_selector(css)  # a slip in one should not cost a fetch
        if self._cache:
            page = await self._cache.page(str(target), checked, self)
        else:
            page = await self.load(str(target), checked)
        return await self.present(page, checked, target.fragment)

    async def present(self, page: Page, options: Options, fragment: str = "") -> Document:
        """The view of a page that the options ask for."""
        is_view = asks_for_a_view(options) or options.max_tokens or fragment
        if is_view and len(page.document.markdown) > _MAX_INLINE_VIEW:
            light = replace(page, capture=replace(page.capture, body=b"", snapshot=None))
            return await self.run(present, light, options, fragment)
        return present(page, options, fragment)

    async def load(
        self,
        url: str,
        options: Options,
        *,
        links: bool = False,
        snapshot: bool = False,
        validators: Mapping[str, str] | None = None,
    ) -> Page:
        """The whole page, fresh from its source. Raises NotModified if `validators` still hold."""
        target = parse_url(url)
        deadline = asyncio.get_running_loop().time() + options.timeout
        if options.mode == "tab":
            capture = await self._tabs.capture(str(target), options, snapshot=snapshot)
            return await self.convert(capture, options, links=links)
        wants_browser = options.mode == "auto" and bool(options.wait_for)
        if options.mode != "browser" and not wants_browser:
            outcome = await self._load_static(target, options, deadline, links, validators or {})
            if isinstance(outcome, Page) and not (snapshot and _is_renderable(outcome, options)):
                return outcome
        async with AsyncExitStack() as turn:
            if self._pace:
                async with _until(deadline, target, options.timeout):
                    delay = await self._gate.admit(target)
                    await turn.enter_async_context(self._pace.turn(target.raw_authority, delay))
            capture = await self._browser.render(
                str(target), wait_for=options.wait_for, deadline=deadline, snapshot=snapshot
            )
        return await self.convert(capture, options, links=links)

    async def _load_static(
        self,
        url: URL,
        options: Options,
        deadline: float,
        links: bool,
        validators: Mapping[str, str],
    ) -> Page | NeedsBrowser:
        needs_html = links or options.select or options.exclude or options.explain
        accept = _HTML_FIRST if needs_html or options.scope == "page" else _MARKDOWN_FIRST
        request = Request({"Accept": accept}, BodyLimit(MAX_BYTES, check=declared_kind), validators)
        trail = Trail()
        while True:
            async with _until(deadline, url, options.timeout):
                capture = await self._static.fetch(url, request, trail)
            outcome = await self._examine(capture, options, links, may_move=True)
            if not isinstance(outcome, Refresh):
                return outcome
            url = next_hop(parse_url(capture.url or ""), outcome.url)

    async def convert(self, capture: Capture, options: Options, *, links: bool = False) -> Page:
        """Run the pipeline on what is already at hand."""
        page = await self._examine(capture, options, links, may_move=False)
        assert isinstance(page, Page)
        return page

    async def _examine(
        self, capture: Capture, options: Options, links: bool, *, may_move: bool
    ) -> Page | Refresh | NeedsBrowser:
        # The snapshot need not travel to a worker, nor the body back.
        sent = replace(capture, snapshot=None)
        outcome = await self.run(examine_apart, sent, options, links, may_move)
        return replace(outcome, capture=capture) if isinstance(outcome, Page) else outcome

    async def fetch(
        self,
        url: str,
        *,
        max_bytes: int = MAX_BYTES,
        timeout: float = DEFAULT_TIMEOUT,
        referer: str | None = None,
        validators: Mapping[str, str] | None = None,
    ) -> Capture:
        """The bytes at a URL, such as a sitemap or a picture, under the same guards as a page."""
        target = parse_url(url)
        headers = {"Accept": "*/*"}
        if referer and referer.startswith(("http://", "https://")):
            headers["Referer"] = (
                f"{parse_url(referer).origin()}/"  # all that a browser tells others
            )
        request = Request(headers, BodyLimit(max_bytes), validators or {})
        async with _until(asyncio.get_running_loop().time() + timeout, target, timeout):
            return await self._static.fetch(target, request, Trail())

    async def admit(self, url: str) -> float:
        """Refuse a URL that robots.txt disallows; otherwise return the site's Crawl-delay."""
        return await self._gate.admit(parse_url(url))

    async def robots(self, url: str) -> Rules:
        """The robots.txt of the URL's origin."""
        return await self._gate.rules(parse_url(url))

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a pure module-level function without stalling the event loop."""
        self._check_open()
        if self._workers:
            return await self._workers.run(function, *arguments)
        return await asyncio.to_thread(function, *arguments)

    async def authority(self, url: str, options: Options) -> str | None:
        """Text that differs whenever what may be read at `url` does; None if no copy may serve."""
        if options.mode == "tab":
            return await self._tabs.grants(url, options)
        gate = self._gate
        hosts = gate.allow_private.names, gate.ignore_robots.names
        return json.dumps([*hosts, self._person, await gate.credentials(url)], sort_keys=True)

    @cached_property
    def _client(self) -> HttpClient:
        self._check_open()
        client = HttpClient(self._gate.allow_private)
        self._opened.push_async_callback(client.aclose)
        return client

    @cached_property
    def _static(self) -> StaticSource:
        return StaticSource(self._client, self._gate, self._pace, self._retry_busy)

    @cached_property
    def _browser(self) -> "Browser":
        from clipdown.sources.browser import Browser

        self._check_open()
        browser = Browser(self._gate)
        self._opened.push_async_callback(browser.aclose)
        return browser

    @cached_property
    def _tabs(self) -> "Tabs":
        if self._given_tabs is not None:
            return self._given_tabs
        from clipdown.sources.tab import HubTabs

        self._check_open()
        tabs = HubTabs()
        self._opened.push_async_callback(tabs.aclose)
        return tabs

    def _check_open(self) -> None:
        if self._closed:
            raise InvalidRequestError("This Reader is closed. Make a new one.")

    async def aclose(self) -> None:
        self._closed = True
        for name in ("_client", "_static", "_browser", "_tabs"):
            vars(self).pop(name, None)
        async with self._opened:
            await self._gate.aclose()
            if self._workers:
                await self._workers.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _is_renderable(page: Page, options: Options) -> bool:
    capture = page.capture
    return options.mode == "auto" and declared_kind(capture.headers, capture.url) in ("html", None)


@asynccontextmanager
async def _until(deadline: float, url: URL, seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout_at(deadline):
            yield
    except TimeoutError:
        raise DeadlineError(
            f"{url} did not arrive within {seconds:g} s. Try again, or raise the timeout.",
            url=str(url),
        ) from None
