"""What a response's headers allow a private cache to do (RFC 9111)."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

Headers = Mapping[str, str]

_DIRECTIVE = re.compile(r'([\w-]+)(?:=(?:"([^"]*)"|([^\s,]*)))?')
_SECONDS = re.compile(r"[0-9]{1,15}")
_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_RENEWED_BY_304 = ("cache-control", "expires", "date", "age", "vary", *_CONDITIONS)


def may_store(headers: Headers) -> bool:
    return "no-store" not in _directives(headers)


def fresh_for(headers: Headers, received: float) -> float:
    """For how many seconds a response may be reused unasked. Never a guess: a page that states
    no lifetime has none, though the RFC would allow one from its Last-Modified."""
    directives = _directives(headers)
    if directives.keys() & {"no-store", "no-cache"} or "*" in headers.get("vary", ""):
        return 0
    date = _time(headers.get("date")) or received
    if "max-age" in directives:
        lifetime = min(map(_seconds, directives["max-age"]))
    else:
        lifetime = (_time(headers.get("expires")) or date) - date
    age = max(received - date, _seconds(headers.get("age", "").partition(",")[0]))
    return max(lifetime - age, 0)


def validators(headers: Headers) -> dict[str, str]:
    """The request headers that ask whether this response is still current."""
    if not may_store(headers):
        return {}
    return {condition: headers[name] for name, condition in _CONDITIONS.items() if name in headers}


def renewed(headers: Headers, not_modified: Headers) -> dict[str, str]:
    """A kept response's headers after a 304. Its old date and age no longer hold."""
    kept = {name: value for name, value in headers.items() if name not in ("date", "age")}
    return kept | {name: not_modified[name] for name in _RENEWED_BY_304 if name in not_modified}


def _directives(headers: Headers) -> dict[str, list[str]]:
    directives: dict[str, list[str]] = {}
    for name, quoted, bare in _DIRECTIVE.findall(headers.get("cache-control", "").lower()):
        directives.setdefault(name, []).append(quoted or bare)
    return directives


def _seconds(text: str) -> float:
    return int(text) if _SECONDS.fullmatch(text.strip()) else 0


def _time(text: str | None) -> float | None:
    try:
        moment = parsedate_to_datetime(text or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
