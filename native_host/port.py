"""Requests and replies, in both directions, over the browser's two pipes."""

import asyncio
import itertools
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO

from clipdown.errors import (
    BrowserUnavailableError,
    ClipdownError,
    InternalError,
    InvalidRequestError,
)
from clipdown.native_host.framing import Message, encode_frames, read_messages
from clipdown.native_host.operations import faults_reported

Handler = Callable[[str, Message], Awaitable[Any]]

# Lets a save finish when the browser closes.
CLOSING_GRACE = 10.0

_log = logging.getLogger(__name__)


class Port:
    """Pipes block on every system and only some can poll them, so each one has a thread."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._writer = ThreadPoolExecutor(1, "port-writer")
        self._ids = itertools.count(1)
        self._calls: dict[int, asyncio.Future[Any]] = {}
        self._answering: set[asyncio.Task[None]] = set()
        self._closed = False

    async def serve(self, handle: Handler) -> None:
        """Answer the browser's requests, concurrently, until it closes the port."""
        inbox: asyncio.Queue[Message | ClipdownError | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop, inbox), daemon=True).start()
        try:
            while (message := await inbox.get()) is not None:
                self._receive(message, handle)
        finally:
            self._closed = True
            for reply in self._calls.values():
                if not reply.done():
                    reply.set_exception(_browser_left())
        await self.finish_answers(CLOSING_GRACE)
        await loop.run_in_executor(self._writer, lambda: None)  # after the last write

    async def finish_answers(self, timeout: float) -> None:
        """Wait for the requests that are being answered now."""
        if self._answering:
            await asyncio.wait(self._answering, timeout=timeout)

    async def call(self, method: str, **params: Any) -> Any:
        """Ask the extension. Cancelling the call tells it to stop."""
        if self._closed:
            raise _browser_left()
        call_id = next(self._ids)
        reply = self._calls[call_id] = asyncio.get_running_loop().create_future()
        self._send({"id": call_id, "method": method, "params": params})
        try:
            return await reply
        except asyncio.CancelledError:
            self._send({"cancel": call_id})
            raise
        finally:
            del self._calls[call_id]

    def _receive(self, message: Message | ClipdownError, handle: Handler) -> None:
        if isinstance(message, ClipdownError):
            _log.warning("bad frame: %s", message.message)
            self._send({"id": None, "error": message.to_dict()})
        elif "method" not in message and ("result" in message or "error" in message):
            self._settle(message)
        else:
            task = asyncio.create_task(self._answer(message, handle))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

    def _settle(self, message: Message) -> None:
        call_id = message.get("id")
        reply = self._calls.get(call_id) if isinstance(call_id, int) else None
        if reply is None or reply.done():  # the caller gave up first
            return
        match message:
            case {"error": {"code": str(code), "message": str(text)}}:
                reply.set_exception(ClipdownError.from_dict({"code": code, "message": text}))
            case {"result": result}:
                reply.set_result(result)
            case _:
                reply.set_exception(InternalError("The extension's reply is malformed. Reload it."))

    async def _answer(self, request: Message, handle: Handler) -> None:
        method, params = request.get("method"), request.get("params", {})
        request_id = request.get("id") if type(request.get("id")) is int else None
        try:
            if request_id is None or not isinstance(method, str) or not isinstance(params, dict):
                raise InvalidRequestError('Send {"id": INTEGER, "method": NAME, "params": {...}}.')
            with faults_reported("a request from the browser"):
                outcome = {"result": await handle(method, params)}
        except ClipdownError as error:
            _log.info("request failed: %s", error.code)
            outcome = {"error": error.to_dict()}
        self._send({"id": request_id} | outcome)

    def _send(self, message: Message) -> None:
        self._writer.submit(self._write, message)

    def _write(self, message: Message) -> None:
        with suppress(OSError):  # the browser is gone, which the reading side is about to see
            self._outgoing.writelines(encode_frames(message))
            self._outgoing.flush()

    def _read(
        self, loop: asyncio.AbstractEventLoop, inbox: asyncio.Queue[Message | ClipdownError | None]
    ) -> None:
        try:
            for message in read_messages(self._incoming):
                loop.call_soon_threadsafe(inbox.put_nowait, message)
        finally:
            loop.call_soon_threadsafe(inbox.put_nowait, None)


def _browser_left() -> BrowserUnavailableError:
    return BrowserUnavailableError("The browser was closed. Open it and try again.")
