"""Waiting until a page is done, with no fixed sleep.

Done means: its text has stopped growing, no request or socket is still worth waiting for, no
worker is busy, and its timers have been run ahead and brought nothing more.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace

from clipdown.sources.browser.patience import CHAIN, PATIENCE, Patience
from clipdown.sources.browser.protocol import ProtocolError
from clipdown.sources.browser.realms import Realm, ScriptError
from clipdown.sources.browser.survey import FRAME_ANSWER, Survey, Surveyor
from clipdown.sources.browser.visit import Visit

QUIET = 0.05  # seconds; covers work that cannot be watched, such as a database or a decoder
BRIEF_QUIET = 0.02  # the same, in the middle of scrolling or of running timers ahead
POLL = 0.02
# A distant timer on an unfinished page may be its "took too long" message, so those wait; and
# what scrolling sets off is never far away.
NEAR_TIMERS = 3.0
QUIET_BEFORE_DISTANT_TIMERS = 0.8


class Settler:
    def __init__(self, visit: Visit) -> None:
        self.surveyor = Surveyor(visit)
        self.insists = False  # the caller knows that more is to come, however the page looks
        self._visit = visit
        self._now = asyncio.get_running_loop().time
        self._main: Realm | None = None
        self._is_brief = False
        self._last_held = self._last_hurried = 0.0

    async def settle(self, *, brief: bool = False) -> None:
        """Return when the page is done. `brief` is for a pause in the middle of scrolling."""
        self._is_brief = brief
        while not self.surveyor.is_endless:
            started = self._now()
            # The document may go away at any moment; then the next one is waited for.
            with suppress(ProtocolError):
                if (main := self._main_frame()) and await self._step(main):
                    self._visit.traffic.give_up()
                    return
            if self._last_hurried < started:
                # Measuring a large page is costly, and must leave it time for its own work.
                await self._rest(max(self._until_quiet(), self._now() - started))

    def _main_frame(self) -> Realm | None:
        main = None if self._visit.navigation.is_pending else self._visit.tab.main
        if main and main is not self._main:
            self._main = main
            self.surveyor.expect_more()
        return main

    def _until_quiet(self) -> float:
        left = QUIET - self._calm(PATIENCE[self.surveyor.look])
        return left if 0 < left < POLL else POLL

    async def _rest(self, seconds: float) -> None:
        self._visit.stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._visit.stirred.wait()

    async def _step(self, main: Realm) -> bool:
        """Look once, and run some timers ahead if nothing else is going on. True when done."""
        survey = await self._survey(main)
        if survey is None:
            return False
        patience = self._patience()
        calm = self._calm(patience)
        if survey.due:
            arrived = max(self._last_held, self._visit.traffic.last_arrival)
            needed = BRIEF_QUIET if patience.finished else QUIET
            if calm >= needed or self._last_hurried > arrived:
                await self._hurry(survey.due[0], patience)
            return False
        needed = BRIEF_QUIET if self._is_brief else max(QUIET, patience.idle)
        return calm >= needed and await self._confirm(main, patience)

    async def _survey(self, main: Realm) -> Survey | None:
        """None while something outside the page's own scripts is being waited for."""
        patience = self._patience()
        survey = await self.surveyor.survey(main, patience)
        if (revised := self._patience()) != patience:
            patience = revised
            survey = await self.surveyor.survey(main, patience)
        stale = self._now() - self.surveyor.last_progress
        if (
            self._visit.navigation.is_pending
            or self._visit.traffic.is_awaited(self._now(), patience)
            or (survey.is_busy and stale < patience.request)
            or (survey.is_polling and stale < patience.polling)
            or survey.is_paced
        ):
            self._last_held = self._now()
            return None
        return survey

    def _patience(self) -> Patience:
        patience = PATIENCE["waiting" if self.insists else self.surveyor.look]
        if patience.finished and (
            self.surveyor.has_waiting_frame or self._visit.traffic.is_put_off
        ):
            patience = PATIENCE["loading"]
        is_early = not patience.finished and self._calm(patience) < QUIET_BEFORE_DISTANT_TIMERS
        return replace(patience, timers=NEAR_TIMERS) if is_early or self._is_brief else patience

    def _calm(self, patience: Patience) -> float:
        """For how long nothing has happened that could lead to content."""
        latest = max(self._last_held, self.surveyor.last_change)
        if self._now() - self.surveyor.last_progress < CHAIN * patience.request:
            latest = max(latest, self._visit.traffic.last_arrival)
        return self._now() - latest

    async def _hurry(self, realm: Realm, patience: Patience) -> None:
        hurrying = realm.world.evaluate(f"__clipdownClock.hurry({patience.timers * 1000})")
        # A timer in another frame or in a worker may never return.
        with suppress(TimeoutError):
            async with asyncio.timeout(None if realm is self._main else FRAME_ANSWER):
                await hurrying
        self._last_hurried = self._now()

    async def _confirm(self, main: Realm, patience: Patience) -> bool:
        """Let the page paint and finish what it has queued, and see that nothing comes of it."""
        started = self._now()
        is_idle = True
        with suppress(ScriptError):
            is_idle = await main.world.evaluate(f"__clipdownWatch.drain({patience.timers * 1000})")
        elapsed = self._now() - started
        survey = await self._survey(main)
        # A page that is never idle may be drawing, or the machine may be busy.
        is_working = not is_idle and started - self.surveyor.last_progress < patience.working
        is_calm = self._calm(patience) > elapsed
        return bool(survey and not survey.due and is_calm and not is_working)
