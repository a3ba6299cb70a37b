"""A page's network events, each passed to the part that acts on it."""

import asyncio
import base64
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from clipdown.errors import NetworkError, TooComplexError
from clipdown.formats.media import MAX_BYTES, too_large
from clipdown.models import Capture
from clipdown.policy.gate import Gate
from clipdown.sources.browser.credentials import Credentials
from clipdown.sources.browser.navigation import CutOffError, Navigation
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.tab import Tab
from clipdown.sources.browser.traffic import Traffic

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

MAX_TOTAL_BYTES = 4 * MAX_BYTES  # of all that one page loads, once decompressed
CRASH_NOTICE = 1.0  # seconds
MAX_STATUS_BYTES = 1000  # a longer answer is content, not the state of a job
_PICTURES = ("Image", "Font")
# A picture that fails makes pages swap or hide it, so each gets this in place of its own bytes.
_BLANK_PICTURE = base64.b64encode(
    b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="150"/>'
).decode()
_BLANK_HEADERS = [
    {"name": "Content-Type", "value": "image/svg+xml"},
    {"name": "Access-Control-Allow-Origin", "value": "*"},
]


class Visit:
    def __init__(self, tab: Tab, gate: Gate, url: str, *, pictures: bool) -> None:
        self.tab = tab
        self.url = url  # where the main frame is, routes within the page included
        self.navigation = Navigation(tab, gate)
        self.credentials = Credentials(tab, gate)
        self.traffic = Traffic(pictures=pictures)
        self.failed_frames: set[str] = set()
        # Set when the read ends without rendering: by an error, or with a file such as a PDF.
        self.cut_short: asyncio.Future[Capture] = asyncio.get_running_loop().create_future()
        self.stirred = asyncio.Event()
        self._now = asyncio.get_running_loop().time
        self._unloaded = ("Media",) if pictures else ("Media", *_PICTURES)
        self._hop: tuple[str, str] | None = None  # the main frame's latest request, and its URL
        self._sizes: dict[str, int] = {}
        self._total = 0
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        for event, handler in {
            "Fetch.requestPaused": self._paused,
            "Network.requestWillBeSent": self._requested,
            "Network.webSocketCreated": self._socket_opened,
            "Network.responseReceived": self._answered,
            "Network.dataReceived": self._received,
            "Network.eventSourceMessageReceived": self._heard,
            "Network.webSocketFrameReceived": self._heard,
            "Network.loadingFinished": self._finished,
            "Network.webSocketClosed": self._closed,
            "Network.loadingFailed": self._failed,
            "Page.frameRequestedNavigation": self._leaving,
            "Page.frameNavigated": self._committed,
            "Page.navigatedWithinDocument": self._routed,
            "Page.frameDetached": self._frame_gone,
            "Inspector.targetCrashed": self._crashed,
        }.items():
            self.tab.on(event, handler)
        stages = ("Request", "Response")
        self.tab.intercept(
            [{"resourceType": "Document", "requestStage": stage} for stage in stages]
            + [{"resourceType": kind} for kind in (*self._unloaded, "Other")]
        )
        self.tab.guard.is_open = True
        self._spawn(self._navigate())

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if not self.cut_short.cancel():
            self.cut_short.exception()  # it may have come too late to matter

    def fail(self, error: BaseException) -> None:
        if not self.cut_short.done():
            self.cut_short.set_exception(error)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        def done(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if error and not isinstance(error, ProtocolError):
                self.fail(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(done)

    async def _navigate(self) -> None:
        try:
            answer = await self.tab.page.send("Page.navigate", url=self.url)
        except ProtocolError as error:
            answer = {"errorText": str(error)}
        if (cause := answer.get("errorText")) and not self.navigation.document:
            await self._blame_network(self._hop[1] if self._hop else self.url, cause)

    async def _blame_network(self, url: str, cause: str) -> None:
        if not cause.startswith("net::") or cause.endswith("ERR_ABORTED"):
            await asyncio.sleep(CRASH_NOTICE)  # a dying browser drops the request before it says so
        raise self.navigation.failure(url, cause)

    def _paused(self, session: "Session", paused: Json) -> None:
        request, kind = paused["requestId"], paused["resourceType"]
        is_response = "responseStatusCode" in paused or "responseErrorReason" in paused
        if kind == "Document" and paused["frameId"] == self.tab.frame:
            self._spawn((self._arrive if is_response else self._depart)(session, paused))
        elif is_response:
            session.post("Fetch.continueRequest", requestId=request)
        elif kind == "Image" and kind in self._unloaded:
            session.post(
                "Fetch.fulfillRequest",
                requestId=request,
                responseCode=200,
                responseHeaders=_BLANK_HEADERS,
                body=_BLANK_PICTURE,
            )
        elif kind in self._unloaded or (kind == "Other" and _is_icon(paused["request"])):
            session.post("Fetch.failRequest", requestId=request, errorReason="Aborted")
        else:
            changes = self.credentials.changes(paused, is_visit=False)
            session.post("Fetch.continueRequest", requestId=request, **changes)

    async def _depart(self, session: "Session", paused: Json) -> None:
        url, request = paused["request"]["url"], paused["requestId"]
        self._hop = paused.get("networkId", ""), url
        if not await self.navigation.admit(url):
            session.post("Fetch.failRequest", requestId=request, errorReason="Aborted")
            return
        await self.credentials.look_up(url)
        changes = self.credentials.changes(paused, is_visit=True)
        session.post("Fetch.continueRequest", requestId=request, **changes)

    async def _arrive(self, session: "Session", paused: Json) -> None:
        hop = self._hop
        try:
            await self.navigation.judge(session, paused)
        except CutOffError as error:
            if hop and hop is self._hop:
                raise NetworkError(
                    f"The connection broke before all of {hop[1]} had come. Try again.", url=hop[1]
                ) from error
        if self.navigation.file and not self.cut_short.done():
            self.cut_short.set_result(self.navigation.file)

    def _requested(self, _: "Session", event: Json) -> None:
        request = event["request"]
        if event.get("type") == "Document":
            self.traffic.withdraw(event["frameId"])
        self.traffic.opened(
            event["requestId"],
            self._now(),
            url=request["url"],
            kind=event.get("type", "Other"),
            page_url=self.url,
            body=request.get("postData", ""),
            frame=event.get("frameId"),
            loader=event.get("loaderId"),
        )

    def _socket_opened(self, _: "Session", event: Json) -> None:
        self.traffic.opened(
            event["requestId"],
            self._now(),
            url=event["url"],
            kind="WebSocket",
            page_url=self.url,
            frame=self.tab.frame,
        )

    def _answered(self, session: "Session", event: Json) -> None:
        self._heard(session, event)
        if event["type"] == "Document":
            is_error = event["response"]["status"] >= 400
            (self.failed_frames.add if is_error else self.failed_frames.discard)(event["frameId"])
        elif event["type"] in ("XHR", "Fetch"):
            self.traffic.answered(event["requestId"], event["response"]["status"])

    def _received(self, session: "Session", event: Json) -> None:
        self._heard(session, event)
        name = event["requestId"]
        self._sizes[name] = self._sizes.get(name, 0) + event["dataLength"]
        self._total += event["dataLength"]
        if self._sizes[name] > MAX_BYTES:
            self.fail(too_large(f"A file that {self.url} loads"))
        elif self._total > MAX_TOTAL_BYTES:
            self.fail(too_large(f"All that {self.url} loads", MAX_TOTAL_BYTES))

    def _heard(self, _: "Session", event: Json) -> None:
        self.traffic.heard(event["requestId"], self._now())

    def _finished(self, session: "Session", event: Json) -> None:
        name = event["requestId"]
        if self.traffic.is_repeat(name) and 0 < self._sizes.get(name, 0) < MAX_STATUS_BYTES:
            self._spawn(self._read_status(session, event))
        else:
            self._closed(session, event)

    async def _read_status(self, session: "Session", event: Json) -> None:
        """A short answer to a repeated request may say that a job is still running."""
        try:
            answer = await session.send("Network.getResponseBody", requestId=event["requestId"])
            self.traffic.answered(event["requestId"], body=answer["body"] + " ")
        finally:
            self._closed(session, event)

    def _closed(self, _: "Session", event: Json) -> None:
        self.traffic.closed(event["requestId"], self._now())
        self._sizes.pop(event["requestId"], None)
        self.stirred.set()

    def _failed(self, session: "Session", event: Json) -> None:
        self._closed(session, event)
        if not self._hop or event["requestId"] != self._hop[0]:
            return
        if event.get("canceled") and self.navigation.document:
            self.navigation.is_pending = False
        else:
            self._spawn(self._blame_network(self._hop[1], event["errorText"]))

    def _leaving(self, _: "Session", event: Json) -> None:
        """The page says so a moment before the browser makes the request."""
        frame, url = event["frameId"], event["url"]
        if event["disposition"] == "currentTab" and url.startswith(("http", "about:srcdoc")):
            self.traffic.opened(
                frame, self._now(), url=url, kind="Document", page_url=self.url, frame=frame
            )

    def _committed(self, _: "Session", event: Json) -> None:
        frame = event["frame"]
        self.traffic.left(frame["id"], frame["loaderId"])
        if frame.get("unreachableUrl"):
            self.failed_frames.add(frame["id"])
        if frame["id"] != self.tab.frame or not self.navigation.document:
            return
        if frame.get("unreachableUrl"):
            self.fail(self.navigation.failure(frame["unreachableUrl"], "the browser refused it"))
        elif frame["url"].startswith("http"):
            self.url = frame["url"] + frame.get("urlFragment", "")
        self.navigation.is_pending = self.navigation.shows_content = False
        self.stirred.set()

    def _routed(self, _: "Session", event: Json) -> None:
        if event["frameId"] == self.tab.frame and event["url"].startswith("http"):
            self.url = event["url"]
        self.traffic.closed(event["frameId"], self._now())

    def _frame_gone(self, _: "Session", event: Json) -> None:
        self.traffic.closed(event["frameId"], self._now())
        if event.get("reason") != "swap":  # which only moves it to another process
            self.traffic.left(event["frameId"])

    def _crashed(self, session: "Session", _: Json) -> None:
        if session is self.tab.page:
            message = (
                f"The browser's page crashed while rendering {self.url}; it may have run out of "
                "memory. Try again, or use --mode static."
            )
            self.fail(TooComplexError(message, url=self.url))


def _is_icon(request: Json) -> bool:
    return str(request["headers"].get("Accept")).startswith("image/")
