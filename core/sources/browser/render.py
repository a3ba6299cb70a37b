"""One read: navigate, wait until the page is done, scroll for what is lazy, and capture it."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace

from clipdown.errors import DeadlineError, EmptyError, InvalidRequestError
from clipdown.models import Capture, timestamp
from clipdown.policy.gate import Gate
from clipdown.sources.browser.capture import reveal_closed_roots, serialize
from clipdown.sources.browser.protocol import ProtocolError
from clipdown.sources.browser.realms import Realm
from clipdown.sources.browser.settle import POLL, Settler
from clipdown.sources.browser.snapshot import Recorder
from clipdown.sources.browser.tab import Tab
from clipdown.sources.browser.visit import Visit

# Waiting stops this long before the deadline, which leaves time to capture and convert.
RESERVE_SHARE = 0.25
MAX_RESERVE = 3.0
FEED_SHARE = 0.5  # of the time, at most, goes to a feed that keeps growing
SCROLL_TIMERS_MS = 500  # lazy loaders debounce

STILL_ARRIVING = (
    "The page was still loading when time ran out, so content may be missing. "
    "Give it longer with --timeout."
)
ENDLESS = "The page keeps adding content without end; this is what it had so far."
UNANSWERED = (
    "The page looked finished, but one of its requests had no answer yet, so content may be "
    "missing. --wait-for CSS waits for a given element."
)
STILL_WAITING = (
    "The page still shows a loading sign, so content may be missing. "
    "--wait-for CSS waits for a given element."
)


async def render(
    tab: Tab, gate: Gate, url: str, *, wait_for: str | None, deadline: float, snapshot: bool
) -> Capture:
    visit = Visit(tab, gate, url, pictures=snapshot)
    reading = _Reading(visit, wait_for, deadline, Recorder(visit) if snapshot else None)
    work = asyncio.create_task(reading.run())
    try:
        async with asyncio.timeout_at(deadline):
            await asyncio.wait([work, visit.cut_short], return_when=asyncio.FIRST_COMPLETED)
        capture = (visit.cut_short if visit.cut_short.done() else work).result()
    except TimeoutError:
        raise reading.too_slow() from None
    finally:
        work.cancel()
        await asyncio.gather(work, return_exceptions=True)
        reading.surveyor.close()
        await visit.aclose()
    return replace(capture, fetched_at=timestamp(), private=visit.credentials.were_sent)


class _Reading:
    def __init__(
        self, visit: Visit, wait_for: str | None, deadline: float, recorder: Recorder | None
    ) -> None:
        self.settler = Settler(visit)
        self.surveyor = self.settler.surveyor
        self._visit = visit
        self._wait_for = wait_for
        self._recorder = recorder
        self._now = asyncio.get_running_loop().time
        self._stop = deadline - min(MAX_RESERVE, RESERVE_SHARE * (deadline - self._now()))
        self._swept: list[Realm] = []

    async def run(self) -> Capture:
        if self._recorder:
            await self._recorder.start()
        if self._wait_for:
            await self._check_selector()
        self._visit.start()
        while True:
            warnings = await self._wait()
            main = self._visit.tab.main
            try:
                if main and (capture := await self._capture(main, warnings)):
                    return capture
            except ProtocolError:
                if main is self._visit.tab.main and not self._visit.navigation.is_pending:
                    raise
            await asyncio.sleep(POLL)  # the page went elsewhere just as it was being read

    def too_slow(self) -> DeadlineError:
        url = self._visit.url
        if self._visit.navigation.is_pending:
            cause = f"{url} did not answer in time. Try again, or give it longer with --timeout."
        else:
            cause = (
                f"The scripts of {url} kept the page busy until time ran out; they may loop for "
                "ever. Try --mode static, or give it longer with --timeout."
            )
        return DeadlineError(cause, url=url)

    async def _wait(self) -> list[str]:
        """Until the page is done or the time is up. Returns why content may be missing."""
        try:
            async with asyncio.timeout_at(self._stop):
                await self._await_selector()
                await self.settler.settle()
                while await self._sweep():
                    await self.settler.settle()
        except TimeoutError:
            if self._visit.navigation.is_pending:
                raise
            if self.settler.insists:
                raise DeadlineError(
                    f"Nothing on {self._visit.url} matched {self._wait_for!r} in time. Check "
                    "the selector, or give it longer with --timeout.",
                    url=self._visit.url,
                ) from None
            # A page whose script loops never answers this, and the read's deadline says so.
            await self._visit.tab.page.send("Runtime.evaluate", expression="0")
            if self.surveyor.is_blank:
                raise DeadlineError(
                    f"{self._visit.url} was still loading, and showed nothing, when time ran out. "
                    "Try again, or give it longer with --timeout.",
                    url=self._visit.url,
                ) from None
            return [STILL_ARRIVING]
        if self.surveyor.is_endless:
            return [ENDLESS]
        look = self.surveyor.look
        if look != "waiting" and not (look == "loading" and self._visit.traffic.has_unanswered):
            return [UNANSWERED] if self._visit.traffic.has_silent else []
        refusal = self._visit.tab.guard.refusal()
        cause = f" It was refused a connection: {refusal.message}" if refusal else ""
        if self.surveyor.is_blank:
            raise EmptyError(
                f"{self._visit.url} shows only a loading sign, and has stopped loading. If it "
                f"works in your own browser, use the clipdown button there.{cause}",
                url=self._visit.url,
            )
        return [STILL_WAITING + cause]

    async def _check_selector(self) -> None:
        """In the blank page, so that a mistake costs no request."""
        answer = await self._visit.tab.page.send(
            "Runtime.evaluate", expression=f"!document.querySelector({json.dumps(self._wait_for)})"
        )
        if "exceptionDetails" in answer:
            raise InvalidRequestError(f"wait_for {self._wait_for!r:.200} is not a CSS selector.")

    async def _await_selector(self) -> None:
        if not self._wait_for:
            return
        self.settler.insists = True

        async def keep_going() -> None:
            while True:
                await self.settler.settle()
                await self._sweep()
                await asyncio.sleep(POLL)

        pushing = asyncio.create_task(keep_going())
        try:
            while not await self._matches():
                await asyncio.sleep(2 * POLL)
                if pushing.done():
                    pushing.result()  # it only ends in a refusal
        finally:
            pushing.cancel()
        self.settler.insists = False

    async def _matches(self) -> bool:
        if self._visit.navigation.is_pending:
            return False
        question = f"globalThis.__clipdownWatch?.has({json.dumps(self._wait_for)})"
        asked = [
            asyncio.create_task(realm.world.evaluate(question))
            for realm in self._visit.tab.realms
            if realm.frame
        ]
        try:
            done, _ = await asyncio.wait(asked, timeout=1) if asked else (set(), set())
        finally:
            for task in asked:
                task.cancel()
        return True in [not task.exception() and task.result() for task in done]

    async def _sweep(self) -> bool:
        """Scroll whatever has not been scrolled at its present size; say whether more came."""
        growth = self.surveyor.growth
        for realm in self.surveyor.readable():
            with suppress(ProtocolError):  # a new document is swept in the next round
                await self._sweep_frame(realm)
        return self.surveyor.growth > growth and not self.surveyor.is_endless

    async def _sweep_frame(self, realm: Realm) -> None:
        world = await realm.isolated()
        await reveal_closed_roots(realm)
        if realm not in self._swept:
            left = self._stop - self._now()
            plan = json.dumps({"seconds": left, "feedSeconds": left * FEED_SHARE})
            await world.evaluate(f"void (globalThis.sweep = clipdownLists.sweep({plan}))")
            self._swept.append(realm)
        while pause := await world.evaluate("sweep.advance()"):
            if pause == "frame":
                await realm.world.evaluate(f"__clipdownWatch.afterScroll({SCROLL_TIMERS_MS})")
            else:
                self.surveyor.expect_more()
                await self.settler.settle(brief=True)

    async def _capture(self, main: Realm, warnings: list[str]) -> Capture | None:
        if main not in self._swept:
            await reveal_closed_roots(main)
        for realm in self._swept:
            with suppress(ProtocolError):
                if realm in self.surveyor.readable():
                    world = await realm.isolated()
                    warnings += await world.evaluate(
                        "(globalThis.collected = sweep.finish()).warnings"
                    )
        html, of_frames = await serialize(self._visit, main)
        document = self._visit.navigation.document
        if document is None or main is not self._visit.tab.main:
            return None
        return replace(
            document,
            body=html,
            url=self._visit.url,
            warnings=tuple(dict.fromkeys(warnings + of_frames)),
            snapshot=await self._recorder.take(main) if self._recorder else None,
        )
