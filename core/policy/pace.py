"""Keeps many reads of one host from becoming a load on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

MAX_PER_HOST = 6  # as many connections as a browser opens


@dataclass(slots=True)
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_PER_HOST))
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    users: int = 0
    next_start: float = 0.0


class Pace:
    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}

    @asynccontextmanager
    async def turn(self, name: str, delay: float) -> AsyncIterator[None]:
        """Wait for a free slot at a host, and for `delay` seconds since its last request began."""
        loop = asyncio.get_running_loop()
        host = self._hosts.setdefault(name, _Host())
        host.users += 1
        try:
            async with host.slots:
                if delay:
                    async with host.queue:
                        await asyncio.sleep(host.next_start - loop.time())
                        host.next_start = loop.time() + delay
                yield
        finally:
            host.users -= 1
            self._hosts = {
                name: host
                for name, host in self._hosts.items()
                if host.users or host.next_start > loop.time()
            }
