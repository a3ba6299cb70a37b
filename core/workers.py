"""Runs conversions in processes of their own: on every core, and where they can be stopped.

multiprocessing would import the caller's main module again and cannot stop one job.
"""

import asyncio
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from clipdown.errors import InternalError, TooComplexError
from clipdown.worker import LENGTH, READY, frame

TIME_LIMIT = 30.0
START_LIMIT = 120.0  # apart from a job's, as imports crawl on a machine that is overloaded
IDLE_LIFETIME = 120.0  # of all but one worker
LARGE_JOB_BYTES = 8_000_000  # the heap that such a page needs is not given back, so its worker ends

Result = TypeVar("Result")
_Process = asyncio.subprocess.Process


class Workers:
    """Up to `size` processes, each started when a job finds the others busy."""

    def __init__(self, size: int, time_limit: float = TIME_LIMIT) -> None:
        self._slots = asyncio.Semaphore(size)
        self._time_limit = time_limit
        self._idle: list[tuple[_Process, float]] = []  # the longest idle first
        self._all: set[_Process] = set()
        self._ending: set[asyncio.Future[Any]] = set()

    async def run(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        on_start: Callable[[], None] | None = None,
    ) -> Result:
        """Call a module-level function. Cancelling the call stops its work.

        `on_start` is called once a worker is ready for the job, which is when its time begins.
        """
        async with self._slots:
            job = frame((function, arguments))
            worker = await self._take()
            try:
                if on_start:
                    on_start()
                async with asyncio.timeout(self._time_limit):
                    succeeded, outcome = await _exchange(worker, job)
            except BaseException as error:
                self._end(worker)
                if isinstance(error, TimeoutError):
                    raise TooComplexError(
                        f"Converting the page took more than {self._time_limit:g} s and was "
                        "stopped. Read a part of it with select."
                    ) from None
                if isinstance(error, asyncio.IncompleteReadError | ConnectionError):
                    raise InternalError(
                        "The process that was converting the page ended, perhaps for lack of "
                        "memory. Try again."
                    ) from None
                raise
            if len(job) > LARGE_JOB_BYTES:
                self._end(worker)
            else:
                self._idle.append((worker, asyncio.get_running_loop().time()))
        if not succeeded:
            raise outcome
        result: Result = outcome
        return result

    async def _take(self) -> _Process:
        expired = asyncio.get_running_loop().time() - IDLE_LIFETIME
        while len(self._idle) > 1 and self._idle[0][1] < expired:
            self._end(self._idle.pop(0)[0])
        while self._idle:
            worker, _ = self._idle.pop()
            if worker.returncode is None:
                return worker
            self._end(worker)
        return await self._start()

    async def _start(self) -> _Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "clipdown.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=1 << 20,
        )
        self._all.add(worker)
        assert worker.stdout is not None
        is_ready = False
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(START_LIMIT):
                    is_ready = await worker.stdout.read(len(READY)) == READY
        finally:
            if not is_ready:
                self._end(worker)
        if not is_ready:
            raise InternalError(
                "The process that was to convert the page did not start, perhaps for lack of "
                "memory. Try again."
            )
        return worker

    def _end(self, worker: _Process) -> None:
        if worker not in self._all:
            return
        self._all.remove(worker)
        if worker.returncode is None:
            with suppress(ProcessLookupError):
                worker.kill()
        ending = asyncio.ensure_future(_reap(worker))
        self._ending.add(ending)
        ending.add_done_callback(self._ending.discard)

    async def aclose(self) -> None:
        self._idle.clear()
        for worker in list(self._all):
            self._end(worker)
        await asyncio.gather(*self._ending)


async def _exchange(worker: _Process, job: bytes) -> Any:
    assert worker.stdin is not None
    assert worker.stdout is not None
    worker.stdin.write(job)
    await worker.stdin.drain()
    (length,) = LENGTH.unpack(await worker.stdout.readexactly(LENGTH.size))
    return pickle.loads(await worker.stdout.readexactly(length))


async def _reap(worker: _Process) -> None:
    assert worker.stdin is not None
    assert worker.stdout is not None
    worker.stdin.close()
    # A process counts as ended only once its pipes are drained. A job may still be reading.
    with suppress(RuntimeError):
        await worker.stdout.read()
    await worker.wait()
