"""What one Reader may reach. Every source asks here before each hop."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from yarl import URL

from clipdown.errors import InvalidRequestError, RobotsDisallowedError
from clipdown.policy.addresses import HostList
from clipdown.policy.robots import Rules
from clipdown.urls import web_url

RULES_LIFETIME = 24 * 3600.0  # the longest that RFC 9309 allows
FAILURE_LIFETIME = 5.0  # spares a struggling server, yet notices soon that it is back
MAX_ORIGINS = 256


@dataclass(slots=True)
class _Kept:
    rules: asyncio.Future[Rules]
    since: float

    def is_current(self) -> bool:
        if not self.rules.done():
            return True
        if self.rules.cancelled() or self.rules.exception():
            return False
        lifetime = FAILURE_LIFETIME if self.rules.result().failure else RULES_LIFETIME
        return time.monotonic() - self.since < lifetime


class Gate:
    def __init__(
        self,
        allow_private: HostList,
        ignore_robots: HostList,
        fetch_rules: Callable[[URL], Awaitable[Rules]],
        *,
        person: bool = False,
    ) -> None:
        self.allow_private = allow_private
        self.ignore_robots = ignore_robots
        self._fetch_rules = fetch_rules
        self._person = person
        self._kept: OrderedDict[URL, _Kept] = OrderedDict()

    async def rules(self, url: str | URL) -> Rules:
        """The robots.txt of the URL's origin, fetched once however many reads wait for it."""
        origin = _checked(url).origin()
        kept = self._kept.get(origin)
        if kept is None or not kept.is_current():
            rules = asyncio.ensure_future(self._fetch_rules(origin))
            # Every reader may have given up by the time that it fails.
            rules.add_done_callback(lambda done: done.cancelled() or done.exception())
            kept = self._kept[origin] = _Kept(rules, time.monotonic())
        self._kept.move_to_end(origin)
        while len(self._kept) > MAX_ORIGINS and next(iter(self._kept.values())).rules.done():
            self._kept.popitem(last=False)
        return await asyncio.shield(kept.rules)

    async def admit(self, url: str | URL) -> float:
        """Refuse a URL that robots.txt disallows; otherwise return the site's Crawl-delay."""
        target = _checked(url)
        host = target.raw_host or ""
        if self.ignore_robots.has(host, target.port):
            return 0.0
        rules = await self.rules(target)
        if rules.allows(target):
            return rules.crawl_delay
        cause = (
            f"{target.origin()}/robots.txt {rules.failure}, which forbids fetching. Try later"
            if rules.failure
            else f"The site's robots.txt does not let clipdown fetch {target}. "
            "Open it in your own browser and use the clipdown button"
        )
        raise RobotsDisallowedError(
            f"{cause}, or if the site is yours, pass --ignore-robots {host}.", url=str(target)
        )

    async def credentials(self, url: str | URL) -> dict[str, str]:
        """The headers that the person keeps for exactly this origin."""
        from clipdown.secrets import site_headers

        return await site_headers(str(_checked(url).origin()), for_agent=not self._person)

    async def aclose(self) -> None:
        pending = [kept.rules for kept in self._kept.values() if kept.rules.cancel()]
        self._kept.clear()
        await asyncio.gather(*pending, return_exceptions=True)


def _checked(url: str | URL) -> URL:
    try:
        return url if isinstance(url, URL) else web_url(url)
    except ValueError as error:
        raise InvalidRequestError(f"{url!r:.200} cannot be fetched: {error}.") from error
