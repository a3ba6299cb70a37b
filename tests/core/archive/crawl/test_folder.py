"""What a crawl writes, what it refreshes, and what it leaves alone."""

import asyncio
import threading
from pathlib import Path

import pytest

from clipdown.errors import BusyError, InvalidRequestError, StorageError
from clipdown.options import Options
from clipdown.views.size import estimate_tokens
from tests.support.crawls import (
    article,
    contents,
    json_lines,
    local_links,
    outcomes,
    rows,
    serve_tree,
    versioned,
)
from tests.support.exhibit import picture, png
from tests.support.pages import PROSE
from tests.support.server import Reply


def times(folder):
    return {name: (folder / name).stat().st_mtime_ns for name in contents(folder)}


async def test_links_between_saved_pages_are_relative(server, run, out):
    code = f"<pre>[kept]({server.url('/docs/b/')})</pre>"
    server.add("/docs/a (1)", article("A", "b/#s2", "/blog", "gone", more=code))
    server.add("/docs/b/", article("B", "../a (1)", more=f'<h2 id="s2">Set up!</h2><p>{PROSE}'))
    await run("/docs/b/", include=["/docs/"])
    first = (out / "docs/a (1).md").read_text()
    assert "[part 0](b/index.md#set-up)" in first
    assert f"[part 1]({server.url('/blog')}), [part 2]({server.url('/docs/gone')})" in first
    assert f"[kept]({server.url('/docs/b/')})" in first
    assert "[part 0](../a%20%281%29.md)" in (out / "docs/b/index.md").read_text()


async def test_names_never_collide_or_leave_the_folder(server, run, out, tmp_path):
    paths = [
        "/API",
        "/api",
        "/api.html",
        "/api.md/x",
        "/Dir/a",
        "/dir/A",
        "/pages.jsonl/x",
        "/con",
        "/a:b",
        "/a*b",
    ]
    paths += [
        "/..%2F..%2Fx",
        "/..%5Cx",
        "/.clipdown/lock",
        "/" + "x" * 300,
        "/" + "x" * 301,
        "/q?a=1",
        "/q?a=2",
        "/%00",
        "/%FF",
        "/%FE",
    ]
    server.routes |= {path: article(f"Page {number}") for number, path in enumerate(paths)}
    server.add("/", article("Home", *paths))
    await run()
    files = [row["path"] for row in rows(out).values()]
    assert len({file.lower() for file in files}) == len(paths) + 1
    assert sorted(filter(Path.is_file, tmp_path.rglob("*.md"))) == sorted(
        out / file for file in files
    )
    assert all(target.is_file() for _, target, _ in local_links(out))
    assert len(local_links(out)) == len(paths)


async def test_chunks(server, run, out):
    code = "\n".join(f"level[{n}] = read({n})" for n in range(60))
    table = "".join(f"<tr><td>Harbour {n}<td>{n} m" for n in range(60))
    more = f"<h2>Use</h2><h3>Code</h3><pre>{code}</pre>"
    more += f"<h2>Heights</h2><table><tr><th>Name<th>Height{table}</table>"
    server.add("/", article("Home", "/", more=more))
    summary = await run(chunk_tokens=100)
    chunks = json_lines(out / "chunks.jsonl")
    assert summary.chunks == len(chunks) == len({chunk["id"] for chunk in chunks})
    assert {(chunk["url"], chunk["title"], chunk["version"]) for chunk in chunks} == {
        (server.url(), "Home", 1)
    }
    assert all(estimate_tokens(chunk["text"]) <= 100 and chunk["fetched_at"] for chunk in chunks)
    of_code = [chunk["text"] for chunk in chunks if chunk["heading"] == "Home > Use > Code"]
    of_table = [chunk["text"] for chunk in chunks if chunk["heading_path"] == ["Home", "Heights"]]
    assert min(len(of_code), len(of_table)) > 1
    assert all(text.count("```") == 2 for text in of_code)
    assert all("| Name" in text for text in of_table)
    assert [line for text in of_code for line in text.split("\n") if "read" in line] == code.split(
        "\n"
    )


async def test_pictures(server, other_server, run, out):
    far = other_server.add("/far.png", picture("blue"))
    images = "".join(
        f'<p><img src="{url}" alt="A gauge">' for url in ("/red.png", "/lost.png", far)
    )
    server.routes |= {"/": article("Home", "a/b", more=images), "/a/b": article("B", more=images)}
    server.add("/red.png", versioned(png("red"), '"1"', "image/png"))
    summary = await run(save_images=True)
    (asset,) = (out / "assets").iterdir()
    text = (out / "a/b.md").read_text()
    assert all(
        f"]({url})" in text for url in (f"../assets/{asset.name}", server.url("/lost.png"), far)
    )
    assert (server.paths.count("/red.png"), other_server.requests) == (1, [])
    assert "404" in rows(out, server.origin)["/"]["warnings"][0]
    assert "keep their URLs" in summary.warnings[0]
    server.add("/red.png", versioned(png("green"), '"2"', "image/png"))
    await run(save_images=True)
    assert {
        target.read_bytes() for _, target, _ in local_links(out) if target.suffix == ".png"
    } == {png("green")}


async def test_a_second_run_refreshes_only_what_changed(server, run, out):
    names = ["tagged", "plain", "edited", "removed", "failing", "unlinked"]
    server.routes |= {f"/{name}": article(name) for name in names}
    server.add("/tagged", versioned(article("tagged", "behind"), '"1"'))
    server.routes |= {"/": article("Home", menu=names), "/behind": article("behind")}
    await run()
    before = times(out)
    assert (await run()).unchanged == 8
    assert times(out) == before
    assert [
        request.headers.get("if-none-match")
        for request in server.requests
        if request.path == "/tagged"
    ] == [None, '"1"']

    server.routes |= {
        "/edited": article("edited again"),
        "/failing": Reply("Oops", 500),
        "/new": article("new"),
    }
    server.add("/", article("Home", menu=[*names[:-1], "new"]))
    del server.routes["/removed"]
    (out / "tagged.md").unlink()
    summary = await run()
    assert (summary.new, summary.changed, summary.unchanged, summary.removed) == (1, 1, 5, 1)
    touched = {name for name, time in times(out).items() if time != before.get(name)}
    assert touched == {"edited.md", "new.md", "tagged.md", "pages.jsonl", "chunks.jsonl"}
    assert not (out / "removed.md").exists()
    failing = rows(out, server.origin)["/failing"]
    assert (failing["status"], failing["path"]) == ("error", "failing.md")
    titles = sorted(chunk["title"] for chunk in json_lines(out / "chunks.jsonl"))
    assert titles == [
        "Home",
        "behind",
        "edited again",
        "failing",
        "new",
        "plain",
        "tagged",
        "unlinked",
    ]


async def test_other_options_convert_again(server, run, out):
    server.add("/", versioned(article("Home"), '"1"'))
    await run()
    await run(options=Options(front_matter=True))
    assert (out / "index.md").read_text().startswith('---\ntitle: "Home"\n')


async def test_a_lapsed_login_does_not_empty_the_folder(server, run, out):
    serve_tree(server, 13)
    await run()
    server.routes = dict.fromkeys(server.routes, Reply(status=302, headers={"Location": "/login"}))
    server.add("/login", article("Log in"))
    summary = await run()
    assert (summary.pages, summary.removed) == (14, 0)
    assert "were kept" in summary.warnings[0]
    assert (await run(options=Options(fresh=True))).pages == 1
    assert set(contents(out)) == {"login.md", "pages.jsonl", "chunks.jsonl"}


async def test_files_that_it_did_not_write_are_left_alone(server, run, out, tmp_path):
    out.mkdir()
    (tmp_path / "elsewhere").mkdir()
    (out / "index.md").write_text("mine")
    (out / "linked").symlink_to(tmp_path / "elsewhere")
    server.routes |= {
        "/": article("Home", "a", "b", "linked/c"),
        "/a": article("A"),
        "/b": article("B"),
    }
    server.add("/linked/c", article("C"))
    await run()
    for name in ("a.md", "b.md"):
        (out / name).write_text("mine")
    server.routes |= {"/a": article("A again"), "/b": Reply(status=410)}
    summary = await run()
    assert {(out / name).read_text() for name in ("index.md", "a.md", "b.md")} == {"mine"}
    assert len(summary.warnings) == 2
    assert outcomes(out, server.origin)["/linked/c"] == "linked-2/c.md"
    assert list((tmp_path / "elsewhere").iterdir()) == []
    (out / "a.md").unlink()
    await run()
    assert "A again" in (out / "a.md").read_text()


async def test_an_index_that_it_did_not_write_is_refused(server, run, out):
    out.mkdir()
    (out / "chunks.jsonl").write_text("mine")
    with pytest.raises(StorageError, match="would be lost"):
        await run()
    assert (server.requests, contents(out)) == ([], {"chunks.jsonl": b"mine"})


async def test_two_crawls_cannot_share_a_folder(server, run):
    asked, release = threading.Event(), threading.Event()
    server.add("/", lambda _: asked.set() or (release.wait(60) and article("Home")))
    first = asyncio.create_task(run())
    await asyncio.to_thread(asked.wait)
    with pytest.raises(BusyError):
        await run()
    release.set()
    assert (await first).pages == 1
    with pytest.raises(InvalidRequestError, match="holds the crawl of"):
        await run("/another/")
