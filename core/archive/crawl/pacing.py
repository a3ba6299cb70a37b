"""How hard a crawl leans on one host, and when it leaves the host alone."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from clipdown.errors import BlockedError, ClipdownError, DeadlineError, HttpError, NetworkError

MAX_ATTEMPTS = 4  # of one URL that gets 429 or 503
FIRST_PAUSE = 1.0  # seconds, doubled each time, where the server names no time
MAX_PAUSE = 300.0  # a host that asks for longer is left for a later run
MAX_PAUSES = 5  # in a row
MAX_REFUSALS = 8  # in a row; a few private pages side by side are not a ban
MAX_FAILURES = 12  # in a row, with no answer at all
RECOVERY = 10  # answers in a row that win back one concurrent request

_SLOW_DOWN = (429, 503)
_REFUSING = (401, 403, 451)
_NO_ANSWER = (502, 504)

T = TypeVar("T")


class LeftAloneError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Host:
    def __init__(self, name: str, concurrency: int) -> None:
        self.name = name
        self.left_alone: tuple[str, str] | None = None  # a code and a message
        self._most = self._limit = concurrency
        self._running = 0
        self._door = asyncio.Lock()  # first come, first served
        self._changed = asyncio.Event()
        self._last_end = asyncio.get_running_loop().time()  # robots.txt was a request too
        self._paused_until = 0.0
        self._round = 0  # goes up with each pause
        self._pauses = self._refusals = self._failures = self._answers = 0

    async def request(
        self, send: Callable[[], Awaitable[T]], delay: float, *, counts: bool = True
    ) -> T:
        """Call `send` in its turn, and again if the host says to come back. Refusals are final.

        A request that does not count, such as a guess at a sitemap, cannot get the host left alone
        by being refused.
        """
        attempt = 0
        while True:
            attempt += 1
            began_in = await self._enter(delay)
            try:
                result = await send()
            except ClipdownError as error:
                if not self._note(error, began_in, attempt, counts):
                    raise
            else:
                self._answered(counts)
                return result
            finally:
                self._running -= 1
                self._last_end = asyncio.get_running_loop().time()
                self._changed.set()

    async def _enter(self, delay: float) -> int:
        now = asyncio.get_running_loop().time
        async with self._door:
            while not self.left_alone:
                # A delay runs from the end of one request to the start of the next.
                start = max(self._paused_until, self._last_end + delay)
                has_room = self._running < (1 if delay else self._limit)
                if has_room and start <= now():
                    self._running += 1
                    return self._round
                self._changed.clear()
                try:
                    async with asyncio.timeout_at(start if has_room else None):
                        await self._changed.wait()
                except TimeoutError:
                    continue
            raise LeftAloneError(*self.left_alone)

    def _answered(self, counts: bool) -> None:
        self._pauses = self._failures = 0
        self._refusals = 0 if counts else self._refusals
        self._answers += 1
        if self._answers % RECOVERY == 0:
            self._limit = min(self._limit + 1, self._most)

    def _note(self, error: ClipdownError, began_in: int, attempt: int, counts: bool) -> bool:
        """Take in a failure, and say whether to try again."""
        status = error.details.get("http_status") if isinstance(error, HttpError) else None
        if status in _SLOW_DOWN:
            self._pause(error.details.get("retry_after"), began_in)
            return attempt < MAX_ATTEMPTS and not self.left_alone
        if isinstance(error, BlockedError) or status in _REFUSING:
            self._refusals += counts
            if self._refusals >= MAX_REFUSALS:
                self._leave("host_refusing", f"refused {MAX_REFUSALS} pages in a row")
            return False
        if isinstance(error, NetworkError | DeadlineError) or status in _NO_ANSWER:
            self._failures += 1
            if self._failures >= MAX_FAILURES:
                self._leave("host_unreachable", f"failed {MAX_FAILURES} requests in a row")
            return False
        self._answered(counts=False)
        return False

    def _pause(self, asked: float | None, began_in: int) -> None:
        if began_in == self._round:  # those already under way belong to the same complaint
            self._round += 1
            self._pauses += 1
        self._limit, self._answers = 1, 0
        pause = FIRST_PAUSE * 2 ** max(self._pauses - 1, 0) if asked is None else asked
        self._paused_until = max(self._paused_until, asyncio.get_running_loop().time() + pause)
        if pause > MAX_PAUSE:
            self._leave("host_refusing", f"asked us to wait {pause:.0f} seconds")
        elif self._pauses > MAX_PAUSES:
            self._leave("host_refusing", "kept asking us to slow down")

    def _leave(self, code: str, cause: str) -> None:
        message = f"{self.name} {cause}, so it was left alone. Run the same command later."
        self.left_alone = self.left_alone or (code, message)
