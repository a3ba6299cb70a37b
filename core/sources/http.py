"""One HTTP request: guarded, bounded, and with the library's failures made ours."""

import asyncio
import os
import socket
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass

import aiohttp
from yarl import URL

from clipdown.errors import NetworkError, PrivateAddressError
from clipdown.formats.media import too_large
from clipdown.models import Capture, timestamp
from clipdown.policy.addresses import HostList, check_address
from clipdown.sources.encodings import ACCEPT_ENCODING, decoder_for
from clipdown.sources.proxies import proxy_for, vet_proxied_host
from clipdown.version import USER_AGENT

CONNECT_TIMEOUT = 8.0
MAX_HEADER_BYTES = 256 * 1024  # Chromium's limit; real Content-Security-Policy headers pass 8 KB
MAX_FAILURE_BYTES = 512 * 1024  # of an error's body, which is read only to recognise a bot check


class NoReplyError(NetworkError):
    """The server was reached but gave no whole reply, which another try may get past."""


@dataclass(frozen=True, slots=True)
class BodyLimit:
    size: int
    truncate: bool = False  # return what fits instead of failing
    # Sees the headers first, and may raise to spare the download.
    check: Callable[[Mapping[str, str], str], object] | None = None


@dataclass(slots=True)
class _Attempt:
    """What the socket factory, which is given only an address, needs to know and to report."""

    url: URL
    allowed: HostList | None  # None: the socket goes to the person's own proxy
    refusal: PrivateAddressError | None = None
    tried: bool = False


_attempt: ContextVar[_Attempt] = ContextVar("attempt")


def _guarded_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """Vets the address really connected to. A resolver would miss IP literals."""
    family, kind, protocol, _, (ip, *_) = address
    attempt = _attempt.get()
    try:
        if attempt.allowed is not None:
            url = attempt.url
            check_address(url.raw_host or "", url.port or 0, str(ip), attempt.allowed)
    except PrivateAddressError as error:
        attempt.refusal = error
        raise PermissionError from error  # an OSError moves on to the host's next address
    attempt.tried = True
    return socket.socket(family, kind, protocol)


class HttpClient:
    """Keeps connections open. Follows no redirect and keeps no cookie."""

    def __init__(self, allow_private: HostList) -> None:
        self._allow_private = allow_private
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=_guarded_socket),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_TIMEOUT),
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": ACCEPT_ENCODING},
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )

    async def get(self, url: URL, headers: Mapping[str, str], limit: BodyLimit) -> Capture:
        """The response, whatever its status."""
        if proxy := proxy_for(url):
            await vet_proxied_host(url.raw_host or "", url.port or 0, self._allow_private)
        attempt = _Attempt(url, None if proxy else self._allow_private)
        token = _attempt.set(attempt)
        try:
            async with self._session.get(
                url, headers=headers, proxy=proxy, allow_redirects=False
            ) as response:
                return await _read(url, response, limit)
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            if attempt.refusal and not attempt.tried:
                raise attempt.refusal from None
            raise _network_error(url, error) from error
        finally:
            _attempt.reset(token)

    async def aclose(self) -> None:
        await self._session.close()


async def _read(url: URL, response: aiohttp.ClientResponse, limit: BodyLimit) -> Capture:
    headers: dict[str, str] = {}
    for name, value in response.headers.items():
        key = name.lower()
        if key != "set-cookie":
            repeats = key in headers and key in ("cache-control", "vary")
            headers[key] = f"{headers[key]}, {value}" if repeats else value
    try:
        if response.status >= 300:
            body = await _failure_body(url, response)
        else:
            if limit.check:
                limit.check(headers, str(url))
            body = await _body(url, response, limit)
    except (ValueError, aiohttp.ClientPayloadError) as error:
        cause = error if isinstance(error, ValueError) else "it was cut off"
        raise NoReplyError(
            f"The reply from {url} cannot be used: {cause}. Try again.", url=str(url)
        ) from error
    return Capture(body, str(url), "static", response.status, headers, timestamp())


async def _failure_body(url: URL, response: aiohttp.ClientResponse) -> bytes:
    """The status has already answered, so a damaged or slow body must not hide it."""
    try:
        async with asyncio.timeout(1.0):
            return await _body(url, response, BodyLimit(MAX_FAILURE_BYTES, truncate=True))
    except (ValueError, aiohttp.ClientError, TimeoutError):
        return b""


async def _body(url: URL, response: aiohttp.ClientResponse, limit: BodyLimit) -> bytes:
    if not limit.truncate and (response.content_length or 0) > limit.size:
        raise too_large(str(url), limit.size)
    decoder = decoder_for(response.headers.get("Content-Encoding", ""))
    pieces = []
    room = limit.size
    async for data in response.content.iter_any():
        pieces.append(decoder.feed(data, room + 1))
        room -= len(pieces[-1])
        if room < 0:
            if limit.truncate:
                return b"".join(pieces)
            raise too_large(str(url), limit.size)
    if not decoder.finished:
        raise ValueError("it was cut off")
    return b"".join(pieces)


def _network_error(url: URL, error: Exception) -> NetworkError:
    host = url.host_port_subcomponent
    match error:
        case aiohttp.ClientProxyConnectionError():
            message = f"Could not reach your proxy at {error.host}. Check the proxy variables."
        case aiohttp.ClientHttpProxyError():
            message = f"Your proxy would not connect to {host}: HTTP {error.status}. Check it."
        case aiohttp.ClientConnectorDNSError() | UnicodeError():
            name = getattr(error, "host", url.host)
            message = f"The host {name} was not found. Check its spelling and your connection."
        case aiohttp.ClientConnectorCertificateError():
            cause = getattr(error.certificate_error, "verify_message", "it is not valid")
            message = (
                f"The certificate of {host} is not trusted: {cause}. If its issuer is yours, "
                "add it to the system's certificates or name it in SSL_CERT_FILE."
            )
        case aiohttp.ClientSSLError():
            message = f"{host} did not complete a TLS handshake. If it has no https, use http://."
        case aiohttp.ConnectionTimeoutError():
            message = f"{host} did not accept a connection. It may be down; try again later."
        case aiohttp.ClientConnectorError():
            cause = os.strerror(error.errno) if error.errno else "no address answered"
            message = f"Could not connect to {host}: {cause}. Check the address; it may be down."
        case aiohttp.ServerDisconnectedError() | OSError():
            return NoReplyError(f"{host} closed the connection. Try again.", url=str(url))
        case _:
            message = f"{host} did not answer with valid HTTP. Check the address and the port."
    return NetworkError(message, url=str(url))
