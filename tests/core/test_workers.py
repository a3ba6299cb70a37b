import asyncio
import os
import sys
import time

import psutil
import pytest

from clipdown import EmptyError, InternalError, TooComplexError, convert
from clipdown.workers import Workers
from tests.support.agents import eventually, running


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


async def test_a_slow_start_does_not_count_against_the_job(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(1.2)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    pool = Workers(1, time_limit=1)
    assert await pool.run(abs, -1) == 1
    await pool.aclose()


async def test_a_worker_that_cannot_start_is_an_error(workers, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InternalError, match="did not start"):
        await workers.run(abs, -1)


async def test_a_busy_worker_ends_when_its_parent_is_killed():
    job = "import os, sys, time; print('worker', os.getpid(), file=sys.stderr); time.sleep(100)"
    program = (
        "import asyncio; from clipdown.workers import Workers;"
        f"asyncio.run(Workers(1).run(exec, {job!r}))"
    )
    async with running(sys.executable, "-c", program) as parent:
        worker = psutil.Process(int((await parent.says(r"worker (\d+)\n"))[1]))
        parent.child.kill()
        await parent.ended()  # its stderr, which the worker shares, is closed
        await eventually(lambda: _has_ended(worker))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_what_a_job_leaves_in_a_cycle_is_freed(workers):
    worker = psutil.Process(await workers.run(os.getpid))
    before = worker.memory_info().rss
    for _ in range(15):
        await workers.run(exec, "cycle = [b'x' * 10_000_000]; cycle.append(cycle)", {})
    assert worker.memory_info().rss - before < 50_000_000
