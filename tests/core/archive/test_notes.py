from concurrent.futures import ThreadPoolExecutor

import pytest

from clipdown.archive import assets
from clipdown.archive.notes import save_note
from clipdown.archive.pictures import picture_urls
from clipdown.errors import StorageError
from clipdown.models import Resource
from tests.support.exhibit import png

RED = Resource(png("red"), "application/octet-stream")


def test_pictures_are_saved_once_by_content_and_linked(tmp_path):
    markdown = "![a](https://x.test/a%20b.gif) [![b](https://x.test/b)](https://x.test/b)\n"
    note = save_note(
        tmp_path, "Tides: 1/2", markdown, {"https://x.test/a b.gif": RED, "https://x.test/b": RED}
    )
    (file,) = (tmp_path / "assets").iterdir()
    assert (file.suffix, file.read_bytes()) == (".png", RED.body)
    assert note.path == tmp_path / "Tides- 1-2.md"
    assert (
        note.path.read_text()
        == f"![a](assets/{file.name}) [![b](assets/{file.name})](https://x.test/b)\n"
    )


def test_a_picture_that_cannot_be_saved_keeps_its_url(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "MAX_ASSET_BYTES", 100)
    markdown = "![](https://x.test/login) ![](https://x.test/absent) ![](https://x.test/big)"
    resources = {
        "https://x.test/login": Resource(b"<html>Log in", "image/png"),
        "https://x.test/big": RED,
    }
    note = save_note(tmp_path, "n", markdown, resources)
    assert note.path.read_text() == markdown
    assert note.pictures == 0
    assert "not a picture" in note.failed["https://x.test/login"]
    assert "larger than" in note.failed["https://x.test/big"]
    assert "https://x.test/absent" in note.failed


def test_only_real_pictures_are_listed():
    markdown = "![](https://x.test/1) `![](https://x.test/2)` [l](https://x.test/3) ![](data:,x)"
    assert picture_urls(markdown + " ![](https://x.test/1)") == ["https://x.test/1"]


def test_notes_never_replace_each_other(tmp_path):
    (tmp_path / "tides.md").write_text("mine")
    with ThreadPoolExecutor(8) as pool:
        notes = list(pool.map(lambda n: save_note(tmp_path, "Tides.md", str(n)), range(16)))
    assert [note.path.read_text() for note in notes] == [str(n) for n in range(16)]
    assert {note.path.name for note in notes} == {f"Tides {n}.md" for n in range(2, 18)}
    assert (tmp_path / "tides.md").read_text() == "mine"


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="Could not write"):
        save_note(tmp_path / "file" / "notes", "n", "text")
