"""The guard's way out: straight to a vetted address, or through the person's own proxy."""

import asyncio
import base64
import socket

from yarl import URL

from clipdown.errors import ClipdownError, NetworkError, PrivateAddressError
from clipdown.policy.addresses import HostList, check_address
from clipdown.sources.proxies import proxy_for, vet_proxied_host

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

NEXT_ADDRESS_AFTER = 3.0  # seconds; an IPv6 address that leads nowhere must not use up the read
_TLS_HANDSHAKE = b"\x16"
_END_OF_HEAD = b"\r\n\r\n"


async def connect(
    host: str, port: int, opening: bytes, client: asyncio.StreamReader, allowed: HostList
) -> Streams:
    """A connection for the client's stream, whose first byte, `opening`, is already sent on."""
    try:
        scheme = "https" if opening == _TLS_HANDSHAKE else "http"
        origin = URL.build(scheme=scheme, host=host, port=port)
        if proxy := proxy_for(origin):
            await vet_proxied_host(host, port, allowed)
            return await _through(proxy, origin, opening, client)
        reader, writer = await _direct(host, port, allowed)
    except socket.gaierror as error:
        raise NetworkError(f"The host {host} was not found. Check the address.") from error
    except (OSError, ValueError, EOFError, asyncio.LimitOverrunError) as error:
        raise NetworkError(
            f"Could not connect to {host}:{port} ({error}). Check the address and the connection."
        ) from error
    writer.write(opening)
    return reader, writer


async def _direct(host: str, port: int, allowed: HostList) -> Streams:
    # Browsers give every name under localhost this meaning, whatever the system's resolver says.
    name = "localhost" if host.endswith(".localhost") else host
    found = await asyncio.get_running_loop().getaddrinfo(name, port, type=socket.SOCK_STREAM)
    failure: OSError | ClipdownError = socket.gaierror()
    for position, (*_, (address, *_)) in enumerate(found, 1):
        try:
            check_address(host, port, str(address), allowed)
            async with asyncio.timeout(None if position == len(found) else NEXT_ADDRESS_AFTER):
                return await asyncio.open_connection(str(address), port)
        except (OSError, PrivateAddressError) as error:
            failure = error
    raise failure


async def _through(
    proxy: URL, origin: URL, opening: bytes, client: asyncio.StreamReader
) -> Streams:
    if origin.scheme == "http":
        opening += await client.readuntil(_END_OF_HEAD)
    try:
        reader, writer = await asyncio.open_connection(
            proxy.raw_host, proxy.port, ssl=proxy.scheme == "https" or None
        )
    except OSError as error:
        raise NetworkError(
            f"Could not connect to the proxy {proxy.host}:{proxy.port} ({error}). "
            f"Check {origin.scheme}_proxy."
        ) from error
    try:
        # Proxies commonly tunnel to port 443 only, so plain requests go in the usual form.
        if origin.scheme == "http" and b"\r\nupgrade:" not in opening.lower():
            writer.write(_for_proxy(opening, origin, proxy))
        else:
            await _tunnel(reader, writer, origin, proxy)
            writer.write(opening)
    except BaseException:
        writer.transport.abort()
        raise
    return reader, writer


def _for_proxy(head: bytes, origin: URL, proxy: URL) -> bytes:
    """A request's head in absolute form. It is the connection's last, as the next is not seen."""
    request, *fields = head.removesuffix(_END_OF_HEAD).split(b"\r\n")
    method, rest = request.split(b" ", 1)
    kept = [field for field in fields if not field.lower().startswith(b"connection:")]
    line = b"%s http://%s%s" % (method, f"{origin.host_port_subcomponent}".encode(), rest)
    return b"\r\n".join([line, *kept, b"Connection: close", *_authorization(proxy)]) + _END_OF_HEAD


async def _tunnel(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, origin: URL, proxy: URL
) -> None:
    place = f"{origin.host_subcomponent}:{origin.port}".encode()
    lines = [b"CONNECT %s HTTP/1.1" % place, b"Host: %s" % place, *_authorization(proxy)]
    writer.write(b"\r\n".join(lines) + _END_OF_HEAD)
    status = (await reader.readuntil(_END_OF_HEAD)).partition(b" ")[2][:3]
    if not status.startswith(b"2"):
        raise NetworkError(
            f"The proxy {proxy.host} would not connect to {origin.host} "
            f"(HTTP {status.decode('ascii', 'replace')}). Check {origin.scheme}_proxy."
        )


def _authorization(proxy: URL) -> list[bytes]:
    if proxy.user is None:
        return []
    secret = base64.b64encode(f"{proxy.user}:{proxy.password or ''}".encode())
    return [b"Proxy-Authorization: Basic " + secret]
