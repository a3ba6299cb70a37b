"""A browser that starts on first need, keeps a page ready, and goes away when idle."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from clipdown.errors import (
    BrowserUnavailableError,
    BusyError,
    ClipdownError,
    DeadlineError,
    InternalError,
    InvalidRequestError,
)
from clipdown.models import Capture
from clipdown.policy.gate import Gate
from clipdown.sources.browser.instance import Instance
from clipdown.sources.browser.protocol import ProtocolError
from clipdown.sources.browser.render import render
from clipdown.sources.browser.tab import Tab
from clipdown.urls import parse_url

MAX_PAGES = 4
IDLE_SECONDS = 120.0


class Browser:
    def __init__(
        self, gate: Gate, *, max_pages: int = MAX_PAGES, idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self._gate = gate
        self._slots = asyncio.Semaphore(max_pages)
        self._idle_seconds = idle_seconds
        self._instance: Instance | None = None
        self._spare: asyncio.Task[Tab] | None = None
        self._reads = 0
        self._is_closed = False
        self._idle_timer: asyncio.TimerHandle | None = None
        self._chores: set[asyncio.Task[None]] = set()

    async def render(
        self, url: str, *, wait_for: str | None = None, deadline: float, snapshot: bool = False
    ) -> Capture:
        """The page once it is done. `deadline` is in the event loop's time."""
        url = str(parse_url(url))
        try:
            async with asyncio.timeout_at(deadline):
                await self._slots.acquire()
        except TimeoutError:
            raise BusyError(
                f"The browser was busy with other pages until time ran out for {url}. "
                "Read fewer at once, or give it longer with --timeout."
            ) from None
        self._reads += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            instance, tab = await self._take_tab(url, deadline)
            try:
                reading = render(
                    tab, self._gate, url, wait_for=wait_for, deadline=deadline, snapshot=snapshot
                )
                return await _while_alive(instance, reading, url)
            finally:
                self._chore(self._put_away(instance, tab))
        finally:
            self._slots.release()
            self._reads -= 1
            if not self._reads and self._instance:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(self._idle_seconds, self._retire)

    async def aclose(self) -> None:
        self._is_closed = True
        self._retire()
        while self._chores:
            await asyncio.wait(self._chores)

    async def _take_tab(self, url: str, deadline: float) -> tuple[Instance, Tab]:
        try:
            async with asyncio.timeout_at(deadline):
                # A browser or a page that died while it waited is only noticed when it is used.
                with suppress(ProtocolError):
                    return await self._next_tab()
                return await self._next_tab()
        except TimeoutError:
            raise DeadlineError(
                f"The browser did not start in time for {url}. Give it longer with --timeout."
            ) from None
        except ProtocolError as error:
            raise _stopped(url) from error

    async def _next_tab(self) -> tuple[Instance, Tab]:
        if self._is_closed:
            raise InvalidRequestError("This Reader is closed. Make a new one.")
        if self._instance and self._instance.ended.done():
            self._retire()
        instance = self._instance = self._instance or Instance()
        opening, self._spare = self._spare or self._open_tab(instance), None
        try:
            tab = await asyncio.shield(opening)
            await tab.page.send("Runtime.evaluate", expression="0")
        except BaseException:
            self._chore(_discard(opening))
            raise
        return instance, tab

    def _open_tab(self, instance: Instance, *, warm: bool = False) -> asyncio.Task[Tab]:
        opening = asyncio.create_task(instance.new_tab(self._gate.allow_private, warm=warm))
        opening.add_done_callback(lambda done: done.cancelled() or done.exception())
        return opening

    async def _put_away(self, instance: Instance, tab: Tab) -> None:
        if instance is self._instance and self._spare is None and not instance.ended.done():
            self._spare = self._open_tab(instance, warm=True)
        if not await tab.aclose() and instance is self._instance:
            self._retire()

    def _retire(self) -> None:
        instance, spare = self._instance, self._spare
        self._instance = self._spare = None
        if self._idle_timer:
            self._idle_timer.cancel()
        if instance:
            self._chore(instance.aclose())
        if spare:
            self._chore(_discard(spare))

    def _chore(self, work: Coroutine[Any, Any, None]) -> None:
        """Tidying up, which no read waits for."""
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)


async def _discard(opening: asyncio.Task[Tab]) -> None:
    await asyncio.wait([opening])
    if not opening.cancelled() and not opening.exception():
        await opening.result().aclose()


async def _while_alive(
    instance: Instance, reading: Coroutine[Any, Any, Capture], url: str
) -> Capture:
    work = asyncio.create_task(reading)
    try:
        ends: list[asyncio.Future[Any]] = [work, instance.ended]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if instance.ended.done():
            raise _stopped(url)
        return work.result()
    except ProtocolError as error:
        raise InternalError(
            f"The browser could not read {url} ({error!s:.200}). Try again, or use --mode static."
        ) from error
    finally:
        work.cancel()
        await asyncio.gather(work, return_exceptions=True)


def _stopped(url: str) -> ClipdownError:
    return BrowserUnavailableError(
        f"The browser stopped while it was reading {url}. Try again; a new one will start.",
        url=url,
    )
