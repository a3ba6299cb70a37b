import os
import time

import pytest

from clipdown.cache import disk, entry
from clipdown.cache.disk import DiskStore
from clipdown.cache.entry import Entry
from clipdown.cache.memory import MemoryStore
from clipdown.models import Capture, Document, LeftOut, Page


def kept(body=b"<p>a\n\xff"):
    capture = Capture(body, "https://example.com/", "static", 200, {"etag": "1"}, warnings=("w",))
    document = Document(markdown="é\n", warnings=("w",), left_out=(LeftOut("menu", "nav", 1, "x"),))
    return Entry(Page(capture, document, {"id": "slug"}), {"scope": "main"}, "id", 12.5)


def held(store, keys):
    return "".join(key for key in keys if store.get(key))


@pytest.mark.parametrize("limit", [{"max_entries": 3}, {"max_bytes": 35_000}])
def test_memory_drops_the_least_recently_used(limit):
    store = MemoryStore(**limit)
    for key in "abc":
        store.put(key, kept(b"x" * 10_000))
    store.get("a")
    store.put("d", kept(b"x" * 10_000))
    assert held(store, "abcd") == "acd"


@pytest.mark.parametrize("store", [MemoryStore, DiskStore])
def test_the_last_page_is_kept_however_large(store):
    store = store(max_bytes=1)
    store.put("a", kept())
    assert store.get("a")


@pytest.mark.parametrize("body", [b"<p>a\n\xff", "<p>é\n\ud800"])
def test_an_entry_comes_back_from_disk_as_it_was(body, home):
    DiskStore().put("a", kept(body))
    assert DiskStore().get("a") == kept(body)
    assert (home / "cache/pages/a").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("limit", [{"max_files": 3}, {"max_bytes": 35_000}])
def test_the_disk_drops_the_least_recently_used(limit, home):
    store = DiskStore(**limit)
    for age, key in enumerate("cba", 1):
        store.put(key, kept(b"x" * 10_000))
        os.utime(home / "cache/pages" / key, (time.time() - age * 10,) * 2)
    store.get("a")
    store.put("d", kept(b"x" * 10_000))
    assert held(store, "abcd") == "acd"


def test_an_idle_file_is_not_served_and_then_removed(home):
    store = DiskStore()
    store.put("a", kept())
    os.utime(home / "cache/pages/a", (time.time() - disk.MAX_IDLE - 1,) * 2)
    assert store.get("a") is None
    store.put("b", kept())
    assert [path.name for path in (home / "cache/pages").iterdir()] == ["b"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1], lambda data: data[:40], lambda _: b"", lambda _: b"0 []\n"]
)
def test_a_damaged_file_is_a_miss(damage):
    assert Entry.from_bytes(damage(kept().to_bytes())) is None


def test_another_versions_file_is_a_miss(monkeypatch):
    data = kept().to_bytes()
    monkeypatch.setattr(entry, "VERSION", "999")
    assert Entry.from_bytes(data) is None


def test_a_folder_that_cannot_be_made_is_only_a_miss(home):
    (home / "cache").write_text("a file is in the way")
    DiskStore().put("a", kept())
    assert DiskStore().get("a") is None
