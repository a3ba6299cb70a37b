"""What a site's robots.txt lets us do (RFC 9309)."""

import math
import re

from protego import Protego

from clipdown.version import PRODUCT

MAX_ROBOTS_BYTES = 512 * 1024  # the RFC asks that at least 500 KiB be read
MAX_CRAWL_DELAY = 3600.0
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agents?[ \t]*:?[ \t]*([\w-]*\*?).*$", re.I | re.M)


class Rules:
    """The rules for us at one origin. `failure` says why there are none, which forbids all."""

    def __init__(self, robots_txt: bytes = b"", *, failure: str | None = None) -> None:
        self.failure = failure
        if len(robots_txt) > MAX_ROBOTS_BYTES:
            robots_txt = robots_txt[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        text = "\n".join(robots_txt.decode("utf-8-sig", "replace").splitlines())
        self._parser = Protego.parse(_AGENT_LINE.sub(_by_relevance, text))

    def allows(self, url: object) -> bool:
        """`url` is a string or a URL, with its dot segments resolved."""
        return not self.failure and self._parser.can_fetch(str(url).partition("#")[0], PRODUCT)

    @property
    def crawl_delay(self) -> float:
        delay = self._parser.crawl_delay(PRODUCT) or 0.0
        return 0.0 if math.isnan(delay) else min(max(delay, 0.0), MAX_CRAWL_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._parser.sitemaps)


def _by_relevance(line: re.Match[str]) -> str:
    """Leave protego three agents: us, anyone and the rest.

    It matches names by prefix, so `clip` would capture us, and its cost is agents times rules.
    """
    name = line[1].lower()
    name = name if name == "*" else name.rstrip("*")
    return f"User-agent: {name if name in (PRODUCT, '*') else 'other'}"
