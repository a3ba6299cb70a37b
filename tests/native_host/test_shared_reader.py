import asyncio
import os
import time

import pytest

from clipdown.errors import TooComplexError
from clipdown.native_host import shared_reader
from clipdown.native_host.shared_reader import SharedReader, begin_client
from clipdown.sources.tab import HubTabs


@pytest.fixture
async def reader(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    monkeypatch.setattr(shared_reader, "MAX_WORKERS", 3)
    monkeypatch.setattr(shared_reader, "MAX_CLIENT_WORKERS", 2)
    async with SharedReader(HubTabs(), (), ()) as reader:
        yield reader


async def test_one_clients_heavy_pages_stall_no_other_client(reader, monkeypatch):
    monkeypatch.setattr(shared_reader, "STALL_SECONDS", 0.01)

    async def greedy_client():
        begin_client()
        await asyncio.gather(*(reader.run(time.sleep, 600) for _ in range(10)))

    greedy = asyncio.create_task(greedy_client())
    await asyncio.sleep(0.05)  # its jobs queue first
    async with asyncio.timeout(25):  # less than the limit that would free a worker
        assert await reader.run(abs, -1) == 1
    greedy.cancel()
    await asyncio.wait([greedy])


async def test_ordinary_load_starts_a_process_a_core_however_slowly(reader, monkeypatch, tmp_path):
    monkeypatch.setattr(shared_reader, "STALL_SECONDS", 1)
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(1.1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (pid,) = set(await asyncio.gather(*(reader.run(os.getpid) for _ in range(10))))
    assert pid != os.getpid()


async def test_a_conversion_past_the_limit_is_stopped(reader, monkeypatch):
    assert reader._workers._time_limit == 30
    monkeypatch.setattr(reader._workers, "_time_limit", 0.05)
    with pytest.raises(TooComplexError):
        await reader.run(time.sleep, 600)
