"""The DevTools protocol. This is the one module that imports pyppeteer.

Its `Connection` and `CDPSession` match replies to calls and emit events. Its launcher and its
`Page` are left alone: they block, download, and predate frames in processes of their own.
"""

import asyncio
import re
import warnings
from collections.abc import Callable
from typing import Any

from pyppeteer.connection import CDPSession, Connection
from pyppeteer.errors import NetworkError

from clipdown.sources.browser.pipe import Pipe
from clipdown.sources.browser.protocol import Json, ProtocolError

_SESSION_ID = re.compile(r',"sessionId":"(\w+)"\}$')
_SESSION_ID_ROOM = 80


class _PipeConnection(Connection):  # type: ignore[misc]
    """Over a pipe, and with flat sessions: pyppeteer nests them, which Chromium has deprecated."""

    def __init__(self, pipe: Pipe) -> None:
        # It prepares a websocket, in a way that is deprecated, and never gets to open it.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            super().__init__("ws://pipe", asyncio.get_running_loop())
        self._ws = pipe  # before the receiving task first runs

    def send(self, method: str, params: Any = None) -> Any:
        if method != "Target.sendMessageToTarget":
            return super().send(method, params)
        self._ws.put(f'{params["message"][:-1]},"sessionId":"{params["sessionId"]}"}}')
        return None

    async def _on_message(self, message: str) -> None:
        if not (match := _SESSION_ID.search(message[-_SESSION_ID_ROOM:])):
            await super()._on_message(message)
        elif session := self._sessions.get(match[1]):
            session._on_message(message)


class Session:
    """The browser, a page, a frame with a process of its own, or a worker."""

    def __init__(self, connection: _PipeConnection, peer: Any) -> None:
        self._connection = connection
        self._peer = peer

    def on(self, event: str, handler: Callable[[Json], object]) -> None:
        self._peer.on(event, handler)

    def post(self, method: str, **params: Any) -> asyncio.Future[Json]:
        """Send a command whose answer nobody needs. Commands run in the order of their sending."""
        answer: asyncio.Future[Json]
        try:
            answer = self._peer.send(method, params)
        except (NetworkError, ConnectionError) as error:
            answer = asyncio.get_running_loop().create_future()
            answer.set_exception(NetworkError(str(error)))
        answer.add_done_callback(asyncio.Future.exception)
        return answer

    async def send(self, method: str, **params: Any) -> Json:
        try:
            # An answer to a cancelled future would end pyppeteer's whole connection.
            return await asyncio.shield(self.post(method, **params))
        except NetworkError as error:
            raise ProtocolError(str(error)) from None

    def attached(self, session_id: str) -> "Session":
        """The session that this one announced or asked for."""
        peer = CDPSession(self._connection, "target", session_id, asyncio.get_running_loop())
        self._connection._sessions[session_id] = peer
        session = Session(self._connection, peer)
        # pyppeteer only notices when one of the browser's own children is detached.
        session.on("Target.detachedFromTarget", lambda event: self._forget(event["sessionId"]))
        return session

    def abandon(self) -> None:
        """Fail the calls that a closed or crashed target will never answer."""
        self._forget(self._peer._sessionId)

    def _forget(self, session_id: str) -> None:
        if peer := self._connection._sessions.pop(session_id, None):
            peer._on_closed()


class Link(Session):
    """The session of the browser itself."""

    def __init__(self, pipe: Pipe) -> None:
        connection = _PipeConnection(pipe)
        super().__init__(connection, connection)
        self.ended: asyncio.Future[None] = connection._recv_fut

    async def aclose(self) -> None:
        await self._connection.dispose()
        await asyncio.wait([self.ended])
