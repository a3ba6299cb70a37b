"""When a crawl slows down for a host, and when it leaves the host alone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, TypeVar

from clipdown.archive.crawl.plan import Plan
from clipdown.archive.crawl.scope import host_and_path
from clipdown.errors import BlockedError, ClipdownError, DeadlineError, NetworkError
from clipdown.policy.pace import Lane

if TYPE_CHECKING:
    from clipdown.reader import Reader

MAX_ATTEMPTS = 4  # of one URL that gets 429 or 503
FIRST_PAUSE = 1.0  # seconds, doubled each time, where the server names no time
MAX_PAUSE = 300.0  # a host that asks for longer is left for a later run
MAX_PAUSES = 5  # in a row
MAX_REFUSALS = 8  # in a row; a few private pages side by side are not a ban
MAX_FAILURES = 12  # in a row, with no answer at all
RECOVERY = 10  # answers in a row that win back one concurrent request

_SLOW_DOWN = (429, 503)
_NO_ANSWER = (502, 504)

T = TypeVar("T")


class HostRefusingError(ClipdownError):
    code = "host_refusing"


class HostUnreachableError(ClipdownError):
    code = "host_unreachable"


class Hosts:
    def __init__(self, reader: "Reader", plan: Plan) -> None:
        self._reader = reader
        self._plan = plan
        self._hosts: dict[str, _Host] = {}

    async def request(
        self, url: str, send: Callable[[], Awaitable[T]], *, is_page: bool = False
    ) -> T:
        """Call `send` in its turn, and again if the host says to come back. Refusals are final.

        Only refused pages count against a host: many refuse guesses at sitemaps, or their pictures.
        """
        name, _ = host_and_path(url)
        delay = max(self._plan.delay, await self._reader.admit(url))
        if name not in self._hosts:
            self._hosts[name] = _Host(name, self._plan.concurrency)
            self._hosts[name].lane.pause(delay)  # robots.txt was a request too
        return await self._hosts[name].request(send, delay, is_page)

    def left_alone(self) -> list[ClipdownError]:
        return [host.verdict for host in self._hosts.values() if host.verdict]


class _Host:
    def __init__(self, name: str, concurrency: int) -> None:
        self.lane = Lane(concurrency)
        self.verdict: ClipdownError | None = None
        self._name = name
        self._concurrency = concurrency
        self._waiting: set[asyncio.Timeout] = set()
        self._round = 0  # goes up with each pause
        self._pauses = self._refusals = self._failures = self._answers = 0

    async def request(self, send: Callable[[], Awaitable[T]], delay: float, is_page: bool) -> T:
        attempt = 0
        while True:
            attempt += 1
            async with AsyncExitStack() as turn:
                await self._wait_for_turn(turn, delay)
                began_in = self._round
                try:
                    result = await send()
                except ClipdownError as error:
                    is_busy = self._note(error, began_in, is_page)
                    if not is_busy or attempt == MAX_ATTEMPTS or self.verdict:
                        raise
                else:
                    self._refusals = 0 if is_page else self._refusals
                    self._answered()
                    return result

    async def _wait_for_turn(self, turn: AsyncExitStack, delay: float) -> None:
        """The wait ends early if the host is left alone meanwhile."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self.verdict else None) as waiting:
                self._waiting.add(waiting)
                try:
                    await turn.enter_async_context(self.lane.turn(delay))
                finally:
                    self._waiting.discard(waiting)
        if self.verdict:
            raise type(self.verdict)(self.verdict.message)

    def _answered(self) -> None:
        self._pauses = self._failures = 0
        self._answers += 1
        if self._answers % RECOVERY == 0:
            self.lane.limit = min(self.lane.limit + 1, self._concurrency)

    def _note(self, error: ClipdownError, began_in: int, is_page: bool) -> bool:
        """Take in a failure. True if the host is only busy."""
        status = None if "bot_check" in error.details else error.details.get("http_status")
        if status in _SLOW_DOWN:
            self._pause(error.details.get("retry_after"), began_in)
        elif isinstance(error, BlockedError):
            self._refusals += is_page
            if self._refusals >= MAX_REFUSALS:
                self._leave(HostRefusingError, f"refused {MAX_REFUSALS} pages in a row")
        elif isinstance(error, NetworkError | DeadlineError) or status in _NO_ANSWER:
            self._failures += 1
            if self._failures >= MAX_FAILURES:
                self._leave(HostUnreachableError, f"failed {MAX_FAILURES} requests in a row")
        else:
            self._answered()
        return status in _SLOW_DOWN

    def _pause(self, asked: float | None, began_in: int) -> None:
        if began_in == self._round:  # those already under way belong to the same complaint
            self._round += 1
            self._pauses += 1
        self.lane.limit, self._answers = 1, 0
        pause = FIRST_PAUSE * 2 ** max(self._pauses - 1, 0) if asked is None else asked
        self.lane.pause(pause)
        if pause > MAX_PAUSE:
            self._leave(HostRefusingError, f"asked us to wait {pause:.0f} seconds")
        elif self._pauses > MAX_PAUSES:
            self._leave(HostRefusingError, "kept asking us to slow down")

    def _leave(self, kind: type[ClipdownError], cause: str) -> None:
        if self.verdict is None:
            self.verdict = kind(f"{self._name} {cause}, so it was left alone. Try again later.")
            for waiting in self._waiting:
                waiting.reschedule(0)
