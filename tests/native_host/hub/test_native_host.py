"""The hub inside the real native host."""

import psutil

from tests.support.agents import agent, eventually, move_port
from tests.support.native_pipe import native_host


async def test_the_socket_outlives_the_hosts_first_worker(home):
    port = move_port(home)
    async with native_host() as pipe, agent(port) as client:
        (worker,) = await eventually(psutil.Process(pipe.pid).children)
        worker.kill()
        await eventually(lambda: not worker.is_running())
        document = await client.call("read", url="https://mail.test/?7", mode="tab")
        assert "marker7." in document["markdown"]
