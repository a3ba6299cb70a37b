"""Fetches a URL hop by hop, asking the gate before each."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from yarl import URL

from clipdown.errors import BlockedError, HttpError, NetworkError
from clipdown.models import Capture
from clipdown.policy.bot_checks import vendor_in_response
from clipdown.policy.gate import Gate
from clipdown.policy.pace import Pace
from clipdown.policy.refusals import check_capture
from clipdown.policy.robots import MAX_ROBOTS_BYTES, Rules
from clipdown.sources.http import CONNECT_TIMEOUT, BodyLimit, HttpClient, NoReplyError
from clipdown.urls import web_url

MAX_HOPS = 20  # as in browsers
MAX_ROBOTS_HOPS = 5  # RFC 9309
ROBOTS_TIMEOUT = CONNECT_TIMEOUT + 2  # longer, so that a host that is down is reported as such
RETRY_PAUSES = (0.2, 0.8)
MAX_RETRY_AFTER = 2.0  # a server that asks for longer is not having a passing fault
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_TRANSIENT = frozenset({408, 502, 503, 504})


class NotModified(Exception):  # noqa: N818 (it is the good outcome)
    """The copy that the caller's validators describe is still current."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self.headers = headers


@dataclass(slots=True)
class Trail:
    """The hops of one read so far: HTTP redirects and refreshes share one limit."""

    origin: URL | None = None  # set while every hop has stayed on the first one's origin
    hops: int = 0
    private: bool = False

    def step(self, url: URL) -> None:
        if self.hops > MAX_HOPS:
            raise NetworkError(
                f"{url} redirects in a loop, or more than {MAX_HOPS} times. If it needs cookies, "
                "use mode browser, or open it in your own browser and use the clipdown button.",
                url=str(url),
            )
        self.origin = url.origin() if not self.hops or url.origin() == self.origin else None
        self.hops += 1


@dataclass(frozen=True, slots=True)
class Request:
    headers: Mapping[str, str]
    limit: BodyLimit
    validators: Mapping[str, str] = field(default_factory=dict)


class StaticSource:
    def __init__(self, client: HttpClient, gate: Gate, pace: Pace | None, retry_busy: bool) -> None:
        self._client = client
        self._gate = gate
        self._pace = pace
        self._transient = _TRANSIENT if retry_busy else _TRANSIENT - {503}

    async def fetch(self, url: URL, request: Request, trail: Trail) -> Capture:
        """The successful response at the end of the redirects. The caller sets the deadline."""
        while True:
            trail.step(url)
            delay = await self._gate.admit(url)
            # Once a redirect has left the origin, another site is choosing what we ask for.
            credentials = await self._gate.credentials(url) if trail.origin else {}
            trail.private |= bool(credentials)
            # They describe the page asked for; where it redirects to could match them by chance.
            validators = request.validators if trail.hops == 1 else {}
            headers = {**request.headers, **validators, **credentials}
            capture = await self._get(url, headers, request.limit, delay)
            if capture.status == 304:
                if validators:
                    raise NotModified(capture.headers)
                raise HttpError(f"{url} answered HTTP 304 unasked. Try again.", http_status=304)
            if (target := _redirect(url, capture)) is None:
                return replace(capture, private=trail.private)
            url = target

    async def _get(
        self, url: URL, headers: Mapping[str, str], limit: BodyLimit, delay: float
    ) -> Capture:
        """A success or a redirect, after retrying what is transient."""
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                async with (
                    self._pace.turn(url.raw_authority, delay) if self._pace else nullcontext()
                ):
                    capture = await self._client.get(url, headers, limit)
                if not _is_redirect(capture):
                    check_capture(capture)
                return capture
            except (HttpError, NoReplyError) as error:
                asked = error.details.get("retry_after", 0.0)
                is_transient = error.details.get("http_status", 502) in self._transient
                if not pauses or not is_transient or asked > MAX_RETRY_AFTER:
                    raise
            await asyncio.sleep(max(pauses.pop(0), asked))


async def fetch_rules(client: HttpClient, origin: URL) -> Rules:
    """An origin's robots.txt. A host that cannot be reached at all is a NetworkError."""
    try:
        async with asyncio.timeout(ROBOTS_TIMEOUT):
            capture = await _follow_robots(client, origin)
    except (TimeoutError, NoReplyError):
        return Rules(failure="gave no answer")
    if capture is None:
        return Rules()
    status = capture.status or 0
    if status < 500 and status != 429:
        return Rules(capture.body if status < 300 and isinstance(capture.body, bytes) else b"")
    try:
        check_capture(capture)
    except (BlockedError, HttpError) as error:
        if "bot_check" in error.details:
            raise
    return Rules(failure=f"answered HTTP {status}")


async def _follow_robots(client: HttpClient, origin: URL) -> Capture | None:
    """None if the redirects lead nowhere, which counts as there being no robots.txt."""
    url = origin / "robots.txt"
    limit = BodyLimit(MAX_ROBOTS_BYTES, truncate=True)
    for _ in range(MAX_ROBOTS_HOPS + 1):
        capture = await client.get(url, {"Accept": "text/plain, */*;q=0.1"}, limit)
        try:
            target = _redirect(url, capture)
        except NetworkError:
            return None
        if target is None:
            return capture
        url = target
    return None


def _is_redirect(capture: Capture) -> bool:
    return (
        capture.status in _REDIRECTS
        and bool(capture.headers.get("location"))
        and not vendor_in_response(capture.url, capture.headers)
    )


def _redirect(url: URL, capture: Capture) -> URL | None:
    return next_hop(url, capture.headers["location"]) if _is_redirect(capture) else None


def next_hop(url: URL, location: str) -> URL:
    """Where a redirect leads. As in a browser, the fragment carries over."""
    try:
        inherited = f"#{url.raw_fragment}" if "#" not in location and url.raw_fragment else ""
        target = web_url(location + inherited, url)
    except ValueError as error:
        raise NetworkError(
            f"{url} redirects to {location!r:.200}, which is not followed: {error}.", url=str(url)
        ) from error
    # Google's check is recognised by its address, which its robots.txt would otherwise hide.
    check_capture(Capture(b"", str(target)))
    return target
