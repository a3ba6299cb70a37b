"""Which network addresses may be connected to."""

import ipaddress
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from yarl import URL

from clipdown.errors import InvalidRequestError, PrivateAddressError

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_SIX_TO_FOUR = IPv6Network("2002::/16")
_NAT64 = IPv6Network("64:ff9b::/96")


def _unwrapped(address: str) -> IPv4Address | IPv6Address:
    """The address that packets really go to, where IPv6 only carries an IPv4 one."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, IPv6Address):
        return ip.ipv4_mapped or (IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip)
    return ip


def is_public(address: str) -> bool:
    """`is_global` alone is true for multicast and for several ways to wrap a private address."""
    ip = _unwrapped(address)
    if isinstance(ip, IPv6Address):
        return ip in _GLOBAL_UNICAST and ip not in _SIX_TO_FOUR and ip.is_global
    return ip.is_global and not ip.is_multicast


def _canonical(host: str) -> str:
    host = host.strip("[]").rstrip(".").lower()
    try:
        return str(_unwrapped(host))
    except ValueError:
        return host


class HostList:
    """Hosts that the person named, each as `HOST` (any port) or `HOST:PORT`."""

    def __init__(self, *lists: Iterable[str]) -> None:
        # A lone string would otherwise be read as a list of one-letter hosts.
        self.names = sorted(
            {name for names in lists for name in ([names] if isinstance(names, str) else names)}
        )
        self._entries = frozenset(map(self._parse, self.names))

    @staticmethod
    def _parse(entry: str) -> tuple[str, int | None]:
        text = entry.strip()
        if text.count(":") > 1 and "[" not in text and "/" not in text:
            text = f"[{text}]"
        try:
            url = URL(text if "://" in text else f"//{text}")
            if url.raw_host and url.path in ("", "/") and "*" not in text:
                return _canonical(url.raw_host), url.port
        except ValueError:
            pass
        raise InvalidRequestError(f"{entry!r} is not a host. Write HOST or HOST:PORT.")

    def has(self, host: str, port: int | None) -> bool:
        name = _canonical(host)
        return (name, None) in self._entries or (name, port) in self._entries


def check_address(host: str, port: int, address: str, allowed: HostList) -> None:
    """Refuse a connection to the IP `address` that `host` (in ASCII) resolved to.

    Hosts are allowed by name: a stranger's name that resolves to an allowed address is refused,
    or its pages could read that address as their own origin.
    """
    if is_public(address) or allowed.has(host, port):
        return
    where = host if _canonical(host) == _canonical(address) else f"{host} ({address})"
    entry = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    raise PrivateAddressError(
        f"{where} is a private or reserved address. If it is yours, allow it with "
        f"--allow-private {entry}, or with allow_private in the settings file or in Python.",
        host=host,
    )
