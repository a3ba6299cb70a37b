"""The calling side of JSON-RPC, between two clipdown processes."""

import asyncio
import itertools
import json
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.legacy.protocol import WebSocketCommonProtocol, broadcast

from clipdown.errors import BrowserUnavailableError, ClipdownError


class Caller:
    """Matches replies to concurrent calls, for as long as the connection lasts."""

    def __init__(self, connection: WebSocketCommonProtocol) -> None:
        self._connection = connection
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self.listening = asyncio.create_task(self._listen())

    async def call(self, method: str, params: dict[str, Any]) -> Any:
        call_id = next(self._ids)
        reply = self._replies[call_id] = asyncio.get_running_loop().create_future()
        try:
            self._send(id=call_id, method=method, params=params)
            await asyncio.wait([reply, self.listening], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self._send(method="cancel", params={"id": call_id})
            raise
        finally:
            del self._replies[call_id]
        if not reply.done():
            raise BrowserUnavailableError(
                "The connection to the browser ended before it answered. "
                "Check that the browser is open, and try again."
            )
        if error := reply.result().get("error"):
            raise ClipdownError.from_dict(error["data"])
        return reply.result()["result"]

    def _send(self, **message: Any) -> None:
        """Never waits, so a frozen peer cannot hold up a call that is being cancelled."""
        broadcast([self._connection], json.dumps({"jsonrpc": "2.0", **message}))

    async def _listen(self) -> None:
        with suppress(ConnectionClosed):
            async for frame in self._connection:
                message = json.loads(frame)
                if reply := self._replies.get(message["id"]):
                    reply.set_result(message)
