"""The person's own proxy, from the usual variables or the system's settings."""

from urllib.request import getproxies, proxy_bypass

from yarl import URL

from clipdown.errors import NetworkError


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
