"""The crawl's state file. It is on disk so that a kill loses nothing and memory stays flat."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from clipdown.archive.workspace import database_errors
from clipdown.errors import StorageError

VERSION = 1
STATE_FILE = "crawl.sqlite"


def _table(name: str, key: str, /, **columns: str) -> str:
    """SQLite keeps any value in any column, unless a check says otherwise."""
    checked = (
        f"{column} {kind} CHECK (typeof({column}) = '{kind}')" for column, kind in columns.items()
    )
    return f"CREATE TABLE {name} ({', '.join(checked)}, {key})"


_SCHEMA = (
    _table("settings", "PRIMARY KEY (name)", name="text", value="text"),
    # These three describe the present run, however often it is killed.
    _table(
        "urls", "PRIMARY KEY (id AUTOINCREMENT), UNIQUE (url)", id="integer", url="text",
        depth="integer", echoes="integer", from_llms="integer", status="text", code="text",
        message="text", gone="integer",
    ),
    _table("lists", "PRIMARY KEY (url)", url="text", guessed="integer", done="integer"),
    _table("roots", "PRIMARY KEY (host, folder)", host="text", folder="text", secure="integer"),
    # These describe the folder.
    _table(
        "pages", "PRIMARY KEY (url)", url="text", fingerprint="text", edition="text",
        conversion="text", path="text", source="text", etag="text", modified="text",
        published="text",
    ),
    "CREATE INDEX pages_by_fingerprint ON pages (fingerprint)",
    "CREATE INDEX pages_by_source ON pages (source)",
    _table("parts", "PRIMARY KEY (url, name)", url="text", name="text", packed="blob"),
    _table("aliases", "PRIMARY KEY (url)", url="text", same_as="text"),
    _table(
        "pictures", "PRIMARY KEY (url)", url="text", path="text", problem="text", etag="text",
        modified="text", fresh="integer",
    ),
    _table(
        "files", "PRIMARY KEY (folded)", folded="text", path="text", owner="text", digest="text",
        former="text",
    ),
    "CREATE INDEX files_by_owner ON files (owner)",
)  # fmt: skip


@contextmanager
def open_database(workspace: Path) -> Iterator[sqlite3.Connection]:
    """What is not committed when the block ends is undone, as it is by a kill."""
    path = workspace / STATE_FILE
    with database_errors(workspace.parent), closing(sqlite3.connect(path, timeout=0)) as database:
        try:
            _set_up(database, path)
        except UnicodeDecodeError as error:  # in SQLite's own report of the damage
            raise sqlite3.DatabaseError("its tables are unreadable") from error
        yield database


def _set_up(database: sqlite3.Connection, path: Path) -> None:
    # An exclusive log needs no shared memory, so it also works on a network drive.
    for setting in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL"):
        database.execute(f"PRAGMA {setting}").fetchall()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise StorageError(
            f"{path} is from a newer clipdown (format {version}). Upgrade to use it."
        )
    query = "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"
    found = {sql for (sql,) in database.execute(query)}
    if not found and not version:
        database.executescript(
            f"BEGIN; {';'.join(_SCHEMA)}; PRAGMA user_version = {VERSION}; COMMIT"
        )
    elif found != set(_SCHEMA) or version != VERSION:
        raise sqlite3.DatabaseError("its tables are not a crawl's")
    elif database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails its integrity check")


def pack(value: Any) -> bytes:
    """Compressed, which also gives it a checksum."""
    return zlib.compress(json.dumps(value).encode(), 1)


def inflate(packed: bytes) -> bytes:
    try:
        return zlib.decompress(packed)
    except zlib.error as error:
        raise sqlite3.DatabaseError("a page's record is unreadable") from error
