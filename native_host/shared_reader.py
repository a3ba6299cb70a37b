"""A Reader for many callers at once: heavy pages stall nobody else, and no host is rushed."""

import asyncio
import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

from clipdown.reader import Reader
from clipdown.sources.tab import Tabs

MAX_WORKERS = 12
MAX_CLIENT_WORKERS = MAX_WORKERS // 2
STALL_SECONDS = 1.0  # with no conversion finishing; an ordinary one takes a hundredth of it

_Result = TypeVar("_Result")
_client_share: ContextVar[asyncio.Semaphore | None] = ContextVar("client_share", default=None)


def begin_client() -> None:
    """From here on, this task and those that it starts count as one client."""
    _client_share.set(asyncio.Semaphore(MAX_CLIENT_WORKERS))


class SharedReader(Reader):
    """Runs a conversion on each core. When none finishes, they go on but give up their turns.

    So ordinary load starts few processes, and a queue never waits long behind a heavy page.
    """

    def __init__(
        self, tabs: Tabs, allow_private: Iterable[str], ignore_robots: Iterable[str]
    ) -> None:
        super().__init__(
            allow_private=allow_private,
            ignore_robots=ignore_robots,
            workers=MAX_WORKERS,
            polite=True,
            tabs=tabs,
        )
        self._turns = asyncio.Semaphore(min(os.cpu_count() or 1, MAX_CLIENT_WORKERS))
        self._finished = 0

    async def run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        assert self._workers is not None
        async with _client_share.get() or nullcontext():
            await self._turns.acquire()
            started = asyncio.Event()
            watch = asyncio.create_task(self._until_stalled(started))
            watch.add_done_callback(lambda _: self._turns.release())
            try:
                self._check_open()
                return await self._workers.run(function, *arguments, on_start=started.set)
            finally:
                self._finished += 1
                watch.cancel()

    async def _until_stalled(self, started: asyncio.Event) -> None:
        await started.wait()  # a slow start is no stall: more processes would only slow it further
        finished = None
        while finished != self._finished:
            finished = self._finished
            await asyncio.sleep(STALL_SECONDS)
