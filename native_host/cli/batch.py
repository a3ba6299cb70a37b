"""Reads URLs and many files at once, on every core, and reports them in the order given."""

import argparse
import asyncio
import os
from collections import deque
from contextlib import AsyncExitStack

from clipdown.errors import ClipdownError
from clipdown.models import Document
from clipdown.native_host.cli.arguments import make_reader, read_options
from clipdown.native_host.cli.inputs import read_local
from clipdown.native_host.cli.results import Results
from clipdown.options import Options
from clipdown.workers import Workers

IN_FLIGHT_PER_CORE = 3  # keeps the cores busy, and few enough that none waits out its timeout


async def read_all(
    arguments: argparse.Namespace, urls: list[str], options: Options, results: Results
) -> int:
    inputs: list[str] = arguments.inputs
    cores = os.cpu_count() or 1
    is_batch = len(inputs) > 1
    remote = set(urls)
    async with AsyncExitStack() as stack:
        workers = Workers(cores)
        stack.push_async_callback(workers.aclose)
        if urls:
            reader = await stack.enter_async_context(
                make_reader(
                    arguments, urls, workers=cores if is_batch else 0, polite=is_batch, cache="disk"
                )
            )

        async def read_one(typed: str) -> Document | ClipdownError:
            try:
                if typed in remote:
                    return await reader.read(typed, **read_options(arguments))
                return await workers.run(read_local, typed, arguments.url, options)
            except ClipdownError as error:
                return error

        started: deque[asyncio.Task[Document | ClipdownError]] = deque()
        ahead = cores * IN_FLIGHT_PER_CORE
        try:
            for position, typed in enumerate(inputs):
                upcoming = inputs[position + len(started) : position + ahead]
                started.extend(asyncio.create_task(read_one(later)) for later in upcoming)
                results.add(typed, await started.popleft())
        finally:
            for task in started:
                task.cancel()
            await asyncio.gather(*started, return_exceptions=True)
    return results.status
