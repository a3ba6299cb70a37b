"""What the folder holds, from this run and earlier ones: pages, their other URLs, and pictures."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from clipdown.archive.assets import ASSET_PATH
from clipdown.archive.crawl.database import inflate

MAX_ALIAS_HOPS = 4  # a redirect to a duplicate is two


class Kept(NamedTuple):
    url: str
    fingerprint: str
    edition: str
    conversion: str
    path: str = ""
    source: str = ""  # a digest of the bytes served, unless the page was rendered
    etag: str = ""
    modified: str = ""
    published: str = ""  # a digest of what its file was made from


class Picture(NamedTuple):
    path: str = ""
    problem: str = ""
    etag: str = ""
    modified: str = ""
    fresh: bool = False  # asked for in this run


def validators_of(headers: Mapping[str, str]) -> tuple[str, str]:
    etag, modified = headers.get("etag", ""), headers.get("last-modified", "")
    # A page that was served in the second of its change may change again within that second.
    is_settled = modified.isascii() and modified != headers.get("date")
    return etag if etag.isascii() else "", modified if is_settled else ""


def validators_for(kept: Kept | Picture) -> dict[str, str]:
    headers = {"if-none-match": kept.etag, "if-modified-since": kept.modified}
    return {name: value for name, value in headers.items() if value and value.isprintable()}


class Library:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._sql = database.execute

    def __len__(self) -> int:
        return int(self._sql("SELECT count(*) FROM pages").fetchone()[0])

    def __iter__(self) -> Iterator[Kept]:
        """Safe while pages are updated."""
        place = 0
        query = "SELECT rowid, * FROM pages WHERE rowid > ? ORDER BY rowid LIMIT 1"
        while row := self._sql(query, (place,)).fetchone():
            place = row[0]
            yield Kept(*row[1:])

    def get(self, url: str) -> Kept | None:
        row = self._sql("SELECT * FROM pages WHERE url = ?", (url,)).fetchone()
        return Kept(*row) if row else None

    def resolve(self, url: str) -> Kept | None:
        """The page that a link to `url` should lead to."""
        for _ in range(MAX_ALIAS_HOPS):
            if kept := self.get(url):
                return kept
            if not (url := self.same_as(url)):
                break
        return None

    def same_as(self, url: str) -> str:
        row = self._sql("SELECT same_as FROM aliases WHERE url = ?", (url,)).fetchone()
        return row[0] if row else ""

    def twin(self, url: str, fingerprint: str, source: str) -> str | None:
        """Another page with the same content that this run has saved."""
        row = self._sql(
            "SELECT url FROM pages WHERE (fingerprint = ?2 OR source = ?3) AND url != ?1 "
            "AND (SELECT status FROM urls WHERE urls.url = pages.url) = 'ok'",
            (url, fingerprint, source or None),
        ).fetchone()
        return row[0] if row else None

    def put(self, kept: Kept) -> None:
        self._sql("DELETE FROM aliases WHERE url = ?", (kept.url,))
        columns = ", ".join(f"{name} = excluded.{name}" for name in Kept._fields[1:])
        marks = ", ".join("?" * len(kept))
        self._sql(
            f"INSERT INTO pages VALUES ({marks}) ON CONFLICT (url) DO UPDATE SET {columns}", kept
        )

    def put_parts(self, url: str, parts: Mapping[str, bytes]) -> None:
        for name, packed in parts.items():
            self._sql("REPLACE INTO parts VALUES (?, ?, ?)", (url, name, packed))

    def raw_part(self, url: str, name: str) -> bytes:
        row = self._sql(
            "SELECT packed FROM parts WHERE url = ? AND name = ?", (url, name)
        ).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a page's record is missing")
        return inflate(row[0])

    def part(self, url: str, name: str) -> Any:
        return json.loads(self.raw_part(url, name))

    def set_published(self, url: str, published: str) -> None:
        self._sql("UPDATE pages SET published = ? WHERE url = ?", (published, url))

    def put_alias(self, url: str, same_as: str) -> None:
        self._sql("REPLACE INTO aliases VALUES (?, ?)", (url, same_as))

    def remove(self, url: str) -> None:
        for table in ("pages", "parts"):
            self._sql(f"DELETE FROM {table} WHERE url = ?", (url,))

    def picture(self, url: str) -> Picture | None:
        row = self._sql("SELECT * FROM pictures WHERE url = ?", (url,)).fetchone()
        picture = Picture(*row[1:]) if row else None
        if picture and picture.path and not ASSET_PATH.fullmatch(picture.path):
            raise sqlite3.DatabaseError("a picture's path is not in the folder")
        return picture

    def put_picture(self, url: str, picture: Picture) -> None:
        self._sql("REPLACE INTO pictures VALUES (?, ?, ?, ?, ?, 1)", (url, *picture[:-1]))

    def age_pictures(self) -> None:
        self._sql("UPDATE pictures SET fresh = 0")
