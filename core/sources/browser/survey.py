"""Asking every frame and worker how it stands, and keeping track of when the text last grew."""

import asyncio
import json
from dataclasses import dataclass

from clipdown.parse import parse_html
from clipdown.policy.refusals import check_page
from clipdown.sources.browser.patience import Look, Patience
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.realms import Realm, ScriptError
from clipdown.sources.browser.visit import Visit

FRAME_ANSWER = 0.05  # seconds; a frame or a worker that takes longer to answer is busy


@dataclass(frozen=True, slots=True)
class Survey:
    due: list[Realm]  # those with timers to run ahead
    is_busy: bool
    is_polling: bool
    is_paced: bool


class Surveyor:
    def __init__(self, visit: Visit) -> None:
        self._now = asyncio.get_running_loop().time
        self.look: Look = "empty"
        self.is_blank = True  # the page shows nothing but, perhaps, a loading sign
        self.is_endless = False
        self.growth = 0  # how often the text has grown
        self.last_progress = self.last_change = self._now()
        self._visit = visit
        self._reasons = 0  # how often the page was given a reason to load more
        self._frame_looks: dict[Realm, Look] = {}
        self._asking: dict[Realm, asyncio.Task[Json]] = {}

    @property
    def has_waiting_frame(self) -> bool:
        return any(self._frame_looks.get(realm) == "waiting" for realm in self._visit.tab.realms)

    def readable(self) -> list[Realm]:
        """The main frame, and the others that answer and have something to read."""
        return [
            realm
            for realm in self._visit.tab.realms
            if realm is self._visit.tab.main
            or (self._frame_looks.get(realm, "empty") != "empty" and realm not in self._asking)
        ]

    def expect_more(self) -> None:
        """There is a new document, or the page was scrolled."""
        self._reasons += 1
        self.last_progress = self.last_change = self._now()
        self._visit.traffic.progressed(self._now(), by_content=False)

    def close(self) -> None:
        for task in self._asking.values():
            task.cancel()

    async def survey(self, main: Realm, patience: Patience) -> Survey:
        is_starting = any(realm.is_starting for realm in self._visit.tab.realms)
        self._asking = {
            realm: self._asking.get(realm) or asyncio.create_task(self._ask(realm, patience))
            for realm in self._visit.tab.realms
            # A question would itself be the script that a starting worker is stopped before.
            if realm is not main and not realm.is_starting
        }
        reports = {main: await self._ask(main, patience)}
        if "look" not in reports[main]:
            raise ProtocolError("The main frame's document has gone.")
        self._note_main(reports[main], patience)
        if self._asking:
            await asyncio.wait(self._asking.values(), timeout=FRAME_ANSWER)
        for realm in [realm for realm, task in self._asking.items() if task.done()]:
            reports[realm] = self._asking.pop(realm).result()
            self._frame_looks[realm] = reports[realm].get("look", "empty")
        for report in reports.values():
            self._note_change(report)
        due = [realm for realm, report in reports.items() if report.get("timers")]
        return Survey(
            # Workers first: the page's timers may be there to give up on them.
            due=sorted(due, key=lambda realm: realm.frame is not None),
            is_busy=is_starting or bool(self._asking),
            is_polling=any(report.get("polling") for report in reports.values()),
            is_paced=bool(reports[main].get("paced")),
        )

    async def _ask(self, realm: Realm, patience: Patience) -> Json:
        news = {
            "growth": self.growth,
            "reasons": self._reasons,
            "finished": patience.finished,
            "horizon": patience.timers * 1000,
        }
        try:
            report: Json = await realm.world.evaluate(
                "({...globalThis.__clipdownWatch?.report(),"
                f" ...globalThis.__clipdownClock?.outlook({json.dumps(news)})}})"
            )
        except ScriptError:  # the page has replaced something of the language's that we use
            return {"look": "sparse", "blank": False}
        except ProtocolError:
            return {}
        return report

    def _note_main(self, report: Json, patience: Patience) -> None:
        self.look, self.is_blank = report["look"], report["blank"]
        self._visit.navigation.shows_content = patience.finished
        if markup := report.get("markup"):
            # A bot check that a script puts up is refused before its timers are run.
            check_page(parse_html(markup)[0], self._visit.url)

    def _note_change(self, report: Json) -> None:
        if report.get("change"):
            self.last_change = self._now()
        if report.get("change") == "progress":
            self.growth += 1
            self.last_progress = self._now()
            self._visit.traffic.progressed(self._now())
            self.is_endless |= bool(report.get("endless"))
