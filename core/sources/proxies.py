"""The person's own proxy, from the usual variables or the system's settings."""

import asyncio
import socket
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from clipdown.errors import NetworkError
from clipdown.policy.addresses import HostList, check_address


def proxy_for(url: URL) -> URL | None:
    """The HTTP proxy to reach `url` through, with its credentials if it has any."""
    proxies = getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or proxy_bypass(f"{url.host_subcomponent}:{url.port}"):
        return None
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.scheme in ("http", "https") and proxy.host:
            return proxy
    except ValueError:
        pass
    # Going around it would send traffic where the person said not to. The value may hold a secret.
    raise NetworkError(
        f"The proxy that is set for {url.scheme} is not an HTTP proxy. "
        f"Set {url.scheme}_proxy to http://HOST:PORT, or list the site in no_proxy."
    )


async def vet_proxied_host(host: str, port: int, allowed: HostList) -> None:
    """A proxy connects for us, so the nearest check is on what the name means here."""
    if allowed.has(host, port):
        return
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        check_address(host, port, "127.0.0.1", allowed)
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return  # behind many proxies no outside name resolves
    for *_, address in found:
        check_address(host, port, str(address[0]), allowed)
