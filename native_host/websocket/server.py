"""The listening end of the socket: handshakes, and connections for as long as their token."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any, cast

from websockets.datastructures import Headers
from websockets.legacy.protocol import WebSocketCommonProtocol
from websockets.legacy.server import HTTPResponse, WebSocketServerProtocol, serve

from clipdown.errors import StorageError
from clipdown.native_host.operations import Method
from clipdown.native_host.shared_reader import begin_client
from clipdown.native_host.websocket import door
from clipdown.native_host.websocket.session import Backlog, Session
from clipdown.secrets.peers import proof
from clipdown.secrets.token import is_current
from clipdown.sources.tab import link

MAX_FRAME = 64 * 2**20  # the largest page, with room for JSON's escapes
MAX_CLIENTS = 200  # with their fetches, within the usual limit on open files
TOKEN_CHECK_SECONDS = 0.25

_GOING_AWAY = 1001
_POLICY_VIOLATION = 1008

_log = logging.getLogger(__name__)


class SocketServer:
    """`methods` has the methods of each path; `welcome` takes over a member's connection."""

    def __init__(
        self,
        methods: Mapping[str, Mapping[str, Method]],
        welcome: Callable[[WebSocketCommonProtocol], Awaitable[None]],
    ) -> None:
        self._methods = methods
        self._welcome = welcome
        self._backlog = Backlog()
        self._digests: dict[WebSocketServerProtocol, str] = {}

    @property
    def clients(self) -> int:
        return sum(connection.path == door.AGENT_PATH for connection in self._digests)

    async def run(self, listener: socket.socket) -> None:
        """Serve until cancelled."""
        server = await serve(
            self._attend,
            sock=listener,
            backlog=MAX_CLIENTS,
            create_protocol=cast(Any, _Connection),
            process_request=self._refuse_a_crowd,
            logger=link.WIRE_LOG,
            server_header=None,
            compression=None,
            # Loopback cannot drop silently, and a blocking client answers no ping while it thinks.
            ping_interval=None,
            close_timeout=link.CLOSE_SECONDS,
            max_size=MAX_FRAME,
            max_queue=1,
        )
        try:
            while True:
                await asyncio.sleep(TOKEN_CHECK_SECONDS)
                for connection in list(self._digests):
                    self._is_welcome(connection)
        finally:
            server.server.close()  # first, so that a member finds the port free
            for connection in list(server.websockets):
                connection.fail_connection(_GOING_AWAY, "The server is ending. Connect again.")
            server.close()
            await server.wait_closed()

    async def _refuse_a_crowd(self, path: str, _: Headers) -> HTTPResponse | None:
        if not door.needs_token(path) or len(self._digests) < MAX_CLIENTS:
            return None
        reason = f"busy: {MAX_CLIENTS} clients are connected. Share a connection, or try again."
        return _response(door.Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason))

    async def _attend(self, connection: WebSocketServerProtocol) -> None:
        if connection.path == link.MEMBER_PATH:
            await self._welcome(connection)
            return
        self._digests[connection] = door.token_digest(connection.request_headers)
        begin_client()
        try:
            session = Session(connection, self._methods[connection.path], self._backlog)
            await session.run(lambda: self._is_welcome(connection))
        finally:
            del self._digests[connection]

    def _is_welcome(self, connection: WebSocketServerProtocol) -> bool:
        """Whether the connection's token is still the token. If not, this ends it."""
        try:
            if not door.needs_token(connection.path) or is_current(self._digests[connection]):
                return True
        except StorageError as error:
            _log.warning("%s", error.message)
        connection.fail_connection(_POLICY_VIOLATION, "The token changed. Run `clipdown token`.")
        return False


class _Connection(WebSocketServerProtocol):
    async def read_http_request(self) -> tuple[str, Headers]:
        """Within a deadline, and after answering the challenge that our own processes send."""
        try:
            async with asyncio.timeout(link.HANDSHAKE_SECONDS):
                path, headers = await super().read_http_request()
                if path != link.PROOF_PATH or door.refusal_of_source(headers, self._own_port):
                    return path, headers
                signed = proof(self._own_port, "".join(headers.get_all(link.CHALLENGE_HEADER)))
                self.write_http_response(
                    HTTPStatus.NO_CONTENT, Headers({link.PROOF_HEADER: signed})
                )
                return await super().read_http_request()
        except TimeoutError:
            raise ConnectionError("no handshake came") from None

    async def process_request(self, path: str, request_headers: Headers) -> HTTPResponse | None:
        refusal = door.refusal_of_source(request_headers, self._own_port) or door.refusal_of_caller(
            path, request_headers
        )
        if refusal:
            return _response(refusal)
        if path == link.MEMBER_PATH:
            self.max_size = link.MAX_PEER_FRAME
        return await super().process_request(path, request_headers)

    @property
    def _own_port(self) -> int:
        return int(self.local_address[1])


def _response(refusal: door.Refusal) -> HTTPResponse:
    needs_token = refusal.status is HTTPStatus.UNAUTHORIZED
    headers = {"WWW-Authenticate": "Bearer"} if needs_token else {}
    return refusal.status, headers, f"{refusal.reason}\n".encode()
