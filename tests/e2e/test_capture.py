"""The capture command, and its folders opened in a real browser with the server stopped."""

import gzip
import json
import re

import pytest

from tests.support.apps import CONTENT, serve_app
from tests.support.command import clipdown
from tests.support.crawls import local_links
from tests.support.exhibit import serve_exhibit
from tests.support.server import Server
from tests.support.viewer import difference, viewing

MAX_DIFFERENCE = 0.002  # of the pixels: a password's dots, and the icon of a broken picture
BLOB_SHOWN = "(async () => { while (!blob.naturalWidth) await new Promise(setTimeout) })()"
FORM_STATE = (
    "[...document.querySelectorAll('input, select, textarea')].map((c) => c.checked || c.value)"
)


def capture(url, folder):
    done = clipdown("capture", url, "-o", folder, "--timeout", 90)
    assert done.returncode == 0, done.stderr
    return done


async def test_a_capture_looks_like_the_page_and_asks_for_nothing(tmp_path):
    with Server() as server, Server() as other:
        url = serve_exhibit(server, other)
        done = capture(url, tmp_path)
        async with viewing(url) as view:
            await view.evaluate(BLOB_SHOWN)
            original = await view.screenshot()
    async with viewing((tmp_path / "page.html").as_uri()) as view:
        assert difference(original, await view.screenshot()) < MAX_DIFFERENCE
        assert (view.remote_requests, view.failures) == ([], [])
        assert await view.evaluate(FORM_STATE) == ["typed", "", True, "", "Flood", "\nA <note>"]
    assert not re.search("<script|secret|Turn scripts", (tmp_path / "page.html").read_text())
    assert b"secret" not in gzip.decompress((tmp_path / "source.gz").read_bytes())
    assert (tmp_path / "screenshot.png").read_bytes().startswith(b"\x89PNG")

    missing = server.url("/img/missing.png")
    markdown = (tmp_path / "index.md").read_text()
    assert markdown.startswith(f'---\ntitle: "Gauges"\nurl: "{url}"\n')
    assert f"]({missing})" in markdown
    assert missing in done.stderr
    assert list(json.loads((tmp_path / "capture.json").read_text())["failed"]) == [missing]
    assert {target.is_file() for _, target, _ in local_links(tmp_path)} == {True}


@pytest.mark.parametrize("app", ["react", "docsify"])
async def test_an_app_is_kept_and_converts_again_offline(tmp_path, app):
    with Server() as server:
        capture(serve_app(server, app), tmp_path)
    original = (tmp_path / "screenshot.png").read_bytes()
    async with viewing((tmp_path / "page.html").as_uri()) as view:
        assert difference(original, await view.screenshot()) < MAX_DIFFERENCE
        assert view.remote_requests == []
    again = clipdown(tmp_path, "--no-links", "--json").json()
    for phrase in CONTENT[app]:
        assert phrase in again["markdown"]
    assert (again["url"].startswith(server.origin), again["source"]) == (True, "browser")


async def test_a_page_that_chromium_saved_as_mhtml(tmp_path, server, other_server):
    url = serve_exhibit(server, other_server)
    async with viewing(url) as view:
        saved = await view.session.send("Page.captureSnapshot")
    (tmp_path / "Gauges.mhtml").write_bytes(saved["data"].encode())
    document = clipdown(tmp_path / "Gauges.mhtml", "--json", "--scope", "page").json()
    assert (document["url"], document["title"]) == (url, "Gauges")
    for part in (f"![Red]({url}img/red.png)", "**In the shadow:** Slotted", "The same origin"):
        assert part in document["markdown"]
    assert "Another origin " not in document["markdown"]
