"""One page in a fresh context, behind a guard of its own, with all its frames and workers."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from clipdown.policy.addresses import HostList
from clipdown.sources.browser.guard import Guard
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.realms import Realm, World
from clipdown.sources.browser.scripts import own_script

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

WIDTH = 1280
# Tall enough for most pages to show whole, yet long ones really scroll, which lazy loaders need.
HEIGHT = 1600
CLOSE_SECONDS = 5.0
_POST_DATA_SHOWN = 4096  # enough to tell one query from another
_REHEARSAL = """document.body.innerHTML = ["serif", "sans-serif", "system-ui", "monospace"]
  .map((font) => `<p style="font-family: ${font}">A <b>few</b> <a href="#">words</a>…`).join("");
__clipdownWatch.report();"""

Handler = Callable[["Session", Json], object]


class Tab:
    def __init__(self, link: "Session", allowed: HostList, user_agent: str) -> None:
        self.guard = Guard(allowed)
        self.frame = ""  # the main one
        self.realms: list[Realm] = []
        self.parents: dict[str, str] = {}  # of frames
        self.sessions: list[Session] = []  # the page's first
        self.intercepted: list[Json] = []  # the patterns that every frame's requests pause on
        self._link = link
        self._user_agent = user_agent
        self._context: str | None = None
        self._handlers: list[tuple[str, Handler]] = []

    @property
    def page(self) -> "Session":
        return self.sessions[0]

    @property
    def main(self) -> Realm | None:
        return self.realm_of(self.frame)

    def realm_of(self, frame: str | None) -> Realm | None:
        return next((realm for realm in reversed(self.realms) if realm.frame == frame), None)

    async def open(self) -> None:
        made = await self._link.send(
            "Target.createBrowserContext",
            proxyServer=await self.guard.start(),
            proxyBypassList="<-loopback>",  # or loopback addresses would go around the guard
        )
        self._context = made["browserContextId"]
        _, target = await asyncio.gather(
            self._link.send(
                "Browser.setDownloadBehavior", behavior="deny", browserContextId=self._context
            ),
            self._link.send(
                "Target.createTarget", url="about:blank", browserContextId=self._context
            ),
        )
        self.frame = target["targetId"]
        attached = await self._link.send("Target.attachToTarget", targetId=self.frame, flatten=True)
        page = self._link.attached(attached["sessionId"])
        page.on("Page.javascriptDialogOpening", self._answer_dialog)
        self._adopt(page, "page")
        await self.resize(HEIGHT)

    def warm_up(self) -> None:
        """A new process's first fonts, layout and script cost as much as a small page does."""
        self.page.post("Runtime.evaluate", expression=_page_scripts() + _REHEARSAL)

    async def resize(self, height: int) -> None:
        await self.page.send(
            "Emulation.setDeviceMetricsOverride",
            width=WIDTH,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def on(self, event: str, handler: Handler) -> None:
        """Listen to the page, and to every frame and worker that it has or will have."""
        self._handlers.append((event, handler))
        for session in self.sessions:
            _listen(session, event, handler)

    def intercept(self, patterns: list[Json]) -> None:
        self.intercepted += patterns
        for session in self.sessions:
            session.post("Fetch.enable", patterns=self.intercepted)

    async def aclose(self) -> bool:
        """Returns whether the browser is still fit for use."""
        await self.guard.aclose()
        try:
            if self._context:
                async with asyncio.timeout(CLOSE_SECONDS):
                    await self._link.send(
                        "Target.disposeBrowserContext", browserContextId=self._context
                    )
        except (ProtocolError, TimeoutError):
            return False
        finally:
            for session in self.sessions:
                session.abandon()
        return True

    def _adopt(self, session: "Session", kind: str) -> None:
        """Prepare a target before its first script runs. Commands run in the order sent."""
        self.sessions.append(session)
        for event, handler in self._handlers:
            _listen(session, event, handler)
        session.on("Target.attachedToTarget", lambda event: self._attached(session, event))
        session.on("Inspector.targetCrashed", lambda _: session.abandon())
        session.post("Network.enable", maxPostDataSize=_POST_DATA_SHOWN)
        session.post("Network.setUserAgentOverride", userAgent=self._user_agent)
        if kind == "worker":
            self._adopt_worker(session)
        elif kind in ("page", "iframe"):
            self._adopt_frames(session)
        session.post(
            "Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True
        )
        session.post("Runtime.runIfWaitingForDebugger")

    def _adopt_worker(self, session: "Session") -> None:
        """A worker has no timers to wrap until just before its script starts, so it stops there."""
        realm = Realm(World(session, None), is_starting=True)

        def started(_: object) -> None:
            realm.is_starting = False

        def prepare(_: Json) -> None:
            session.post("Runtime.evaluate", expression=own_script("clock.js"))
            session.post("Debugger.disable").add_done_callback(started)

        session.on("Debugger.paused", prepare)
        session.post("Debugger.enable")
        session.post(
            "Debugger.setInstrumentationBreakpoint", instrumentation="beforeScriptExecution"
        )
        self.realms.append(realm)

    def _adopt_frames(self, session: "Session") -> None:
        session.on("Runtime.executionContextCreated", lambda event: self._created(session, event))
        session.on("Runtime.executionContextsCleared", lambda _: self._gone(session))
        session.on(
            "Runtime.executionContextDestroyed",
            lambda event: self._gone(session, event["executionContextId"]),
        )
        session.on(
            "Page.frameAttached",
            lambda event: self.parents.update({event["frameId"]: event["parentFrameId"]}),
        )
        session.post("Page.enable")
        session.post("Runtime.enable")
        # A service worker could answer a navigation, which would then never be judged.
        session.post("Network.setBypassServiceWorker", bypass=True)
        # A frame that needs no request, such as `srcdoc`, does not wait for us.
        is_frame = session is not self.page
        session.post(
            "Page.addScriptToEvaluateOnNewDocument", source=_page_scripts(), runImmediately=is_frame
        )
        if self.intercepted:
            session.post("Fetch.enable", patterns=self.intercepted)

    def _attached(self, parent: "Session", event: Json) -> None:
        session = parent.attached(event["sessionId"])

        def detached(gone: Json) -> None:
            if gone["sessionId"] == event["sessionId"]:
                self._gone(session)
                with suppress(ValueError):
                    self.sessions.remove(session)

        parent.on("Target.detachedFromTarget", detached)
        self._adopt(session, event["targetInfo"]["type"])

    def _created(self, session: "Session", event: Json) -> None:
        context = event["context"]
        about = context.get("auxData", {})
        if about.get("isDefault"):
            world = World(session, context["id"])
            self.realms.append(Realm(world, about["frameId"], context["origin"]))

    def _gone(self, session: "Session", context: int | None = None) -> None:
        self.realms = [
            realm
            for realm in self.realms
            if realm.world.session is not session or context not in (None, realm.world.context)
        ]

    def _answer_dialog(self, event: Json) -> None:
        """Nothing is agreed to on the person's behalf, but a page may be left."""
        self.page.post("Page.handleJavaScriptDialog", accept=event["type"] == "beforeunload")


def _page_scripts() -> str:
    return own_script("clock.js") + own_script("watch.js")


def _listen(session: "Session", event: str, handler: Handler) -> None:
    session.on(event, lambda params: handler(session, params))
