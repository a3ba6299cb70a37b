"""Waiting until a page is done, with no fixed sleep.

Done means: its text has stopped growing, no request or socket is still worth waiting for, no
worker is busy, and its timers have been run ahead and brought nothing more.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, replace

from clipdown.sources.browser.patience import PATIENCE, Look, Patience
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.realms import Realm
from clipdown.sources.browser.visit import Visit

QUIET = 0.08  # seconds; covers work that cannot be watched, such as a database or a decoder
BRIEF_QUIET = 0.02  # the same, in the middle of scrolling or of running timers ahead
POLL = 0.02
FRAME_ANSWER = 0.05  # a frame or a worker that takes longer to answer is busy
# A distant timer on an unfinished page may be its "took too long" message, so those wait.
NEAR_TIMERS = 3.0
QUIET_BEFORE_DISTANT_TIMERS = 0.8

_ASK = """(() => {
  const report = globalThis.__clipdownWatch?.report() ?? {};
  const clock = globalThis.__clipdownClock;
  if (%(progressed)s) clock?.progressed();
  clock?.park(%(finished)s);
  return { ...report, ...clock?.outlook(%(horizon)d) };
})()"""


@dataclass(frozen=True, slots=True)
class _Survey:
    due: list[Realm]  # those with timers to run ahead
    is_busy: bool
    is_polling: bool
    is_paced: bool


class Settler:
    def __init__(self, visit: Visit) -> None:
        self.look: Look = "empty"
        self.is_endless = False
        self.insists = False  # the caller knows that more is to come, however the page looks
        self.progress = 0  # how often the text has grown
        self._visit = visit
        self._now = asyncio.get_running_loop().time
        self._last_progress = self._last_activity = self._now()
        self._main: Realm | None = None
        self._frame_looks: dict[Realm, Look] = {}
        self._told: dict[Realm, int] = {}  # the progress that each realm's clock knows of
        self._asking: dict[Realm, asyncio.Task[Json]] = {}
        self._hurried = self._last_held = 0.0

    def readable(self) -> list[Realm]:
        """The main frame, and the others that answer and have something to read."""
        return [
            realm
            for realm in self._visit.tab.realms
            if realm is self._main
            or (self._frame_looks.get(realm, "empty") != "empty" and realm not in self._asking)
        ]

    def close(self) -> None:
        for task in self._asking.values():
            task.cancel()

    def expect_more(self) -> None:
        """The page was scrolled, which gives it a new reason to load something."""
        self.progress += 1
        self._last_progress = self._last_activity = self._now()
        self._visit.traffic.progressed(self._now(), by_content=False)

    async def settle(self, quiet: float = QUIET) -> None:
        while not self.is_endless:
            started = self._now()
            with suppress(ProtocolError):  # the document went away; the next one is waited for
                if (pause := await self._step(quiet)) is None:
                    return
                if pause == 0:
                    continue
            # Measuring a large page is costly, and must leave it time for its own work.
            await self._rest(max(POLL, self._now() - started))

    async def _rest(self, seconds: float) -> None:
        self._visit.stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._visit.stirred.wait()

    async def _step(self, quiet: float) -> float | None:
        """Look once, and act. None when the page is done, 0 to look again at once."""
        main = self._visit.tab.main
        if main is None or self._visit.navigation.is_pending:
            return POLL
        if main is not self._main:
            self._main, self.look = main, "empty"
            self.expect_more()
        asked_with = self._patience()
        survey = await self._survey(main)
        patience = self._patience()
        if self._is_held(survey, patience):
            self._last_activity = self._now()
            return POLL
        if patience != asked_with:
            return 0
        calm = self._calm(patience)
        if survey.due:
            if calm < (BRIEF_QUIET if patience.finished else QUIET) and not self._is_hurrying:
                return POLL
            await self._hurry(survey.due[0])
            return 0
        if calm < max(quiet, patience.idle if quiet == QUIET else 0):
            return POLL
        return None if await self._confirm(main) else 0

    def _patience(self) -> Patience:
        if self.insists:
            return PATIENCE["waiting"]
        # A frame that is large enough to hold content counts as a part that is still loading.
        has_waiting_frame = any(
            look == "waiting" and realm in self._visit.tab.realms
            for realm, look in self._frame_looks.items()
        )
        patience = PATIENCE[self.look]
        patience = PATIENCE["loading"] if patience.finished and has_waiting_frame else patience
        if not patience.finished and self._calm(patience) < QUIET_BEFORE_DISTANT_TIMERS:
            return replace(patience, timers=NEAR_TIMERS)
        return patience

    def _calm(self, patience: Patience) -> float:
        """For how long nothing has happened that could lead to content."""
        latest = self._last_activity
        if self._now() - self._last_progress < patience.request:
            latest = max(latest, self._visit.traffic.last_arrival)
        return self._now() - latest

    @property
    def _is_hurrying(self) -> bool:
        """Only timers have acted since timers were last run ahead, so the next need not wait."""
        return self._hurried > max(self._last_held, self._visit.traffic.last_arrival)

    def _is_held(self, survey: _Survey, patience: Patience) -> bool:
        stale = self._now() - self._last_progress
        is_held = (
            self._visit.navigation.is_pending
            or self._visit.traffic.is_awaited(self._now(), patience)
            or (survey.is_busy and stale < patience.request)
            or (survey.is_polling and stale < patience.polling)
            or survey.is_paced
        )
        if is_held:
            self._last_held = self._now()
        return is_held

    async def _hurry(self, realm: Realm) -> None:
        self._hurried = self._now()
        horizon = self._patience().timers * 1000
        task = asyncio.ensure_future(realm.world.evaluate(f"__clipdownClock.hurry({horizon})"))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        # A timer in another frame or in a worker may never return.
        await asyncio.wait([task], timeout=None if realm is self._main else FRAME_ANSWER)

    async def _confirm(self, main: Realm) -> bool:
        """Let the page paint and finish what it has queued, and see that nothing comes of it."""
        patience = self._patience()
        marks = self._last_activity, self._visit.traffic.last_arrival
        is_idle = await main.world.evaluate(
            f"__clipdownClock.finishAnimation({patience.timers * 1000});"
            "__clipdownWatch.frame().then(__clipdownWatch.idle)"
        )
        survey = await self._survey(main)
        stale = self._now() - self._last_progress
        if stale >= patience.request:
            marks = self._last_activity, self._visit.traffic.last_arrival
        return (
            (is_idle or stale >= patience.foreign)
            and marks == (self._last_activity, self._visit.traffic.last_arrival)
            and not survey.due
            and not self._is_held(survey, self._patience())
            and main is self._visit.tab.main
        )

    async def _survey(self, main: Realm) -> _Survey:
        patience = self._patience()
        others = [realm for realm in self._visit.tab.realms if realm is not main]
        self._asking = {
            realm: self._asking.get(realm) or asyncio.create_task(self._ask(realm, patience))
            for realm in others
        }
        reports = {main: await self._ask(main, patience)}
        if "look" not in reports[main]:
            raise ProtocolError("The main frame has no watcher yet.")
        if self._asking:
            await asyncio.wait(self._asking.values(), timeout=FRAME_ANSWER)
        for realm in [realm for realm, task in self._asking.items() if task.done()]:
            reports[realm] = self._asking.pop(realm).result()
        for realm, report in reports.items():
            self._note(realm, report)
        # Workers first: the page's timers may be there to give up on them.
        due = [realm for realm, report in reports.items() if report.get("timers")]
        return _Survey(
            due=sorted(due, key=lambda realm: realm.frame is not None),
            is_busy=bool(self._asking),
            is_polling=any(report.get("polling") for report in reports.values()),
            is_paced=bool(reports[main].get("paced")),
        )

    async def _ask(self, realm: Realm, patience: Patience) -> Json:
        progressed = self._told.get(realm) != self.progress
        self._told[realm] = self.progress
        values = {
            "progressed": json.dumps(progressed),
            "finished": json.dumps(patience.finished),
            "horizon": patience.timers * 1000,
        }
        try:
            report: Json = await realm.world.evaluate(_ASK % values)
        except ProtocolError:
            return {}
        return report

    def _note(self, realm: Realm, report: Json) -> None:
        if realm is self._main:
            self.look = report["look"]
            self._visit.navigation.shows_content = PATIENCE[self.look].finished
        elif "look" in report:
            self._frame_looks[realm] = report["look"]
        if report.get("change"):
            self._last_activity = self._now()
        if report.get("change") == "progress":
            self.progress += 1
            self._last_progress = self._now()
            self._visit.traffic.progressed(self._now())
            self.is_endless |= bool(report.get("endless"))
