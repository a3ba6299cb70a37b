"""Entries in memory; the least recently used go first."""

import sys
from collections import OrderedDict

from clipdown.cache.entry import Entry

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 512
ALWAYS_KEPT = 2  # the last page and its cursors' copy, however large


class MemoryStore:
    def __init__(self, max_bytes: int = MAX_BYTES, max_entries: int = MAX_ENTRIES) -> None:
        self._entries: OrderedDict[str, tuple[Entry, int]] = OrderedDict()
        self._max_bytes = max_bytes
        self._max_entries = max_entries
        self._bytes = 0

    def get(self, key: str) -> Entry | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: str, entry: Entry) -> None:
        self.remove(key)
        page = entry.page
        parts = (page.capture.body, page.document.markdown, *page.anchors, *page.anchors.values())
        size = sum(map(sys.getsizeof, parts))
        self._entries[key] = entry, size
        self._bytes += size
        while len(self._entries) > ALWAYS_KEPT and (
            self._bytes > self._max_bytes or len(self._entries) > self._max_entries
        ):
            self.remove(next(iter(self._entries)))

    def remove(self, key: str) -> None:
        if key in self._entries:
            self._bytes -= self._entries.pop(key)[1]
