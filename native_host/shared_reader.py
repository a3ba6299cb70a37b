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
HEAVY_SECONDS = 1.0  # an ordinary page takes a hundredth of this

_Result = TypeVar("_Result")
_client_share: ContextVar[asyncio.Semaphore | None] = ContextVar("client_share", default=None)


def begin_client() -> None:
    """From here on, this task and those that it starts count as one client."""
    _client_share.set(asyncio.Semaphore(MAX_CLIENT_WORKERS))


class SharedReader(Reader):
    """Runs a conversion on each core. One that proves heavy goes on, but gives up its turn.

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

    async def run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        async with _client_share.get() or nullcontext():
            await self._turns.acquire()
            has_turn = True

            def give_up_turn() -> None:
                nonlocal has_turn
                if has_turn:
                    has_turn = False
                    self._turns.release()

            timer = asyncio.get_running_loop().call_later(HEAVY_SECONDS, give_up_turn)
            try:
                return await super().run(function, *arguments)
            finally:
                timer.cancel()
                give_up_turn()
