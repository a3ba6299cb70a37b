"""How a rendered page looks: its markup, the pictures, fonts and styles it loaded, a screenshot."""

import asyncio
import base64
from contextlib import suppress
from typing import TYPE_CHECKING

from clipdown.formats.media import MAX_BYTES
from clipdown.models import Resource, Snapshot
from clipdown.sources.browser.capture import FRAME_SECONDS
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.realms import Realm
from clipdown.sources.browser.screenshot import HEIGHT, screenshot
from clipdown.sources.browser.scripts import shared_script
from clipdown.sources.browser.visit import Visit

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

MAX_RESOURCE_BYTES = 20_000_000
_KEPT_TYPES = ("Image", "Font", "Stylesheet")


class Recorder:
    def __init__(self, visit: Visit) -> None:
        self._tab = visit.tab
        self._urls: dict[str, str] = {}  # by request, before any redirect
        self._types: dict[str, str] = {}
        self._loaded: list[tuple[Session, str]] = []
        self._resources: dict[str, Resource] = {}
        self._room = 2 * MAX_BYTES

    async def start(self) -> None:
        self._tab.on("Network.requestWillBeSent", self._requested)
        self._tab.on("Network.responseReceived", self._answered)
        self._tab.on("Network.loadingFinished", self._finished)
        await self._tab.resize(HEIGHT)

    async def take(self, main: Realm) -> Snapshot:
        await main.world.evaluate("__clipdownWatch.drain(0)")  # it has just been scrolled back
        html = await self._markup(main)
        for realm in self._tab.realms:
            if realm.frame and realm.origin != main.origin:
                with suppress(ProtocolError, TimeoutError):
                    async with asyncio.timeout(FRAME_SECONDS):
                        await self._keep_frame(realm)
        for session, request in self._loaded[:]:
            with suppress(ProtocolError):  # the browser has dropped it; the caller can fetch it
                answer = await session.send("Network.getResponseBody", requestId=request)
                self._keep_body(request, answer)
        return Snapshot(html, self._resources, await screenshot(self._tab))

    def _requested(self, _: "Session", event: Json) -> None:
        url = event["request"]["url"]
        is_kept = event.get("type") in _KEPT_TYPES and not url.startswith("data:")
        if is_kept:
            self._urls.setdefault(event["requestId"], url)
        elif event.get("type") == "Document" and "redirectResponse" not in event:
            self._urls[event["frameId"]] = url

    def _answered(self, _: "Session", event: Json) -> None:
        if event["requestId"] in self._urls and event["response"]["status"] < 300:
            self._types[event["requestId"]] = event["response"]["mimeType"]

    def _finished(self, session: "Session", event: Json) -> None:
        if event["requestId"] in self._types:
            self._loaded.append((session, event["requestId"]))

    async def _markup(self, realm: Realm) -> str:
        world = await realm.isolated()
        await world.evaluate(shared_script("snapshot.js"))
        html: str = await world.evaluate("clipdownSnapshot.take().html")
        return html

    async def _keep_frame(self, realm: Realm) -> None:
        if url := self._urls.get(realm.frame or ""):
            self._keep(url, (await self._markup(realm)).encode(errors="replace"), "text/html")

    def _keep_body(self, request: str, answer: Json) -> None:
        url, media_type = self._urls[request], self._types[request]
        if answer["base64Encoded"]:
            self._keep(url, base64.b64decode(answer["body"]), media_type)
        else:
            self._keep(url, answer["body"].encode(errors="replace"), media_type)

    def _keep(self, url: str, body: bytes, media_type: str) -> None:
        if 0 < len(body) <= min(MAX_RESOURCE_BYTES, self._room):
            self._room -= len(body)
            self._resources[url] = Resource(body, media_type)
