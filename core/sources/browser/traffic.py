"""Which of a page's requests and sockets may still bring content. Pure: callers pass the time."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from clipdown.sources.browser.patience import CHAIN, Patience

FRUIT_WITHIN = 0.25  # seconds; text that grows this soon after data came of that data
STREAM_PAUSE = 1.5  # the least that a stream of content may pause; a slower one gets more
STREAM_PAUSES = 2.5  # times its longest pause so far
REPEAT_WAIT = 0.5  # on a finished page, for a request that brought nothing the last time
FRUITLESS_REPEATS = 5

Kind = Literal["request", "foreign", "background", "socket"]

_CONTENT_TYPES = frozenset(
    {"Document", "Script", "Stylesheet", "XHR", "Fetch", "EventSource", "WebSocket", "Other"}
)
_PICTURE_TYPES = frozenset({"Image", "Font"})
_BACKGROUND = re.compile(
    r"(?<![a-z])(?:analytics|beacon|collect|telemetry|track|tracking|pixel|heartbeat|keep-?alive"
    r"|ping|(?:long[-_]?)?poll(?:ing)?|comet|subscribe|rum|sentry|doubleclick|googlesyndication"
    r"|googletagmanager|hotjar|adsystem|favicon)(?![a-z]|-[a-z])",
    re.IGNORECASE,
)
_LATER = frozenset({202, 425, 429, 503})
_NOT_YET = re.compile(
    r'(?:^[\s"]*|:\s*")(?:pending|processing|queued|waiting|in.?progress|not.?(?:ready|yet))\W'
    r'|"(?:is_?)?(?:ready|done|completed?|finished)"\s*:\s*false|"pending"\s*:\s*true',
    re.IGNORECASE,
)
_CACHE_BUSTER = re.compile(r"\d{10,}|0\.\d{6,}|[?&](?:_|t|ts|seq|since|tick|last\w*|time\w*)=[^&]*")


@dataclass(slots=True)
class _Channel:
    kind: Kind
    key: str
    frame: str | None
    loader: str | None
    repeats: int
    opened: float
    heard: float | None = None
    longest_pause: float = 0.0
    is_fruitful: bool = False
    is_given_up: bool = False


class Traffic:
    def __init__(self, *, pictures: bool = False) -> None:
        self.last_arrival = 0.0  # when something came that the page may still be working on
        self.is_put_off = False  # a server has said "not yet" since the text last grew
        self._types = _CONTENT_TYPES | _PICTURE_TYPES if pictures else _CONTENT_TYPES
        self._open: dict[str, _Channel] = {}
        self._asked: Counter[str] = Counter()  # since the last progress
        self._last_progress = 0.0

    def opened(
        self,
        name: str,
        now: float,
        *,
        url: str,
        kind: str,
        page_url: str,
        body: str = "",
        frame: str | None = None,
        loader: str | None = None,
    ) -> None:
        """`kind` is the browser's resource type."""
        if kind not in self._types or url.startswith("data:"):
            return
        key = _CACHE_BUSTER.sub("", f"{url} {body}")
        repeats = max(0, self._asked[key])
        self._asked[key] += 1
        self._open[name] = _Channel(
            _classify(url, kind, page_url), key, frame, loader, repeats, now
        )

    def heard(self, name: str, now: float) -> None:
        """A response began, or data or a message came."""
        if channel := self._open.get(name):
            if channel.heard is not None:
                channel.longest_pause = max(channel.longest_pause, now - channel.heard)
            channel.heard, channel.is_given_up = now, False

    def closed(self, name: str, now: float) -> None:
        channel = self._open.pop(name, None)
        if channel and channel.kind != "background" and channel.repeats < FRUITLESS_REPEATS:
            self.last_arrival = now

    def withdraw(self, name: str) -> None:
        """Forget what only stood in for a request."""
        if channel := self._open.pop(name, None):
            self._asked[channel.key] -= 1

    def left(self, frame: str, loader: str | None = None) -> None:
        """A frame is gone, or holds a new document. The old one's requests may never be closed."""
        self._open = {
            name: channel
            for name, channel in self._open.items()
            if channel.frame != frame or (loader is not None and channel.loader == loader)
        }

    def progressed(self, now: float, *, by_content: bool = True) -> None:
        """The page's text grew; or else the page was given a new reason to load something."""
        self._last_progress = now
        self._asked.clear()
        self.is_put_off = False
        for channel in self._open.values():
            if by_content and channel.heard is not None and now - channel.heard < FRUIT_WITHIN:
                channel.is_fruitful = True

    def is_repeat(self, name: str) -> bool:
        return name in self._open and self._open[name].repeats > 0

    def answered(self, name: str, status: int = 200, body: str = "") -> None:
        """Note an answer that promises another: a job that is not done, or "try again"."""
        channel = self._open.get(name)
        is_own = channel is None or channel.kind == "request"
        self.is_put_off |= is_own and (status in _LATER or _NOT_YET.search(body) is not None)

    def give_up(self) -> None:
        """What is open now has had its time, and gets no more unless it is heard from."""
        for channel in self._open.values():
            channel.is_given_up = True

    @property
    def has_unanswered(self) -> bool:
        return any(channel.kind == "request" for channel in self._open.values())

    @property
    def has_silent(self) -> bool:
        """Whether one of the site's own requests, and no poller's, has brought nothing at all."""
        return any(
            channel.kind == "request" and channel.heard is None and not channel.repeats
            for channel in self._open.values()
        )

    def is_awaited(self, now: float, patience: Patience) -> bool:
        return any(self._awaits(channel, now, patience) for channel in self._open.values())

    def _awaits(self, channel: _Channel, now: float, patience: Patience) -> bool:
        if channel.is_given_up:
            return False
        stale = now - self._last_progress
        age = min(stale, now - channel.opened)
        limit: float = getattr(patience, channel.kind)
        if channel.is_fruitful:
            pause = max(STREAM_PAUSE, STREAM_PAUSES * channel.longest_pause)
            return stale < max(limit, pause)
        if patience.finished and channel.repeats:
            return channel.repeats < FRUITLESS_REPEATS and age < min(limit, REPEAT_WAIT)
        return age < limit and stale < CHAIN * max(limit, patience.foreign)


def _classify(url: str, kind: str, page_url: str) -> Kind:
    if kind in ("WebSocket", "EventSource"):
        return "socket"
    target, page = urlsplit(url), urlsplit(page_url)
    is_own = url.startswith("blob:") or _site(target.hostname) == _site(page.hostname)
    is_code = kind in ("Document", "Script", "Stylesheet")
    place = target.path if is_own else f"{target.hostname}{target.path}"
    if _BACKGROUND.search(place) and not (is_own and is_code):
        return "background"
    return "request" if is_own else "foreign"


def _site(host: str | None) -> list[str]:
    """Roughly: taking a stranger for the site's own only costs a little time."""
    return (host or "").split(".")[-2:]
