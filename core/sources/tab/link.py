"""Connects one clipdown process to the one that serves the socket, and to nothing else."""

import logging
import os
from typing import Any, cast

from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake, InvalidStatusCode
from websockets.legacy.client import WebSocketClientProtocol, connect

from clipdown.errors import BrowserUnavailableError
from clipdown.secrets.peers import has_peer_key, matches, peer_key, proof
from clipdown.secrets.token import load_token
from clipdown.settings import load_settings
from clipdown.sources.tab.caller import Caller

HOST = "127.0.0.1"
PROOF_PATH = "/proof"  # asked first, on the same connection as the handshake that follows
TABS_PATH = "/tabs"  # for a process that converts tabs itself
STATUS_PATH = "/status"  # needs no token, so it opens no keyring
MEMBER_PATH = "/member"  # for a process that offers its browser and waits to take over
CHALLENGE_HEADER = "Clipdown-Challenge"
PROOF_HEADER = "Clipdown-Proof"
KEY_HEADER = "Clipdown-Key"

MAX_PEER_FRAME = 512 * 2**20  # a snapshot carries a page's pictures
HANDSHAKE_SECONDS = 10.0
CLOSE_SECONDS = 0.5

# At the debug level the library would log the token and every page.
WIRE_LOG = logging.getLogger("clipdown.websockets")
WIRE_LOG.setLevel(logging.WARNING)


class NotServedError(BrowserUnavailableError):
    """Nothing answers on the port, or what did is just ending."""

    def __init__(self, port: int) -> None:
        super().__init__(
            f"No browser is connected: nothing serves {address(port)}. Open a browser that has "
            "the clipdown extension; `clipdown install` sets it up and `clipdown doctor` checks it."
        )


class PortHeldError(BrowserUnavailableError):
    def __init__(self, port: int) -> None:
        super().__init__(
            f"Port {port} is held by a program that does not answer as this user's clipdown. "
            "End that program, or set another `port` in the settings file."
        )


def address(port: int) -> str:
    return f"ws://{HOST}:{port}/"


async def ask_hub(method: str, params: dict[str, Any]) -> Any:
    port = load_settings().port
    if not has_peer_key():
        raise NotServedError(port)
    if method == "status":
        connection = await dial(port, STATUS_PATH, {})
    else:
        connection = await dial(port, TABS_PATH, {"Authorization": f"Bearer {await load_token()}"})
    try:
        return await Caller(connection).call(method, params)
    finally:
        await connection.close()


async def dial(port: int, path: str, headers: dict[str, str]) -> WebSocketClientProtocol:
    try:
        return await connect(
            f"ws://{HOST}:{port}{path}",
            create_protocol=cast(Any, _WaryClient),
            extra_headers=headers | {KEY_HEADER: peer_key()},
            logger=WIRE_LOG,
            compression=None,
            open_timeout=HANDSHAKE_SECONDS,
            close_timeout=CLOSE_SECONDS,
            ping_interval=None,
            max_size=MAX_PEER_FRAME,
        )
    except InvalidStatusCode as error:
        raise BrowserUnavailableError(
            f"{address(port)} turned this process away (HTTP {error.status_code}). Try again."
        ) from None
    except (InvalidHandshake, TimeoutError) as error:
        if isinstance(error.__cause__, EOFError | ConnectionError):
            raise NotServedError(port) from None
        raise PortHeldError(port) from None
    except OSError:
        raise NotServedError(port) from None


class _WaryClient(WebSocketClientProtocol):
    """Sends the handshake, with its secrets, only to a listener that has proved itself."""

    async def handshake(self, *args: Any, **kwargs: Any) -> None:
        host, port = self.remote_address
        challenge = os.urandom(16).hex()
        self.write_http_request(
            PROOF_PATH, Headers({"Host": f"{host}:{port}", CHALLENGE_HEADER: challenge})
        )
        _, headers = await self.read_http_response()
        if not matches("".join(headers.get_all(PROOF_HEADER)), proof(port, challenge)):
            raise InvalidHandshake("the listener did not prove itself")
        await super().handshake(*args, **kwargs)
