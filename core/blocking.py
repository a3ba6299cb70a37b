"""The one blocking entry point."""

import asyncio
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Unpack

from clipdown.models import Document
from clipdown.options import ReadOptions
from clipdown.reader import Reader


def read(
    url: str,
    *,
    allow_private: Iterable[str] = (),
    ignore_robots: Iterable[str] = (),
    **options: Unpack[ReadOptions],
) -> Document:
    """Fetch one URL and return its Document. For many, a Reader is quicker."""

    async def once() -> Document:
        # On disk, so that the next call can follow this one's cursor without a second fetch.
        reader = Reader(allow_private=allow_private, ignore_robots=ignore_robots, cache="disk")
        async with reader:
            return await reader.read(url, **options)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook, whose own loop cannot be entered twice
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, once()).result()
    return asyncio.run(once())
