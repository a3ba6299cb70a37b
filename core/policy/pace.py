"""Keeps many reads of one host from becoming a load on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

MAX_PER_HOST = 6  # as many connections as a browser opens


class Lane:
    """The queue for one host. First come, first served."""

    def __init__(self, limit: int = MAX_PER_HOST) -> None:
        self.limit = limit  # requests at once
        self._now = asyncio.get_running_loop().time
        self._door = asyncio.Lock()
        self._changed = asyncio.Event()
        self._users = self._running = 0
        self._delay = 0.0
        self._last_end = self._paused_until = float("-inf")

    @property
    def is_idle(self) -> bool:
        return not self._users and self._last_end + self._delay <= self._now()

    def pause(self, seconds: float) -> None:
        """Start nothing for at least this long."""
        self._paused_until = max(self._paused_until, self._now() + seconds)

    @asynccontextmanager
    async def turn(self, delay: float) -> AsyncIterator[None]:
        """With a `delay`, requests go one at a time, that long after the end of the one before."""
        self._users += 1
        self._delay = delay
        try:
            async with self._door:
                await self._wait_for_room(delay)
                self._running += 1
            try:
                yield
            finally:
                self._running -= 1
                self._last_end = self._now()
                self._changed.set()
        finally:
            self._users -= 1

    async def _wait_for_room(self, delay: float) -> None:
        while True:
            start = max(self._paused_until, self._last_end + delay)
            has_room = self._running < (1 if delay else self.limit)
            if has_room and start <= self._now():
                return
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(start if has_room else None):
                    await self._changed.wait()


class Pace:
    """A lane for each host that is in use."""

    def __init__(self) -> None:
        self._lanes: dict[str, Lane] = {}

    @asynccontextmanager
    async def turn(self, name: str, delay: float) -> AsyncIterator[None]:
        self._lanes = {host: lane for host, lane in self._lanes.items() if not lane.is_idle}
        async with self._lanes.setdefault(name, Lane()).turn(delay):
            yield
