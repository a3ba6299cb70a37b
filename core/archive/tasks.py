"""Doing many small jobs a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


async def for_each(items: Iterable[T], job: Callable[[T], Awaitable[None]], at_once: int) -> None:
    """Items are taken only as they are needed. The first failure stops the rest and is raised."""
    remaining = iter(items)

    async def work() -> None:
        for item in remaining:
            await job(item)

    workers = [asyncio.create_task(work()) for _ in range(at_once)]
    try:
        await asyncio.gather(*workers)
    finally:
        await cancel_all(workers)


async def cancel_all(tasks: Collection[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
