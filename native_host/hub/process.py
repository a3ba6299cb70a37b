"""One process's part in the hub: it serves the address, or joins the process that does."""

import asyncio
import errno
import logging
import os
import socket
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from clipdown.errors import BrowserUnavailableError, BusyError, ClipdownError, NetworkError
from clipdown.native_host.hub import members
from clipdown.native_host.hub.browsers import Browsers, BrowserTabs
from clipdown.native_host.operations import Operations, Params, faults_reported
from clipdown.native_host.shared_reader import SharedReader
from clipdown.native_host.websocket.door import AGENT_PATH
from clipdown.native_host.websocket.server import SocketServer
from clipdown.policy.addresses import HostList
from clipdown.secrets.peers import peer_key
from clipdown.settings import load_settings
from clipdown.sources.tab import HubTabs, hub_status, link, wire

PROTOCOL_VERSION = 1
# A server that is ending holds its port a moment longer than it answers.
HANDOVER_TRIES = 20
HANDOVER_SECONDS = 0.05
RETRY_SECONDS = 2.0

Exemptions = dict[str, list[str]]  # the hosts under allow_private and ignore_robots

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class State:
    role: Literal["serving", "joined", "waiting"]
    address: str
    problem: str | None = None  # why it waits
    server_pid: int | None = None
    exemptions: Exemptions = field(default_factory=dict)  # in force at the address


class Hub:
    """Entering starts the work in the background; trouble with the port shows in `state`."""

    def __init__(
        self,
        browser: BrowserTabs | None = None,
        *,
        port: int | None = None,
        allow_private: Collection[str] = (),
        ignore_robots: Collection[str] = (),
        on_change: Callable[[State], None] = lambda state: None,
    ) -> None:
        settings = load_settings()
        self._port = settings.port if port is None else port
        self._browser = browser
        self._flags = {"allow_private": allow_private, "ignore_robots": ignore_robots}
        self._exemptions = {
            name: HostList(hosts, getattr(settings, name)).names
            for name, hosts in self._flags.items()
        }
        self._on_change = on_change
        self._browsers = Browsers()
        if browser:
            self._browsers.add(os.getpid(), browser)
        self._members = members.Members(self._browsers)
        # Browsers join the shared address only, so a server on another port asks that one.
        self._is_apart = self._port != settings.port
        tabs = HubTabs() if self._is_apart else self._browsers
        self.reader = SharedReader(tabs, allow_private, ignore_robots)
        self.operations = Operations(self.reader, tabs, self._describe)
        self._server = SocketServer(
            {
                AGENT_PATH: self.operations.methods,
                link.TABS_PATH: {
                    "capture": members.capture_method(self._browsers),
                    "grants": lambda params: self._browsers.grants(*wire.read_tab_request(params)),
                    "tabs": lambda _: self._browsers.list(),
                },
                link.STATUS_PATH: {"status": self.operations.methods["status"]},
            },
            lambda connection: self._members.welcome(connection, self._greeting()),
        )
        self.state = State("waiting", link.address(self._port))

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._keep_address())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        await self.reader.aclose()

    async def _keep_address(self) -> None:
        silences = 0
        while True:
            try:
                with faults_reported("the hub"):
                    await self._serve_or_join()
                silences = 0
                self.state = State("waiting", self.state.address)
            except link.NotServedError:
                silences += 1
                if silences < HANDOVER_TRIES:
                    await asyncio.sleep(HANDOVER_SECONDS)
                else:
                    await self._wait(link.PortHeldError(self._port))
            except ClipdownError as error:
                await self._wait(error)

    async def _serve_or_join(self) -> None:
        peer_key()  # its record also tells clients that there may be a server
        listener = _listen(self._port)
        if listener is None:
            await members.join(self._port, self._browser, self._joined)
            return
        with listener:
            self._port = listener.getsockname()[1]
            self._enter(State("serving", link.address(self._port), **self._greeting()))
            await self._server.run(listener)

    def _greeting(self) -> Params:
        return {"server_pid": os.getpid(), "exemptions": self._exemptions}

    def _joined(self, server: Params) -> None:
        # Standing by would widen the address for another's clients on the day we took over.
        for name, hosts in self._flags.items():
            if wider := set(HostList(hosts).names).difference(server["exemptions"][name]):
                raise BusyError(
                    f"Process {server['server_pid']} already serves {self.state.address}, without "
                    f"{name} for {', '.join(sorted(wider))}. Give this server an address of its "
                    f"own with --port, or set {name} in the settings file and restart that process."
                )
        self._enter(State("joined", self.state.address, **server))

    async def _wait(self, problem: ClipdownError) -> None:
        self._enter(State("waiting", self.state.address, problem.message))
        await asyncio.sleep(RETRY_SECONDS)

    def _enter(self, state: State) -> None:
        if state != self.state:
            self.state = state
            _log.info("%s %s %s", state.role, state.address, state.problem or "")
            self._on_change(state)

    async def _describe(self) -> dict[str, Any]:
        browsers = self._browsers.describe()
        # The settings may have moved to our port since, and then we would be asking ourselves.
        if self._is_apart and load_settings().port != self._port:
            with suppress(BrowserUnavailableError):
                browsers = (await hub_status())["browsers"]
        return {
            "protocol": PROTOCOL_VERSION,
            "address": self.state.address,
            "role": self.state.role,
            "pid": os.getpid(),
            "standby": sorted(self._members.pids),
            "browsers": browsers,
            "clients": self._server.clients,
            **self._exemptions,
        }


def _listen(port: int) -> socket.socket | None:
    """None if the port is taken."""
    try:
        return socket.create_server((link.HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        raise NetworkError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another, "
            "with --port or with `port` in the settings file."
        ) from error
