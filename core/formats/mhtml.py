"""A page saved as one MIME file (RFC 2557): `.mhtml` from Chrome and Edge, `.mht` from Word."""

import re
from datetime import UTC
from typing import TYPE_CHECKING

from clipdown.errors import UnsupportedTypeError
from clipdown.models import Capture

if TYPE_CHECKING:
    from email.message import Message

_HEADERS_WITHIN = 16_384
_START = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE
)
_BEFORE_HEADERS = b"\xef\xbb\xbf\r\n \t"
# Chrome's own spelling of a declarative shadow root.
_SHADOW_ROOT = b'<template shadowmode="'
_FRAME = re.compile(rb'<iframe\b[^<>]*? src="cid:([^"<>]+)"[^<>]*>[^<]*</iframe>')
_BODY = re.compile(rb"<body\b[^<>]*>(.*)", re.DOTALL)
_CUT_SHORT = "The file ends early, so the page may be incomplete. Save it again."


def is_mhtml(data: bytes) -> bool:
    return bool(_START.match(data[:_HEADERS_WITHIN].lstrip(_BEFORE_HEADERS)))


def read_mhtml(data: bytes) -> Capture:
    """The page in the file, with the URL and the time that it was saved from."""
    import email.errors

    message = email.message_from_bytes(data.lstrip(_BEFORE_HEADERS))
    parts = [part for part in message.walk() if not part.is_multipart()]
    pages = [part for part in parts if part.get_content_subtype() in ("html", "xhtml+xml")]
    if not pages:
        raise UnsupportedTypeError("This MHTML file holds no web page. Save the page again.")
    start = message.get_param("start")
    page = next((part for part in pages if start and part["Content-ID"] == start), pages[0])
    url = _location(page["Content-Location"] or message["Snapshot-Content-Location"])
    html = _with_frames(page, pages, url.split("/")[:3])
    charset = page.get_content_charset()
    is_cut = any(isinstance(d, email.errors.CloseBoundaryNotFoundDefect) for d in message.defects)
    return Capture(
        html.replace(_SHADOW_ROOT, b'<template shadowrootmode="'),
        url if url.startswith(("http://", "https://")) else None,
        headers={"content-type": f"text/html; charset={charset}" if charset else "text/html"},
        fetched_at=_saved_at(message["Date"]),
        warnings=(_CUT_SHORT,) if is_cut and page is parts[-1] else (),
    )


def _body(part: "Message") -> bytes:
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""


def _location(header: object) -> str:
    """Long URLs are folded over several lines."""
    return "".join(str(header or "").split())


def _with_frames(page: "Message", pages: list["Message"], site: list[str]) -> bytes:
    """The content of the site's own frames goes where they stand; others' are mostly adverts."""
    frames = {
        _location(part["Content-ID"]).strip("<>").encode(): part
        for part in pages
        if part is not page
    }

    def content(frame: re.Match[bytes]) -> bytes:
        part = frames.pop(frame[1], None)
        url = _location(part["Content-Location"]) if part else ""
        if part is None or (url.startswith("http") and url.split("/")[:3] != site):
            return b""
        inside = _BODY.search(_body(part))
        return b"<div>%s</div>" % inside[1].rpartition(b"</body>")[0] if inside else b""

    return _FRAME.sub(content, _body(page))


def _saved_at(header: object) -> str | None:
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(str(header))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        return None
