"""Answers one connection's requests, concurrently and within bounds."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed
from websockets.legacy.protocol import WebSocketCommonProtocol

from clipdown.errors import BusyError, ClipdownError, InvalidRequestError
from clipdown.native_host.operations import Method, Params, faults_reported
from clipdown.native_host.websocket import jsonrpc
from clipdown.native_host.websocket.jsonrpc import Reply, Request

MAX_UNANSWERED = 128  # on one connection, so that one client cannot take every place
STATUS_RESERVE = 8  # places beyond that, to ask why
MAX_BACKLOG = 256 * 2**20  # characters of unanswered frames, on all connections
SEND_SECONDS = 60.0  # a client that takes no reply for so long is dropped

_Answer = Reply | asyncio.Task[Reply]


@dataclass(slots=True)
class Backlog:
    size: int = 0


class Session:
    def __init__(
        self,
        connection: WebSocketCommonProtocol,
        methods: Mapping[str, Method],
        backlog: Backlog | None = None,
    ) -> None:
        self._connection = connection
        self._methods = methods
        self._backlog = backlog or Backlog()
        # A request keeps its place until its reply is sent, which bounds unread replies too.
        self._unanswered: dict[asyncio.Task[Reply], Request] = {}
        self._senders: set[asyncio.Task[None]] = set()

    async def run(self, is_welcome: Callable[[], bool] = lambda: True) -> None:
        """Until the connection ends, which cancels all its work."""
        try:
            with suppress(ConnectionClosed):
                while await self._take(await self._connection.recv(), is_welcome):
                    pass
        finally:
            tasks = [*self._unanswered, *self._senders]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _take(self, text: str | bytes, is_welcome: Callable[[], bool]) -> bool:
        if not is_welcome():
            return False
        frame, size = jsonrpc.parse_frame(text), len(text)
        answers = [(item, self._start(item, size)) for item in frame.items]
        if any(isinstance(answer, asyncio.Task) for _, answer in answers):
            sender = asyncio.create_task(self._send(answers, frame.is_batch))
            self._senders.add(sender)
            self._backlog.size += size
            sender.add_done_callback(lambda _: self._sent(sender, size))
        else:
            # Waiting here stops the reading, so a flood of refusals cannot pile up.
            await self._send(answers, frame.is_batch)
        return True

    def _sent(self, sender: asyncio.Task[None], size: int) -> None:
        self._senders.remove(sender)
        self._backlog.size -= size

    def _start(self, request: Request | Reply, size: int) -> _Answer:
        if not isinstance(request, Request):
            return request
        if request.method not in self._methods and request.method != "cancel":
            message = f"There is no such method. Use: {', '.join(self._methods)}, cancel."
            return jsonrpc.rejection(request.id, jsonrpc.METHOD_NOT_FOUND, message)
        try:
            if isinstance(request.params, list):
                raise InvalidRequestError('Give params by name, as in {"url": "https://..."}.')
            if request.method == "cancel":
                return jsonrpc.success(request.id, self._cancel(request.params))
            self._check_room(request.method, size)
        except ClipdownError as error:
            return jsonrpc.failure(request.id, error)
        task = asyncio.create_task(self._call(request, request.params))
        self._unanswered[task] = request
        return task

    def _check_room(self, method: str, size: int) -> None:
        if len(self._unanswered) >= MAX_UNANSWERED + STATUS_RESERVE * (method == "status"):
            raise BusyError(
                f"This connection has {MAX_UNANSWERED} requests under way. "
                "Wait for a reply, then send this one again."
            )
        if self._backlog.size + size > MAX_BACKLOG:
            raise BusyError("Too much HTML is waiting to be converted. Try again in a few seconds.")

    def _cancel(self, params: Params) -> dict[str, bool]:
        if params.keys() != {"id"} or not jsonrpc.is_id(params["id"]):
            raise InvalidRequestError("cancel needs the id of a request on this connection.")
        stopped = [
            # A second cancellation would interrupt the clean-up that the first began.
            task.cancelling() or task.cancel()
            for task, request in self._unanswered.items()
            if request.id == params["id"] and not request.is_notification
        ]
        return {"cancelled": any(stopped)}

    async def _call(self, request: Request, params: Params) -> Reply:
        try:
            with faults_reported(request.method):
                return jsonrpc.success(request.id, await self._methods[request.method](params))
        except ClipdownError as error:
            return jsonrpc.failure(request.id, error)

    async def _send(self, answers: list[tuple[Request | Reply, _Answer]], is_batch: bool) -> None:
        tasks = [answer for _, answer in answers if isinstance(answer, asyncio.Task)]
        if tasks:
            await asyncio.wait(tasks)
        replies = [
            self._reply(answer)
            for item, answer in answers
            if not (isinstance(item, Request) and item.is_notification)
        ]
        try:
            if replies:
                async with asyncio.timeout(SEND_SECONDS):
                    await self._connection.send(jsonrpc.encode(replies, is_batch))
        except (TimeoutError, ConnectionClosed):
            self._connection.transport.abort()
        finally:
            for task in tasks:
                del self._unanswered[task]

    def _reply(self, answer: _Answer) -> Reply:
        if not isinstance(answer, asyncio.Task):
            return answer
        if answer.cancelled():
            error = jsonrpc.CancelledRequestError("The request was cancelled.")
            return jsonrpc.failure(self._unanswered[answer].id, error)
        return answer.result()
