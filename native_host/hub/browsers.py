"""Several browsers and profiles as one set of tabs."""

import asyncio
import builtins
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from clipdown.errors import BrowserUnavailableError, ClipdownError, InvalidRequestError
from clipdown.models import Capture
from clipdown.options import Options
from clipdown.sources.tab import Tab, capture_deadline

ANSWER_SECONDS = 5.0  # for a question that never involves the person

Standing = dict[str, Any]
_Answer = TypeVar("_Answer")

_log = logging.getLogger(__name__)


class BrowserTabs(Protocol):
    """One browser profile. In `capture`, `options.tab` is one of its own tab ids."""

    name: str

    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture: ...

    async def list(self) -> builtins.list[Tab]: ...

    async def standing(self, url: str) -> Standing:
        """`open`, `granted`, `focused_at` and `grants`. It asks nobody, and no agent sees it."""


class Browsers:
    """Implements Tabs. A browser's id comes from its host process, so a takeover keeps it."""

    def __init__(self) -> None:
        self._browsers: dict[str, BrowserTabs] = {}

    def add(self, pid: int, browser: BrowserTabs) -> None:
        self._browsers[f"b{pid}"] = browser

    def remove(self, pid: int, browser: BrowserTabs) -> None:
        if self._browsers.get(f"b{pid}") is browser:
            del self._browsers[f"b{pid}"]

    def describe(self) -> builtins.list[dict[str, str]]:
        return [{"id": key, "name": browser.name} for key, browser in self._browsers.items()]

    async def list(self) -> builtins.list[Tab]:
        listed = await self._ask_each(lambda browser: browser.list())
        return [
            tab | {"id": f"{key}:{tab['id']}", "browser": browser.name}
            for key, browser, tabs in listed
            for tab in tabs
        ]

    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture:
        _, browser, _ = await self._choose(url, options)
        own_id = (options.tab or "").partition(":")[2] or None
        async with capture_deadline(options):
            return await browser.capture(url, replace(options, tab=own_id), snapshot=snapshot)

    async def grants(self, url: str, options: Options) -> str | None:
        key, _, standing = await self._choose(url, options)
        return f"{key} {standing['grants']}" if standing.get("grants") else None

    async def aclose(self) -> None:
        """Each browser belongs to whoever added it."""

    async def _choose(self, url: str, options: Options) -> tuple[str, BrowserTabs, Standing]:
        named = options.tab and options.tab.partition(":")[0]
        if options.tab and self._browsers and named not in self._browsers:
            raise InvalidRequestError(
                "The browser of that tab is no longer connected. List the tabs again."
            )
        standings = await self._ask_each(lambda browser: browser.standing(url), named)
        return max(standings, key=lambda answer: _rank(answer[2]))

    async def _ask_each(
        self, question: Callable[[BrowserTabs], Awaitable[_Answer]], only: str | None = None
    ) -> builtins.list[tuple[str, BrowserTabs, _Answer]]:
        """The answers of the browsers that give one: a frozen browser must not hide the rest."""
        answers = []

        async def ask(key: str, browser: BrowserTabs) -> None:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    answers.append((key, browser, await question(browser)))
            except (TimeoutError, ClipdownError) as error:
                _log.warning("Browser %s did not answer (%s).", key, type(error).__name__)

        asked = [pair for pair in self._browsers.items() if only in (None, pair[0])]
        await asyncio.gather(*(ask(*pair) for pair in asked))
        if not answers:
            raise BrowserUnavailableError(
                "The browser does not answer. Check that it is running, and try again."
                if asked
                else "No browser is connected. Open one that has the clipdown extension; "
                "`clipdown install` sets it up and `clipdown doctor` checks it."
            )
        return sorted(answers, key=lambda answer: answer[0])


def _rank(standing: Standing) -> tuple[bool, bool, float]:
    """A profile that granted the site, then one that shows the page, then the last one used."""
    return standing["granted"], standing["open"], standing["focused_at"]
