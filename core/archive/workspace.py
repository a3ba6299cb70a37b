"""The hidden folder where a capture or a crawl keeps its lock, state and unfinished files."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clipdown.archive.assets import DIGEST_LENGTH
from clipdown.errors import BusyError, StorageError
from clipdown.storage import storage_errors

WORKSPACE = ".clipdown"


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Make `folder` and have it to ourselves. The system lets go of the lock if we are killed."""
    path = folder / WORKSPACE
    with storage_errors("write", folder):
        if path.is_symlink():
            raise StorageError(f"{path} is a link to another folder. Remove it.", path=str(path))
        path.mkdir(parents=True, exist_ok=True)
    # SQLite's is the one lock that works alike on every system, and within a process too.
    with database_errors(folder), closing(sqlite3.connect(path / "lock", timeout=0)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield path


@contextmanager
def database_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise BusyError(
                f"Another clipdown is writing to {folder}. Wait for it, or choose another folder."
            ) from error
        if code == sqlite3.SQLITE_FULL:
            problem = "No space left on device. Free some, then run the same command again."
        elif code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            problem = f"{error}. Check the path, its permissions and the free space."
        else:
            raise damaged(folder, str(error)) from error
        raise StorageError(f"Could not write {folder}: {problem}", path=str(folder)) from error


def damaged(folder: Path, cause: str) -> StorageError:
    return StorageError(
        f"The state in {folder / WORKSPACE} is damaged ({cause}). Start again in an empty folder.",
        path=str(folder),
    )


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
