"""What the native host does for the one extension that started it."""

import asyncio
import logging
import time
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from clipdown.errors import ClipdownError, InvalidRequestError
from clipdown.models import Capture, Document
from clipdown.native_host import port_notes
from clipdown.native_host.framing import PROTOCOL, Message
from clipdown.native_host.operations import document_of, faults_reported
from clipdown.native_host.port import Port
from clipdown.native_host.port_tabs import PortTabs
from clipdown.native_host.port_values import optional, read_capture, required
from clipdown.options import Options
from clipdown.version import VERSION

if TYPE_CHECKING:
    from clipdown.native_host.hub import Hub

# A click that starts the host sends its page within this time, and the hub lets it go first.
FIRST_CLICK_SECONDS = 0.25
FIRST_CLICK_PATIENCE = 2.0
HUB_RETRY_SECONDS = 5.0
HUB_CLOSING_SECONDS = 1.5
# A larger page waits for a worker, which can be stopped and whose memory is given back.
MAX_PAGE_IN_THREAD = 2_000_000
_WARM_UP = Capture("<title>Title</title><article><p>Some <a href=/>words</a>.</p></article>")

_log = logging.getLogger("clipdown.host")


class ProtocolMismatchError(ClipdownError):
    code = "protocol_mismatch"


async def serve_browser(port: Port) -> None:
    _log.info("started, version %s", VERSION)
    host = _Host(port)
    await port.serve(host.handle)
    await host.aclose()
    _log.info("stopped")


class _Host:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._hub_task: asyncio.Task[None] | None = None  # from the hello on
        self._hub: Hub | None = None
        self._hub_problem: str | None = None
        self._hub_wanted = asyncio.Event()
        self._hub_tried = asyncio.Event()
        self._has_warm_worker = False
        self._methods = {"hello": self._hello, "convert": self._convert, "status": self._status}

    async def handle(self, method: str, params: Message) -> Any:
        if method != "hello" and not self._hub_task:
            raise InvalidRequestError("Send hello first.")
        started = time.perf_counter()
        if method in self._methods:
            result = await self._methods[method](params)
        elif method in port_notes.METHODS:
            result = await asyncio.to_thread(port_notes.METHODS[method], params)
        else:
            names = ", ".join([*self._methods, *port_notes.METHODS])
            raise InvalidRequestError(f"There is no such method. Use: {names}.")
        _log.info("%s took %.0f ms", method, (time.perf_counter() - started) * 1000)
        return result

    async def aclose(self) -> None:
        if self._hub_task:
            self._hub_task.cancel()
            await asyncio.wait([self._hub_task], timeout=HUB_CLOSING_SECONDS)

    async def _hello(self, params: Message) -> Message:
        if (theirs := required(params, "protocol", int)) != PROTOCOL:
            from clipdown.native_host.install.launcher import install_command

            raise ProtocolMismatchError(
                f"The extension speaks protocol {theirs} and clipdown {VERSION} speaks {PROTOCOL}. "
                "Run `clipdown install` and reload the extension.",
                protocol=PROTOCOL,
                version=VERSION,
                command=install_command(),
            )
        if not self._hub_task:
            tabs = PortTabs(self._port, optional(params, "browser", str) or "A browser")
            self._hub_task = asyncio.create_task(self._run_hub(tabs))
        return {"protocol": PROTOCOL, "version": VERSION}

    async def _convert(self, params: Message) -> Message:
        capture = read_capture(required(params, "capture", dict))
        options = Options.parse(optional(params, "options", dict) or {})
        return (await self._document_of(capture, options)).to_dict()

    async def _document_of(self, capture: Capture, options: Options) -> Document:
        if self._has_warm_worker or len(capture.body) > MAX_PAGE_IN_THREAD:
            self._hub_wanted.set()
            await self._hub_tried.wait()
            if self._hub:
                return await self._hub.operations.convert_capture(capture, options)
        return await asyncio.to_thread(document_of, capture, options)

    async def _status(self, _: Message) -> Message:
        state = self._hub.state if self._hub else None
        return {
            "version": VERSION,
            "socket": state.address if state and state.role != "waiting" else None,
            "problem": state.problem if state else self._hub_problem,
            "warm": self._has_warm_worker,
        }

    async def _run_hub(self, tabs: PortTabs) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hub_wanted.wait(), FIRST_CLICK_SECONDS)
        if not self._hub_wanted.is_set():
            await self._port.finish_answers(FIRST_CLICK_PATIENCE)
        while True:
            try:
                with faults_reported("starting the hub"):
                    await self._keep_hub(tabs)
            except ClipdownError as error:  # such as a slip in the settings: the button still works
                self._hub, self._hub_problem = None, error.message
                self._hub_tried.set()
            await asyncio.sleep(HUB_RETRY_SECONDS)

    async def _keep_hub(self, tabs: PortTabs) -> None:
        hubs = await asyncio.to_thread(import_module, "clipdown.native_host.hub")
        async with hubs.Hub(browser=tabs) as hub:
            self._hub = hub
            self._hub_tried.set()
            with suppress(ClipdownError):  # a worker that dies is replaced at the next page
                await hub.operations.convert_capture(_WARM_UP, Options())
            self._has_warm_worker = True
            await asyncio.Event().wait()
