"""Entries as files that only the user can read, shared by any number of processes.

A cache that cannot be read or written only misses: the read that it serves must not fail.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from clipdown.cache.entry import Entry
from clipdown.errors import StorageError
from clipdown.folders import folder, private_folder
from clipdown.storage import write_atomically

MAX_BYTES = 200 * 2**20
MAX_FILES = 300
MAX_IDLE = 24 * 3600  # seconds; the cache is not to become a history of what was read
NAME = "pages"


class DiskStore:
    def __init__(self, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES) -> None:
        self._max_bytes = max_bytes
        self._max_files = max_files

    def get(self, key: str) -> Entry | None:
        path = folder("cache") / NAME / key
        try:
            if path.stat().st_mtime < time.time() - MAX_IDLE:
                return None
            os.utime(path)
            return Entry.from_bytes(path.read_bytes())
        except OSError:
            return None

    def put(self, key: str, entry: Entry) -> None:
        with suppress(OSError, StorageError):
            path = private_folder("cache", NAME) / key
            write_atomically(path, entry.to_bytes(), private=True)
            self._prune(path)

    def remove(self, key: str) -> None:
        with suppress(OSError):
            (folder("cache") / NAME / key).unlink()

    def _prune(self, newest: Path) -> None:
        files = []
        with os.scandir(newest.parent) as listing:
            for file in listing:
                with suppress(FileNotFoundError):  # another process is pruning too
                    files.append((file.stat().st_mtime, file.stat().st_size, file.name))
        total = 0
        oldest = time.time() - MAX_IDLE
        for count, (used, size, name) in enumerate(sorted(files, reverse=True), 1):
            total += size
            is_surplus = total > self._max_bytes or count > self._max_files or used < oldest
            if is_surplus and name != newest.name:
                self.remove(name)
