import asyncio
import os
import time

import psutil
import pytest

from clipdown import EmptyError, InternalError, TooComplexError, convert
from clipdown.workers import Workers


@pytest.fixture
async def workers():
    pool = Workers(1, time_limit=20)
    yield pool
    await pool.aclose()


async def test_a_worker_is_another_process_and_is_reused(workers):
    assert await workers.run(os.getpid) == await workers.run(os.getpid) != os.getpid()


async def test_results_and_errors_come_back(workers):
    assert await workers.run(print, "stray output") is None
    assert await workers.run(bytes, 5_000_000) == bytes(5_000_000)
    with pytest.raises(EmptyError):
        await workers.run(convert, "")


async def test_a_job_past_the_limit_is_stopped():
    pool = Workers(1, time_limit=0.2)
    with pytest.raises(TooComplexError):
        await pool.run(time.sleep, 100)
    await pool.aclose()
    assert not [
        child for child in psutil.Process().children() if "clipdown.worker" in child.cmdline()
    ]


async def test_cancelling_stops_the_work(workers):
    first = await workers.run(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workers.run(time.sleep, 100), 0.1)
    assert await workers.run(os.getpid) != first


async def test_a_worker_that_dies_fails_only_its_own_job(workers):
    with pytest.raises(InternalError):
        await workers.run(os._exit, 1)
    assert await workers.run(abs, -1) == 1
