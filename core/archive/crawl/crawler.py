"""One run of a crawl: which URL goes next, and when to stop."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from clipdown.archive.crawl.discovery import Discovery
from clipdown.archive.crawl.fetcher import Failed, Fetcher, Loaded
from clipdown.archive.crawl.frontier import Frontier, Visit
from clipdown.archive.crawl.gallery import Gallery
from clipdown.archive.crawl.hosts import Hosts
from clipdown.archive.crawl.library import Library
from clipdown.archive.crawl.lists import is_list_url, is_llms_text
from clipdown.archive.crawl.mirror import Mirror
from clipdown.archive.crawl.plan import Plan, Progress, Stop, Summary
from clipdown.archive.crawl.publisher import Publisher
from clipdown.archive.crawl.recorder import Recorder
from clipdown.archive.crawl.scope import Scope, host_and_path, start_folder
from clipdown.archive.tasks import cancel_all
from clipdown.errors import ClipdownError, EmptyError

if TYPE_CHECKING:
    from clipdown.reader import Reader

WINDOW = 16  # pages under way or waiting to be recorded, which bounds memory and what a kill wastes
INDEX_GROWTH = 2  # the indexes are written again after this many times the pages that they hold


class Crawler:
    def __init__(
        self,
        reader: "Reader",
        starts: Sequence[str],
        folder: Path,
        plan: Plan,
        database: sqlite3.Connection,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._starts = starts
        self._plan = plan
        self._database = database
        self._on_progress = on_progress
        self._frontier = frontier = Frontier(database)
        self._library = library = Library(database)
        mirror = Mirror(folder, database)
        mirror.claim_indexes()
        self._indexed = len(library)
        self._resumed = frontier.begin(
            starts, plan.signature(starts), has_pages=bool(self._indexed)
        )
        self._scope = scope = Scope(
            (root for root, _ in frontier.roots()), plan.include, plan.exclude
        )
        self._hosts = hosts = Hosts(reader, plan)
        self._fetcher = Fetcher(
            reader, hosts, Gallery(reader, hosts, library, mirror), plan, library
        )
        self._discovery = Discovery(reader, hosts, frontier, scope)
        self._publisher = Publisher(frontier, library, mirror, plan.save_images)
        many_hosts = len({host_and_path(url)[0] for url in starts}) > 1
        self._recorder = Recorder(
            frontier, library, mirror, self._publisher, scope, many_hosts=many_hosts
        )
        self._under_way: dict[Visit, asyncio.Task[Loaded | Failed]] = {}
        self._last_taken = 0
        self._is_cut_short = False
        self._written_when_indexed = 0

    async def run(self) -> Summary:
        if not self._resumed:
            self._queue_starts()
        self._database.commit()
        try:
            await self._visit_all()
            while not self._is_cut_short and await self._read_a_list():
                await self._visit_all()
            if self._recorder.saved and self._plan.max_depth is None:
                # Nothing leads to these any more: they may be gone, or only unlisted.
                self._recorder.meet(list(self._frontier.unmet_pages()), 1)
                await self._visit_all()
        except asyncio.CancelledError:
            self._publisher.write_indexes()
            raise
        finally:
            await cancel_all(list(self._under_way.values()))
        spared = self._recorder.remove_gone(however_many=self._plan.options.fresh)
        await self._publisher.publish_all()
        self._database.commit()
        self._publisher.write_indexes()
        self._frontier.finish()
        self._database.commit()
        return self._summary(spared)

    def _queue_starts(self) -> None:
        self._library.age_pictures()
        lists = [url for url in self._starts if is_list_url(url)]
        self._frontier.add_lists(lists, guessed=False)
        for url in lists:
            self._recorder.add_root(url, start_folder(url, url, ()))
        self._recorder.meet([url for url in self._starts if not is_list_url(url)], 0)

    async def _read_a_list(self) -> bool:
        if self._plan.max_depth == 0 or (found := await self._discovery.next_listing()) is None:
            return False
        url, listing = found
        self._recorder.meet_listed(listing.pages, from_llms=is_llms_text(url))
        self._database.commit()
        return True

    async def _visit_all(self) -> None:
        while True:
            self._start_visits()
            self._database.commit()
            self._on_progress(
                Progress(self._recorder.saved, self._recorder.decided, self._recorder.met)
            )
            if not self._under_way:
                return
            visit = await self._next_to_record()
            self._recorder.record(visit, self._under_way.pop(visit).result())
            self._index_now_and_then()

    def _start_visits(self) -> None:
        while len(self._under_way) < WINDOW and (visit := self._frontier.after(self._last_taken)):
            if visit.depth and self._under_way and next(iter(self._under_way)).depth == 0:
                return  # the start pages settle what is in scope
            if code := self._objection(visit):
                self._recorder.skip(visit.url, code)
            elif original := self._recorder.original_of(visit):
                self._recorder.skip(visit.url, "duplicate", original)
            elif self._recorder.saved >= self._plan.max_pages:
                self._is_cut_short = True
                self._recorder.skip(visit.url, "max_pages")
            elif self._recorder.saved + len(self._under_way) < self._plan.max_pages:
                self._under_way[visit] = asyncio.create_task(self._fetcher.page(visit.url))
            else:
                return  # enough are under way, unless some of them fail
            self._last_taken = visit.id

    def _objection(self, visit: Visit) -> str | None:
        if visit.depth == 0:
            return None
        too_deep = self._plan.max_depth is not None and visit.depth > self._plan.max_depth
        return self._scope.objection(visit.url) or ("max_depth" if too_deep else None)

    async def _next_to_record(self) -> Visit:
        """In the order met, so that runs agree on depths, on names and on which twin is kept.

        Only when one slow page holds up a full window do its peers at that depth go first.
        """
        while True:
            first = next(iter(self._under_way))
            done = [visit for visit, task in self._under_way.items() if task.done()]
            if done and done[0] == first:
                return first
            if (
                len(done) > WINDOW // 2
                and len(self._under_way) == WINDOW
                and (self._plan.max_depth is None or done[0].depth == first.depth)
            ):
                return done[0]
            running = [task for task in self._under_way.values() if not task.done()]
            await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)

    def _index_now_and_then(self) -> None:
        """A killed crawl leaves indexes of use. Ever longer waits keep the cost linear."""
        written = self._recorder.changes["new"] + self._recorder.changes["changed"]
        if written - self._written_when_indexed >= max(INDEX_GROWTH * self._indexed, 1):
            self._database.commit()
            self._publisher.write_indexes()
            self._written_when_indexed, self._indexed = written, len(self._library)

    def _summary(self, spared: int) -> Summary:
        if not self._recorder.saved:
            raise self._why_nothing()
        skipped = self._frontier.codes("skipped")
        reasons = ("host_refusing", "host_unreachable", "max_pages", "max_depth")
        stopped = next((code for code in reasons if code in skipped), "complete")
        warnings = [error.message for error in self._hosts.left_alone()] + self._discovery.warnings
        warnings += [
            f"{path} has been edited, and was left as it is." for path in self._publisher.edited
        ]
        if spared:
            warnings.append(
                f"{spared} pages seem to be gone. That is most of the folder, "
                "so they were kept; --fresh removes them."
            )
        if self._publisher.missing_pictures:
            warnings.append(
                "Pictures that could not be saved keep their URLs: "
                f"{self._publisher.missing_pictures}. See pages.jsonl."
            )
        changes = self._recorder.changes
        return Summary(
            stopped=cast(Stop, stopped),
            resumed=self._resumed,
            pages=len(self._library),
            chunks=self._publisher.chunk_count,
            new=changes["new"],
            changed=changes["changed"],
            unchanged=changes["unchanged"],
            removed=changes["removed"],
            skipped=skipped,
            errors=self._frontier.codes("error"),
            warnings=tuple(warnings),
        )

    def _why_nothing(self) -> ClipdownError:
        if failure := self._frontier.first_failure():
            return ClipdownError.from_dict({"code": failure[0], "message": failure[1]})
        causes = " ".join(self._discovery.warnings)
        return EmptyError(
            f"No page was found to save. {causes or 'See pages.jsonl for what was skipped.'}"
        )
