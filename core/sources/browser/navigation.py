"""The main frame's hops. Each is admitted before it is sent, and judged before it can run."""

import asyncio
import base64
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from yarl import URL

from clipdown.errors import ClipdownError, NetworkError, UnsupportedTypeError
from clipdown.formats.media import MAX_BYTES, declared_charset, declared_kind, kind_of, too_large
from clipdown.models import Capture
from clipdown.parse import parse_html
from clipdown.policy.gate import Gate
from clipdown.policy.refusals import check_capture, check_page, check_response
from clipdown.sources.browser.guard import Flow
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.tab import Tab

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

MAX_HOPS = 20
MAX_RELOADS = 2  # of a page that already shows its content
READ_SIZE = 1 << 20
_LAST_BYTES = 2000  # comments and scripts may follow the closing tag
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_STAY = frozenset({204, 205})
# The body is handed back whole and decoded; and the browser has stored the cookies already.
_SPENT_HEADERS = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "set-cookie"}
)


class Navigation:
    def __init__(self, tab: Tab, gate: Gate) -> None:
        self.document: Capture | None = None  # the response that the main frame shows
        self.file: Capture | None = None  # one that needs no rendering, such as a PDF
        self.is_pending = True
        self.shows_content = False
        self._tab = tab
        self._gate = gate
        self._visits: Counter[str] = Counter()

    async def admit(self, url: str) -> bool:
        """Whether the frame may go there, or had better stay. A refusal ends the read."""
        self._visits[url] += 1
        if self.shows_content and self._visits[url] > MAX_RELOADS:
            return False
        if self._visits.total() > MAX_HOPS + 1:
            raise NetworkError(
                f"{url} redirects or reloads more than {MAX_HOPS} times. "
                "Open it in your own browser and use the clipdown button.",
                url=url,
            )
        self.is_pending = True
        await self._gate.admit(url)
        self._tab.guard.take_dropped(URL(url))
        return True

    async def judge(self, session: "Session", paused: Json) -> None:
        """Let a paused response through, or raise the error that it amounts to."""
        url, request = paused["request"]["url"], paused["requestId"]
        if "responseStatusCode" not in paused:
            # The browser's own error page follows, and its failed request names the cause.
            session.post("Fetch.continueRequest", requestId=request)
            return
        status, fields = paused["responseStatusCode"], paused.get("responseHeaders", [])
        headers = {field["name"].lower(): field["value"] for field in fields}
        headers.pop("set-cookie", None)  # a Capture may be stored
        if status in _REDIRECTS and "location" in headers:
            check_response(url, None, headers)
            session.post("Fetch.continueRequest", requestId=request)
            return
        if self.document and _leaves_page_alone(url, status, headers):
            check_response(url, status, headers)
            self.is_pending = False
            session.post("Fetch.failRequest", requestId=request, errorReason="Aborted")
            return
        response = Capture(b"", url, "browser", status, headers)
        if status < 300:
            check_response(url, status, headers)
            declared_kind(headers, url)  # before a video's worth of bytes is read
        body = await _read_body(session, request, response)
        response = replace(response, body=body)
        await asyncio.to_thread(_check, response)
        if _is_cut_off(response, self._tab.guard.take_dropped(URL(url))):
            raise CutOffError
        if kind_of(response) != "html" or status in _STAY or _is_download(headers):
            self.file = response
            return
        self.document = replace(response, body=b"")
        session.post(
            "Fetch.fulfillRequest",
            requestId=request,
            responseCode=status,
            responsePhrase="OK",
            responseHeaders=[f for f in fields if f["name"].lower() not in _SPENT_HEADERS],
            body=base64.b64encode(body).decode(),
        )

    def failure(self, url: str, cause: str) -> ClipdownError:
        """The error for a main-frame request that the browser reports as failed."""
        if url.startswith("http") and (known := self._tab.guard.failure(URL(url))):
            return known
        advice = "Check the address and the connection."
        if "_CERT_" in cause:
            advice = "If you trust its authority, add that to the system or to SSL_CERT_FILE."
        elif "UNSAFE_PORT" in cause:
            advice = "Browsers do not connect to that port. Try --mode static."
        return NetworkError(f"The browser could not load {url:.200} ({cause}). {advice}", url=url)


def _is_cut_off(response: Capture, dropped: Flow | None) -> bool:
    """The browser hands over a body that broke off as if it were whole, so look for the signs."""
    headers, body = response.headers, response.body
    assert isinstance(body, bytes)
    declared = headers.get("content-length", "")
    if declared.isdecimal() and "transfer-encoding" not in headers:
        if "content-encoding" not in headers:
            return len(body) < int(declared)
        return dropped is not None and dropped.size < int(declared)
    if dropped is None or b"</html>" in body[-_LAST_BYTES:].lower():
        return False
    if (response.url or "").startswith("http:"):
        return "transfer-encoding" in headers and not dropped.ending.endswith(b"\r\n\r\n")
    # Within TLS all that shows is a server that hung up without saying that it would.
    return (
        "transfer-encoding" in headers
        and headers.get("connection") != "close"
        and b"<html" in body[:_LAST_BYTES]
    )


def _is_download(headers: dict[str, str]) -> bool:
    return headers.get("content-disposition", "").lower().startswith("attachment")


def _leaves_page_alone(url: str, status: int, headers: dict[str, str]) -> bool:
    """A page that starts a download is still the page that was asked for."""
    try:
        declared_kind(headers, url)
    except UnsupportedTypeError:
        return True
    is_opaque = "octet-stream" in headers.get("content-type", "")
    return status in _STAY or is_opaque or _is_download(headers)


def _check(response: Capture) -> None:
    check_capture(response)
    if response.body and kind_of(response) == "html":
        root, _ = parse_html(response.body, declared_charset(response.headers))
        check_page(root, response.url, response.status)


async def _read_body(session: "Session", request: str, response: Capture) -> bytes:
    """Piece by piece, so that a compression bomb stops at the limit."""
    declared = response.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BYTES:
        raise too_large(response.url)
    body = bytearray()
    try:
        stream = await session.send("Fetch.takeResponseBodyAsStream", requestId=request)
        piece: Json = {}
        while not piece.get("eof"):
            piece = await session.send("IO.read", handle=stream["stream"], size=READ_SIZE)
            data = piece["data"]
            body += base64.b64decode(data) if piece.get("base64Encoded") else data.encode()
            if len(body) > MAX_BYTES:
                raise too_large(response.url)
        session.post("IO.close", handle=stream["stream"])
    except ProtocolError as error:
        check_response(response.url, response.status, response.headers)
        raise CutOffError from error
    return bytes(body)


class CutOffError(ProtocolError):
    """A body ended early: the connection broke, or another navigation took its place."""
