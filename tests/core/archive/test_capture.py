import json
import os
from itertools import count

import pytest

import clipdown
from clipdown.archive import folder as capture_folder
from clipdown.archive.capture import capture
from clipdown.archive.folder import open_capture
from clipdown.errors import BlockedError, InvalidRequestError, StorageError
from clipdown.models import Capture, Resource, Snapshot
from tests.support.crawls import article, contents, local_links
from tests.support.exhibit import picture, png
from tests.support.server import Reply


def serve(server, title, color):
    server.add("/photo", picture(color))
    return server.add("/", article(title, more='<p><img src="photo" alt="A gauge">'))


async def test_a_new_capture_takes_the_place_of_the_old(server, reader, tmp_path):
    await capture(reader, serve(server, "Old", "red"), tmp_path, mode="static")
    (tmp_path / "assets/mine.png").write_text("mine")
    await capture(reader, serve(server, "New", "blue"), tmp_path, mode="static")
    assert {path.read_bytes() for path in (tmp_path / "assets").iterdir()} == {b"mine", png("blue")}
    assert "# New" in (tmp_path / "index.md").read_text()
    assert b"This is New" in open_capture(tmp_path).body


async def test_a_refused_capture_leaves_the_earlier_one(server, reader, tmp_path):
    url = (
        await capture(reader, serve(server, "Old", "red"), tmp_path, mode="static") and server.url()
    )
    before = contents(tmp_path)
    server.add("/", Reply("No", 403))
    with pytest.raises(BlockedError):
        await capture(reader, url, tmp_path, mode="static")
    assert contents(tmp_path) == before


class Killed(BaseException):
    pass


async def test_killed_at_each_step_a_whole_capture_remains(server, reader, tmp_path, monkeypatch):
    """After the kill no call reaches the disk, so clean-up cannot help."""
    seen = set()
    for step in count():
        folder = tmp_path / str(step)
        await capture(reader, serve(server, "Old", "red"), folder, mode="static")
        calls = count()

        def dying(call, calls=calls, step=step):
            def call_or_die(*arguments, **keywords):
                if next(calls) >= step:
                    raise Killed
                return call(*arguments, **keywords)

            return call_or_die

        with monkeypatch.context() as patch:
            for name in ("replace", "unlink", "fsync", "rmdir", "mkdir"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                await capture(reader, serve(server, "New", "blue"), folder, mode="static")
                break
            except Killed:
                pass
        seen.add(clipdown.convert(open_capture(folder).body).title)
        assert all(
            target.is_file()
            for _, target, _ in local_links(folder)
            if ".clipdown" not in target.parts
        )
        await capture(reader, serve(server, "Third", "green"), folder, mode="static")
        assert [path.read_bytes() for path in (folder / "assets").iterdir()] == [png("green")]
    assert seen == {"Old", "New"}


@pytest.mark.parametrize("was_captured", [False, True])
async def test_it_overwrites_nobodys_work(server, reader, tmp_path, was_captured):
    url = serve(server, "Old", "red")
    if was_captured:
        await capture(reader, url, tmp_path, mode="static")
    (tmp_path / "index.md").write_text("mine")
    with pytest.raises(StorageError, match="would be lost"):
        await capture(reader, url, tmp_path, mode="static")
    assert (tmp_path / "index.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer clipdown"),
        ({"version": None}, "damaged"),
        ({"assets": ["../mine"]}, "damaged"),
        ({"files": {"../mine": ""}}, "damaged"),
        ({"files": {}}, "source.gz is damaged"),
        ({"url": 7}, "damaged"),
    ],
)
async def test_a_bad_manifest_is_named(server, reader, tmp_path, change, cause):
    await capture(reader, serve(server, "Old", "red"), tmp_path, mode="static")
    manifest = tmp_path / capture_folder.MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(StorageError, match=cause):
        open_capture(tmp_path)


def test_a_folder_that_is_no_capture(tmp_path):
    with pytest.raises(InvalidRequestError, match=r"without a capture\.json"):
        open_capture(tmp_path)


async def test_pictures_pass_the_same_guards_and_cookies_are_not_kept(
    server, other_server, tmp_path
):
    far = other_server.add("/far.png", picture("red"))
    html = article("Café", more=f'<p><img src="{far}" alt="Far">').encode("cp1252")
    server.add(
        "/", Reply(html, headers={"Set-Cookie": "secret=1"}, type="text/html; charset=latin1")
    )
    async with clipdown.Reader(allow_private=[server.host]) as reader:
        saved = await capture(reader, server.url(), tmp_path, mode="static")
    assert (list(saved.failed), other_server.requests) == ([far], [])
    assert "private" in saved.failed[far]
    assert "Café" in (tmp_path / "page.html").read_text("utf-8")
    assert "secret" not in (tmp_path / "capture.json").read_text("utf-8")


async def test_without_a_browser_the_page_is_kept_as_served(server, reader, tmp_path, monkeypatch):
    monkeypatch.setenv("CLIPDOWN_BROWSER", str(tmp_path / "absent"))
    server.add("/a.css", Reply("@import 'b.css';", type="text/css"))
    server.add("/b.css", Reply("p { background: url(photo) }", type="text/css"))
    server.add("/photo", picture("red"))
    url = server.add("/", article("Styled", more='<link rel="stylesheet" href="a.css">'))
    saved = await capture(reader, url, tmp_path)
    assert "no screenshot" in saved.document.warnings[0]
    assert 'background: url("assets/' in (tmp_path / "page.html").read_text()


async def test_a_text_gets_a_readable_page(server, reader, tmp_path):
    await capture(
        reader,
        server.add("/a.md", Reply("# Notes\n\nSome *words*.", type="text/markdown")),
        tmp_path,
    )
    assert "<em>words</em>" in (tmp_path / "page.html").read_text()


async def test_a_tab_brings_the_pictures_that_need_its_login(server, tmp_path):
    html = article("Private", more='<p><img src="photo" alt="A gauge">')

    class Tabs:
        async def capture(self, url, options, *, snapshot=False):
            resources = {server.url("/photo"): Resource(png("red"), "image/png")}
            return Capture(html, url, "tab", private=True, snapshot=Snapshot(html, resources))

    async with clipdown.Reader(tabs=Tabs()) as reader:
        saved = await capture(reader, server.url(), tmp_path, mode="tab")
    assert (saved.assets, saved.failed, server.requests) == (1, {}, [])
