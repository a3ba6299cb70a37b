"""What the result of one visit means for the state and the folder.

Each visit is recorded in one transaction, so a kill leaves it either whole or still to be made.
"""

import re
from collections import Counter
from collections.abc import Sequence

from clipdown.archive.crawl.database import pack
from clipdown.archive.crawl.fetcher import Failed, Loaded
from clipdown.archive.crawl.frontier import Frontier, Status, Visit
from clipdown.archive.crawl.library import Library
from clipdown.archive.crawl.mirror import Mirror
from clipdown.archive.crawl.publisher import Publisher
from clipdown.archive.crawl.scope import Scope, host_and_path, start_folder

# A copy of a site may differ further in, but endless copies of one page are a trap.
MAX_ECHOES = 4
# Losing more than both of these in one run is more likely a fault than a change to the site.
FEW_PAGES = 3
MOST_PAGES = 0.7

_SKIPPED = frozenset(
    "blocked robots_disallowed private_address unsupported_type empty "  # noqa: SIM905
    "host_refusing host_unreachable consent_required".split()
)
_GONE = (404, 410)
_MARKDOWN_COPY = re.compile(r"(?:index)?(?:\.html?)?\.md$")


class Recorder:
    def __init__(
        self,
        frontier: Frontier,
        library: Library,
        mirror: Mirror,
        publisher: Publisher,
        scope: Scope,
        *,
        many_hosts: bool,
    ) -> None:
        self._frontier = frontier
        self._library = library
        self._mirror = mirror
        self._publisher = publisher
        self._scope = scope
        self._many_hosts = many_hosts
        self.saved = frontier.count("ok")
        self.decided = self.saved + frontier.count("skipped") + frontier.count("error")
        self.met = self.decided + frontier.count("queued")
        self.changes: Counter[str] = Counter()

    def meet(
        self, urls: Sequence[str], depth: int, *, echoes: int = 0, from_llms: bool = False
    ) -> None:
        self.met += self._frontier.meet(urls, depth, echoes=echoes, from_llms=from_llms)

    def meet_listed(self, urls: Sequence[str], *, from_llms: bool) -> None:
        """A listed page counts as one link from the start."""
        forgotten = self._frontier.forget_too_deep(urls)
        self.met -= forgotten
        self.decided -= forgotten
        self.meet(urls, 1, from_llms=from_llms)

    def add_root(self, url: str, folder: str) -> None:
        root = host_and_path(url)[0], folder
        self._scope.add(root)
        self._frontier.add_root(root, secure=url.startswith("https:"))

    def skip(self, url: str, code: str, same_as: str | None = None) -> None:
        if same_as:
            self._library.put_alias(url, same_as)
        self._decide(url, "skipped", code, gone=bool(same_as) or code == "excluded")

    def original_of(self, visit: Visit) -> str | None:
        """`llms.txt` names copies, as `page.md` or `page.html.md`, of pages that we have."""
        if not (visit.from_llms and _MARKDOWN_COPY.search(visit.url)):
            return None
        stem = _MARKDOWN_COPY.sub("", visit.url)
        others = (visit.url.removesuffix(".md"), stem, f"{stem}.html", f"{stem}/", stem.rstrip("/"))
        return next((url for url in others if self._frontier.status(url) == "ok"), None)

    def record(self, visit: Visit, result: Loaded | Failed) -> None:
        final = result.page.url if isinstance(result, Loaded) else result.url
        if visit.depth == 0 and (
            isinstance(result, Loaded) or result.links or result.status in _GONE
        ):
            folder = start_folder(visit.url, final, result.links)
            for url in (final, visit.url):
                self.add_root(url, folder)
        if self._frontier.status(visit.url) != "queued":
            return  # another URL has redirected here meanwhile
        if isinstance(result, Failed):
            self._fail(visit, result, final)
        elif final == visit.url or self._follow_redirect(visit, final):
            self._save(visit, result)

    def _fail(self, visit: Visit, failure: Failed, final: str) -> None:
        self._decide(
            visit.url,
            "skipped" if failure.code in _SKIPPED else "error",
            failure.code,
            failure.message,
            gone=failure.status in _GONE,
        )
        if self._scope.has_host(final):
            self.meet(failure.links, visit.depth + 1)

    def _follow_redirect(self, visit: Visit, final: str) -> bool:
        """True if the page is to be saved under its final URL."""
        self.skip(visit.url, "redirect", final)
        self.meet([final], visit.depth)
        if self._frontier.status(final) == "ok":
            return False
        if visit.depth and (objection := self._scope.objection(final)):
            self.skip(final, objection)
            return False
        return True

    def _save(self, visit: Visit, loaded: Loaded) -> None:
        page = loaded.page
        if twin := self._library.twin(page.url, page.fingerprint, page.source):
            self.skip(page.url, "duplicate", twin)
            if visit.echoes < MAX_ECHOES:
                self.meet(loaded.links, visit.depth + 1, echoes=visit.echoes + 1)
            return
        self.meet(loaded.links, visit.depth + 1)
        self._decide(page.url, "ok")
        self.saved += 1
        kept = self._library.get(page.url)
        if loaded.prepared is None:
            self.changes["unchanged"] += 1
            return
        self._library.put_parts(page.url, {"leads_to": pack(loaded.links)})
        if kept and (kept.edition, kept.conversion) == (page.edition, page.conversion):
            self._library.put(page._replace(path=kept.path, published=kept.published))
            self.changes["unchanged"] += 1
            return
        page = page._replace(path=self._mirror.claim(page.url, under_host=self._many_hosts))
        self._library.put(page)
        self._library.put_parts(page.url, loaded.prepared.parts)
        self.changes["changed" if kept else "new"] += 1
        # Its links stay absolute until its neighbours are known. Last, because this commits.
        self._mirror.write(page.path, loaded.prepared.draft)

    def remove_gone(self, *, however_many: bool) -> int:
        """Remove the pages that the site no longer has. Returns how many were spared.

        When a login has lapsed or the site is down for work, every page seems to be one page.
        """
        gone = self._frontier.gone_pages()
        if not however_many and len(gone) > max(FEW_PAGES, MOST_PAGES * len(self._library)):
            return len(gone)
        for kept in filter(None, map(self._library.get, gone)):
            self.changes["removed"] += 1
            if not self._mirror.remove(kept.path):
                self._publisher.edited.append(kept.path)
            self._library.remove(kept.url)
        return 0

    def _decide(
        self, url: str, status: Status, code: str = "", message: str = "", *, gone: bool = False
    ) -> None:
        self.decided += self._frontier.status(url) == "queued"
        self._frontier.decide(url, status, code, message, gone=gone)
