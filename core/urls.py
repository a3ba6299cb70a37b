"""Addresses as people type them and servers send them, made into what a browser would ask for."""

import ipaddress
import re
import socket
from contextlib import suppress
from urllib.parse import quote, urljoin, urlsplit

from yarl import URL

from clipdown.errors import InvalidRequestError

MAX_URL_LENGTH = 32_768
# Escapes and reserved characters go out as they came, or signed addresses would break.
_AS_TYPED = "%/:?#[]@!$&'()*+,;=~|^"
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_HOST = re.compile(r"[\w.:%-]+", re.ASCII)
_NUMERIC_HOST = re.compile(r"[0-9][0-9a-fx.]*")
_SECURE_PORTS = (443, 8443)


def parse_url(typed: str) -> URL:
    """An http or https URL from a caller, who may leave out the scheme."""
    if not isinstance(typed, str) or not typed.strip():
        raise InvalidRequestError("url must be a web address, such as https://example.com/.")
    text = typed.strip()
    try:
        if not _SCHEME.match(text):
            text = text.removeprefix("//")
            text = f"{_likely_scheme(text)}://{text}"
        if urlsplit(text).username is not None:
            raise InvalidRequestError(
                "The URL holds a user name or a password. Keep those with `clipdown auth` instead."
            )
        return web_url(text)
    except ValueError as error:
        shown = typed if "@" not in typed else typed.rpartition("@")[2]
        raise InvalidRequestError(
            f"{shown!r:.200} is not a web address: {error}. Give an http or https URL."
        ) from error


def web_url(text: str, base: URL | None = None) -> URL:
    """`text` against `base`, without credentials. Raises ValueError unless it is http or https."""
    if len(text) > MAX_URL_LENGTH:
        raise ValueError(f"it is longer than {MAX_URL_LENGTH} characters")
    before_query, *rest = re.split(r"(?=[?#])", text.strip(), maxsplit=1)
    text = before_query.replace("\\", "/") + "".join(rest)
    parts = urlsplit(urljoin(str(base.with_fragment(None)), text) if base else text)
    if parts.scheme not in ("http", "https"):
        raise ValueError(f"its scheme is {parts.scheme or 'missing'}")
    origin = URL(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")
    if not origin.raw_host or not _HOST.fullmatch(origin.raw_host):
        raise ValueError("it has no valid host")
    if _NUMERIC_HOST.fullmatch(origin.raw_host):  # `127.1` and `0x7f000001` are addresses too
        with suppress(OSError):
            origin = origin.with_host(socket.inet_ntoa(socket.inet_aton(origin.raw_host)))
    return URL.build(
        scheme=parts.scheme,
        authority=origin.host_port_subcomponent or "",
        path=_without_dot_segments(_quote(parts.path)),
        query_string=_quote(parts.query),
        fragment=_quote(parts.fragment),
        encoded=True,
    )


def _quote(part: str) -> str:
    return quote(part, safe=_AS_TYPED, errors="surrogateescape")


def _without_dot_segments(path: str) -> str:
    kept: list[str] = []
    dots = ""
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if dots in (".", "..") else kept)


def _likely_scheme(text: str) -> str:
    """Sites use https; a development server or a device rarely does."""
    parts = urlsplit(f"//{text}")
    host = parts.hostname or ""
    if parts.port is not None:
        return "https" if parts.port in _SECURE_PORTS else "http"
    try:
        ipaddress.ip_address(host)
    except ValueError:
        is_local = "." not in host or host.endswith((".localhost", ".local"))
        return "http" if is_local else "https"
    return "http"
