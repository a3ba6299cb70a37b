"""The link between the process that serves the address and one that has joined it.

The member connects, and from then on the server calls it.
"""

import asyncio
import builtins
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.legacy.protocol import WebSocketCommonProtocol

from clipdown.errors import ClipdownError
from clipdown.models import Capture
from clipdown.native_host.hub.browsers import Browsers, BrowserTabs, Standing
from clipdown.native_host.operations import Method, Params
from clipdown.native_host.websocket.session import Session
from clipdown.options import Options
from clipdown.sources.tab import Tab, link, wire
from clipdown.sources.tab.caller import Caller


class Members:
    """The server's side."""

    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers
        self.pids: list[int] = []

    async def welcome(self, connection: WebSocketCommonProtocol, greeting: Params) -> None:
        """Count the member and its browser in, until its connection ends."""
        caller = Caller(connection)
        with suppress(ClipdownError):  # it left, or declined
            hello = await caller.call("hello", greeting)
            pid, browser = hello["pid"], _MemberBrowser(caller, hello["browser"])
            self.pids.append(pid)
            if browser.name is not None:
                self._browsers.add(pid, browser)
            try:
                await caller.call("welcome", {})
                await caller.listening
            finally:
                self.pids.remove(pid)
                self._browsers.remove(pid, browser)


async def join(port: int, browser: BrowserTabs | None, on_joined: Callable[[Params], None]) -> None:
    """The member's side, until the server ends. `on_joined` may raise, to leave."""
    greeting: Params = {}
    welcomed = asyncio.get_running_loop().create_future()

    async def hello(params: Params) -> dict[str, Any]:
        greeting.update(params)
        return {"pid": os.getpid(), "browser": browser.name if browser else None}

    async def welcome(_: Params) -> None:
        welcomed.set_result(None)

    methods = {"hello": hello, "welcome": welcome} | (_browser_methods(browser) if browser else {})
    connection = await link.dial(port, link.MEMBER_PATH, {})
    session = asyncio.create_task(Session(connection, methods).run())
    try:
        await asyncio.wait([welcomed, session], return_when=asyncio.FIRST_COMPLETED)
        if not welcomed.done():
            raise link.NotServedError(port)
        on_joined(greeting)
        await asyncio.wait([session])
    finally:
        await connection.close()
        await session


def capture_method(tabs: BrowserTabs | Browsers) -> Method:
    async def capture(params: Params) -> dict[str, Any]:
        url, options = wire.read_tab_request(params)
        return wire.encode_capture(await tabs.capture(url, options, snapshot=params["snapshot"]))

    return capture


def _browser_methods(browser: BrowserTabs) -> dict[str, Method]:
    return {
        "capture": capture_method(browser),
        "list": lambda _: browser.list(),
        "standing": lambda params: browser.standing(params["url"]),
    }


class _MemberBrowser:
    def __init__(self, caller: Caller, name: str) -> None:
        self._caller = caller
        self.name = name

    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture:
        request = wire.tab_request(url, options, snapshot)
        return wire.decode_capture(await self._caller.call("capture", request))

    async def list(self) -> builtins.list[Tab]:
        tabs: builtins.list[Tab] = await self._caller.call("list", {})
        return tabs

    async def standing(self, url: str) -> Standing:
        standing: Standing = await self._caller.call("standing", {"url": url})
        return standing
