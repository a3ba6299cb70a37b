"""The files in a crawl's folder, and which of them are ours.

A file's digest is committed before the file is written. So after a kill, a file that we wrote has
one of the two digests on record, and any other content is someone's work, which is never replaced.
"""

import os
import sqlite3
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from clipdown.archive.assets import ASSET_PATH, Asset, digest
from clipdown.archive.crawl.layout import wanted_path
from clipdown.archive.names import folded, is_safe_name, numbered
from clipdown.archive.workspace import WORKSPACE, file_digest
from clipdown.errors import StorageError
from clipdown.storage import storage_errors

PAGES = "pages.jsonl"
CHUNKS = "chunks.jsonl"

_FOLDER, _INDEX = "folder", "index"  # the owners that are not a page's URL
_EMPTY = digest(b"")  # what a power cut can leave of a new file
_TAG_LENGTH = 6


class Mirror:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder = folder
        self._database = database
        self._partial = folder / WORKSPACE / "partial"

    def claim_indexes(self) -> None:
        for name in (PAGES, CHUNKS):
            if self._entry(name) is None:
                if os.path.lexists(self._folder / name):
                    raise StorageError(
                        f"{self._folder / name} is not from a crawl of this folder, and would be "
                        "lost. Move it, or choose another folder.",
                        path=str(self._folder / name),
                    )
                self._record(name, _INDEX)

    def claim(self, url: str, *, under_host: bool) -> str:
        """The page's own path, which no other file has on any system."""
        if row := self._database.execute(
            "SELECT path FROM files WHERE owner = ?", (url,)
        ).fetchone():
            return str(row[0])
        folders, stem = wanted_path(url, under_host=under_host)
        parent = ""
        for name in folders:
            parent = (
                next(filter(None, map(self._claim_folder, numbered(parent + name, "", "-")))) + "/"
            )
        # A tag from the URL does not depend on how many others wanted the name.
        tagged = f"{parent}{stem}-{digest(url.encode())[:_TAG_LENGTH]}"
        names = chain([f"{parent}{stem}.md"], numbered(tagged, ".md", "-"))
        path = next(
            name
            for name in names
            if not self._entry(name) and not os.path.lexists(self._folder / name)
        )
        self._record(path, url)
        return path

    def exists(self, path: str) -> bool:
        return os.path.isfile(self._folder / path)  # noqa: PTH113 - this one never raises

    def write(self, path: str, content: bytes) -> bool:
        """Write a page's file, unless someone has changed it. True if it now has `content`."""
        new = digest(content)
        with storage_errors("write", self._folder / path):
            present = self._present(path)
            if present != new and not self._is_ours(path, present):
                return False
            self._database.execute(
                "UPDATE files SET digest = ?, former = ? WHERE folded = ?",
                (new, present or "", folded(path)),
            )
            self._database.commit()
            if present != new:
                self._put(path, [content])
        return True

    def remove(self, path: str) -> bool:
        """Remove a page's file, unless someone has changed it. Its name stays the page's."""
        with storage_errors("write", self._folder / path):
            if not self._is_ours(path, self._present(path)):
                return False
            (self._folder / path).unlink(missing_ok=True)
            for parent in list(Path(path).parents)[:-1]:
                if not (self._folder / parent).is_dir() or any((self._folder / parent).iterdir()):
                    break
                (self._folder / parent).rmdir()
        return True

    def write_index(self, name: str, lines: Iterable[bytes]) -> None:
        with storage_errors("write", self._folder / name):
            self._put(name, lines, unless=self._present(name))

    def write_asset(self, asset: Asset) -> None:
        with storage_errors("write", self._folder / asset.path):
            if self._present(asset.path) in (None, _EMPTY):
                self._put(asset.path, [asset.body])

    def _put(self, path: str, pieces: Iterable[bytes], unless: str | None = None) -> None:
        target = self._folder / path
        try:
            self._partial.unlink(missing_ok=True)
            with self._partial.open("xb") as file:
                file.writelines(pieces)
            if unless is None or file_digest(self._partial) != unless:
                target.parent.mkdir(parents=True, exist_ok=True)
                self._partial.replace(target)
        finally:
            self._partial.unlink(missing_ok=True)

    def _present(self, path: str) -> str | None:
        """The digest of what is at `path`. Every write and removal is checked here first."""
        *folders, name = path.split("/")
        if not all(map(is_safe_name, [*folders, name])):
            raise sqlite3.DatabaseError("a page's path is not in the folder")
        place = self._folder
        for folder in folders:
            place /= folder
            if place.is_symlink():
                raise StorageError(
                    f"{place} is a link, which could lead out of the folder. Remove it."
                )
        place /= name
        if not os.path.lexists(place):
            return None
        return file_digest(place) if place.is_file() and not place.is_symlink() else "no file"

    def _is_ours(self, path: str, present: str | None) -> bool:
        query = "SELECT digest, former FROM files WHERE folded = ?"
        known = self._database.execute(query, (folded(path),)).fetchone() or ()
        return present in (None, _EMPTY, *known)

    def _claim_folder(self, path: str) -> str | None:
        """`API` and `api` share the folder of whichever came first."""
        if entry := self._entry(path):
            return entry[0] if entry[1] == _FOLDER else None
        place = self._folder / path
        is_taken = os.path.lexists(place) and (place.is_symlink() or not place.is_dir())
        if is_taken or ASSET_PATH.fullmatch(path):
            return None
        self._record(path, _FOLDER)
        return path

    def _entry(self, path: str) -> tuple[str, str] | None:
        row = self._database.execute(
            "SELECT path, owner FROM files WHERE folded = ?", (folded(path),)
        ).fetchone()
        return (row[0], row[1]) if row else None

    def _record(self, path: str, owner: str) -> None:
        self._database.execute(
            "INSERT INTO files VALUES (?, ?, ?, '', '')", (folded(path), path, owner)
        )
