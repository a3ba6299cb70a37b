import asyncio
import socket

import pytest

from clipdown.native_host.websocket.server import SocketServer
from clipdown.sources.tab import link


class Service:
    """A real socket whose methods do just what a test needs."""

    def __init__(self, port):
        self.port = port
        self.release = asyncio.Event()
        self.holding = 0
        self.echoed = []
        methods = {"echo": self._echo, "hold": self._hold, "fail": self._fail, "status": self._echo}
        self.server = SocketServer(
            dict.fromkeys(("/", link.TABS_PATH, link.STATUS_PATH), methods), self._welcome
        )

    async def _echo(self, params):
        self.echoed.append(params)
        return params

    async def _hold(self, params):
        self.holding += 1
        try:
            await self.release.wait()
        finally:
            self.holding -= 1
        return "released"

    async def _fail(self, params):
        raise KeyError(params["text"])

    async def _welcome(self, connection):
        await connection.wait_closed()


@pytest.fixture
async def service():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        service = Service(listener.getsockname()[1])
        task = asyncio.create_task(service.server.run(listener))
        yield service
        task.cancel()
        await asyncio.wait([task])
