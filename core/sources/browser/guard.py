"""The SOCKS5 proxy that every connection of one rendered page goes through.

Intercepting requests in the browser misses sockets, preconnects and more. Here nothing is missed,
and the address that is checked is the one connected to, so a name cannot change its meaning.
"""

import asyncio
import socket
from contextlib import suppress
from dataclasses import dataclass

from yarl import URL

from clipdown.errors import ClipdownError, PrivateAddressError
from clipdown.policy.addresses import HostList
from clipdown.sources.browser.upstream import connect

CHUNK = 1 << 16
_ENDING = 8
_VERSION = 5
_CONNECT = 1
_NO_AUTHENTICATION = b"\x05\x00"
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_FAMILIES = {1: (socket.AF_INET, 4), 4: (socket.AF_INET6, 16)}


@dataclass(slots=True)
class Flow:
    """What one connection has carried one way."""

    size: int = 0
    ending: bytes = b""  # its last few bytes


class Guard:
    def __init__(self, allowed: HostList) -> None:
        self.is_open = False  # a page that is only kept ready connects to nothing
        self._allowed = allowed
        self._failures: dict[tuple[str, int | None], ClipdownError] = {}
        self._dropped: dict[tuple[str, int | None], Flow] = {}
        self._relays: set[asyncio.Task[None]] = set()
        self._clients: set[asyncio.StreamWriter] = set()
        self._server: asyncio.Server | None = None

    async def start(self) -> str:
        """Listen, and return the address for the browser to use."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def failure(self, url: URL) -> ClipdownError | None:
        """Why the last connection for this URL failed; the browser only knows that it did."""
        return self._failures.get((url.raw_host or "", url.port))

    def take_dropped(self, url: URL) -> Flow | None:
        """What came on the connection that this URL's server has ended since the last call."""
        return self._dropped.pop((url.raw_host or "", url.port), None)

    def refusal(self) -> ClipdownError | None:
        """A connection that the address policy refused, if there was one."""
        failures = self._failures.values()
        return next((error for error in failures if isinstance(error, PrivateAddressError)), None)

    async def aclose(self) -> None:
        self.is_open = False
        if self._server:
            self._server.close()
        for client in self._clients:
            client.transport.abort()
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if not self.is_open:
            writer.transport.abort()
            return
        self._clients.add(writer)
        relay = asyncio.create_task(self._serve(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, EOFError, UnicodeError):  # either side may hang up at any time
                if place := await _destination(reader, writer):
                    await self._relay(*place, reader, writer)
        finally:
            self._clients.discard(writer)
            writer.close()

    async def _relay(
        self, host: str, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        # Granted at once, as only the first bytes tell http from https, and so which proxy is due.
        writer.write(_GRANTED)
        opening = await reader.readexactly(1)
        try:
            far_reader, far_writer = await connect(host, port, opening, reader, self._allowed)
        except ClipdownError as error:
            self._failures[host, port] = error
            return
        self._failures.pop((host, port), None)
        sending = asyncio.create_task(_copy(reader, far_writer))
        try:
            flow = await _copy(far_reader, writer)
            if flow.size and not sending.done():
                self._dropped[host, port] = flow
        finally:
            sending.cancel()
            far_writer.transport.abort()


async def _destination(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> tuple[str, int] | None:
    """The greeting and the request of RFC 1928."""
    version, methods = await reader.readexactly(2)
    if version != _VERSION:
        return None
    await reader.readexactly(methods)
    writer.write(_NO_AUTHENTICATION)
    _, command, _, kind = await reader.readexactly(4)
    if kind in _FAMILIES:
        family, size = _FAMILIES[kind]
        host = socket.inet_ntop(family, await reader.readexactly(size))
    else:
        (size,) = await reader.readexactly(1)
        host = (await reader.readexactly(size)).decode("ascii").strip("[]")
    port = int.from_bytes(await reader.readexactly(2))
    return (host, port) if command == _CONNECT else None


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> Flow:
    flow = Flow()
    with suppress(OSError):
        while chunk := await source.read(CHUNK):
            flow.size += len(chunk)
            flow.ending = (flow.ending + chunk[-_ENDING:])[-_ENDING:]
            sink.write(chunk)
            await sink.drain()
    sink.close()
    return flow
