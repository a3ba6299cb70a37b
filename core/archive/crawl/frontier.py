"""The URLs of the present run: those that wait, and what became of the others."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from clipdown.archive.crawl.scope import Root
from clipdown.errors import InvalidRequestError

Status = Literal["ok", "skipped", "error"]

# What the interruption itself may have caused, and what was never asked for.
_WORTH_RETRYING = (
    "('network', 'timeout', 'internal', 'browser_unavailable', "
    "'max_pages', 'host_refusing', 'host_unreachable')"
)


class Visit(NamedTuple):
    id: int
    url: str
    depth: int
    echoes: int  # how many duplicates in a row led here
    from_llms: bool


class Frontier:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._sql = database.execute
        self._many = database.executemany

    def begin(self, starts: Sequence[str], signature: str, *, has_pages: bool) -> bool:
        """Take up the unfinished run with this signature, or else start one. True if taken up."""
        earlier = self.setting("starts").split("\n")
        if has_pages and set(starts).isdisjoint(earlier):
            raise InvalidRequestError(
                f"That folder holds the crawl of {earlier[0]}. Choose another folder."
            )
        if self.setting("unfinished") == signature:
            self._sql(
                "UPDATE urls SET status = 'queued', code = '', message = '' "
                f"WHERE code IN {_WORTH_RETRYING}"
            )
            return True
        for table in ("urls", "lists", "roots", "sqlite_sequence"):
            self._sql(f"DELETE FROM {table}")
        self.set("unfinished", signature)
        self.set("starts", "\n".join(dict.fromkeys([*starts, *earlier] if has_pages else starts)))
        return False

    def finish(self) -> None:
        self.set("unfinished", "")

    def setting(self, name: str) -> str:
        row = self._sql("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def set(self, name: str, value: str) -> None:
        self._sql("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def meet(
        self, urls: Iterable[str], depth: int, *, echoes: int = 0, from_llms: bool = False
    ) -> int:
        """Queue the URLs that are new, and say how many were."""
        return self._many(
            "INSERT INTO urls SELECT NULL, ?1, ?2, ?3, ?4, 'queued', '', '', 0 "
            "WHERE NOT EXISTS (SELECT 1 FROM urls WHERE url = ?1)",
            ((url, depth, echoes, int(from_llms)) for url in urls),
        ).rowcount

    def forget_too_deep(self, urls: Iterable[str]) -> int:
        """For URLs that turn out to be nearer the start than the links to them were."""
        rows = ((url,) for url in urls)
        return self._many("DELETE FROM urls WHERE url = ? AND code = 'max_depth'", rows).rowcount

    def after(self, visit_id: int) -> Visit | None:
        """The next URL that waits. They wait in the order met, so the nearest come first."""
        row = self._sql(
            "SELECT id, url, depth, echoes, from_llms FROM urls "
            "WHERE id > ? AND status = 'queued' ORDER BY id LIMIT 1",
            (visit_id,),
        ).fetchone()
        return Visit(*row) if row else None

    def status(self, url: str) -> str | None:
        row = self._sql("SELECT status FROM urls WHERE url = ?", (url,)).fetchone()
        return row[0] if row else None

    def decide(
        self, url: str, status: Status, code: str = "", message: str = "", *, gone: bool = False
    ) -> None:
        """A URL is `gone` when it has no page of its own, whatever an earlier run found."""
        message = message.encode(errors="replace").decode()
        self._sql(
            "UPDATE urls SET status = ?, code = ?, message = ?, gone = ? WHERE url = ?",
            (status, code, message, int(gone), url),
        )

    def count(self, status: Status | Literal["queued"]) -> int:
        return int(self._sql("SELECT count(*) FROM urls WHERE status = ?", (status,)).fetchone()[0])

    def codes(self, status: Status) -> dict[str, int]:
        query = "SELECT code, count(*) FROM urls WHERE status = ? GROUP BY code ORDER BY 2 DESC, 1"
        return dict(self._sql(query, (status,)))

    def first_failure(self) -> tuple[str, str] | None:
        """The code and the message of the first URL that has any."""
        row = self._sql("SELECT code, message FROM urls WHERE message != '' ORDER BY id").fetchone()
        return (row[0], row[1]) if row else None

    def rows(self) -> Iterator[tuple[str, str, str, str]]:
        """URL, status, code and message: of this run, then of the pages that it did not meet."""
        yield from self._sql("SELECT url, status, code, message FROM urls ORDER BY id")
        yield from ((url, "queued", "", "") for url in self.unmet_pages())

    def unmet_pages(self) -> Iterator[str]:
        query = "SELECT url FROM pages WHERE url NOT IN (SELECT url FROM urls) ORDER BY rowid"
        return (url for (url,) in self._sql(query))

    def gone_pages(self) -> list[str]:
        return [
            url for (url,) in self._sql("SELECT url FROM pages JOIN urls USING (url) WHERE gone")
        ]

    def add_root(self, root: Root, *, secure: bool) -> None:
        self._sql("INSERT OR IGNORE INTO roots VALUES (?, ?, ?)", (*root, int(secure)))

    def roots(self) -> list[tuple[Root, str]]:
        """Each with its origin."""
        rows = self._sql("SELECT host, folder, secure FROM roots ORDER BY rowid")
        return [
            ((host, folder), f"http{'s' if secure else ''}://{host}")
            for host, folder, secure in rows
        ]

    def add_lists(self, urls: Iterable[str], *, guessed: bool) -> None:
        self._many(
            "INSERT OR IGNORE INTO lists VALUES (?, ?, 0)", ((url, int(guessed)) for url in urls)
        )

    def next_list(self) -> tuple[str, bool] | None:
        """A list to read, and whether its URL is only a guess. The site's own word comes first."""
        row = self._sql(
            "SELECT url, guessed FROM lists WHERE NOT done ORDER BY guessed, rowid"
        ).fetchone()
        return (row[0], bool(row[1])) if row else None

    def finish_list(self, url: str) -> None:
        self._sql("UPDATE lists SET done = 1 WHERE url = ?", (url,))
