"""The crawl command, on real sites and under kills."""

import os
import random
import re
import signal
import subprocess
import threading

from clipdown.archive.crawl.crawler import WINDOW
from clipdown.formats.markdown import render
from clipdown.parse import parse_html
from clipdown.views.headings import slugs
from tests.support.apps import serve_app
from tests.support.command import COMMAND, clipdown
from tests.support.crawls import (
    PYTHON_DOCS,
    contents,
    json_lines,
    local_links,
    outcomes,
    rows,
    serve_tree,
)
from tests.support.server import Reply


def texts(root, path):
    return ["".join(element.itertext()).strip() for element in root.xpath(path)]


def test_sphinx(server, tmp_path):
    server.mount("/", PYTHON_DOCS)
    starts = server.url("/tutorial/"), server.url("/howto/logging.html")
    done = clipdown("crawl", *starts, "-o", tmp_path, "--include", "/tutorial/", "--save-images")
    assert done.returncode == 0, done.stderr
    assert done.stderr.endswith("Finished: no page is left to fetch.\n")
    sources = [*(PYTHON_DOCS / "tutorial").glob("*.html"), PYTHON_DOCS / "howto/logging.html"]
    files = [tmp_path / source.relative_to(PYTHON_DOCS).with_suffix(".md") for source in sources]
    assert sorted(tmp_path.rglob("*.md")) == sorted(files)
    headings = {}
    for source, file in zip(sources, files, strict=True):
        original, _ = parse_html(source.read_bytes())
        written, _ = parse_html(render(file.read_text()))
        assert texts(written, "//pre") == texts(original, "//*[@role='main']//pre"), file
        assert len(written.xpath("//td")) == len(original.xpath("//*[@role='main']//td")), file
        headings[file] = set(slugs(texts(written, "//h1|//h2|//h3|//h4|//h5|//h6")))
    links = local_links(tmp_path)
    assert all(target.is_file() for _, target, _ in links)
    assert any(target.suffix == ".png" for _, target, _ in links)
    places = [(target.resolve(), place) for _, target, place in links if place]
    assert len(places) > 100
    assert [(file, place) for file, place in places if place not in headings[file]] == []


def test_docsify(server, tmp_path):
    done = clipdown(
        "crawl", serve_app(server, "docsify"), "-o", tmp_path, "--timeout", 90, "--json"
    )
    assert done.json()["pages"] == 3, done.stderr
    assert {row["source"] for row in rows(tmp_path).values() if "path" in row} == {"browser"}
    folder = tmp_path / "docsify"
    assert "[installing it](install.md)" in (folder / "index.md").read_text()
    assert (
        "```bash\n./configure --with-moon\nmake install\n```" in (folder / "install.md").read_text()
    )
    assert re.search(r"\| `fit` +\| Learns a harbour", (folder / "reference.md").read_text())
    assert all(target.is_file() for _, target, _ in local_links(tmp_path))


def test_a_file_of_urls(server, tmp_path):
    serve_tree(server, 13)
    table = f"Title;URL\r\nOne;{server.url('/part1/1')}\r\nTwo;{server.url('/part2/2')}\r\n"
    (tmp_path / "urls.csv").write_text(table, "utf-16")
    done = clipdown("crawl", "urls.csv", "--max-depth", 0, "-o", "site", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert {path.name for path in tmp_path.rglob("*.md")} == {"1.md", "2.md"}
    assert "Could not read" in clipdown("crawl", "./typo.csv", "-o", "site", cwd=tmp_path).stderr


def test_a_refused_start(server, tmp_path):
    url = server.add("/", Reply("No", 403, {"cf-mitigated": "challenge"}))
    done = clipdown("crawl", url, "-o", tmp_path)
    assert (done.returncode, outcomes(tmp_path)) == (3, {url: "blocked"})
    assert "bot check" in done.stderr
    assert server.paths.count("/") == 1


def run_until(server, command, requests, then, stop):
    """Send `stop` to the crawl `then` seconds after it has made so many requests."""
    reached, find, goal = threading.Event(), server.find, len(server.requests) + requests
    server.find = lambda path: (len(server.requests) >= goal and reached.set()) or find(path)
    words = [*COMMAND, *map(str, command)]
    with subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True) as process:
        while not reached.wait(0.01):
            assert process.poll() is None, process.stderr.read()
        server.closing.wait(then)
        os.killpg(process.pid, stop)
        server.find = find
        return process.communicate()[1].decode(), process.returncode


def test_killed_at_random_points_it_resumes_with_nothing_lost_or_doubled(server, tmp_path):
    url = serve_tree(server, 200)
    assert clipdown("crawl", url, "-o", tmp_path / "whole").returncode == 0
    server.requests.clear()
    command = ["crawl", url, "-o", tmp_path / "killed"]
    for _ in range(4):  # each run of the tests tries other points
        run_until(server, command, random.randint(2, 30), random.uniform(0, 0.01), signal.SIGKILL)
        for index in (tmp_path / "killed").glob("*.jsonl"):
            json_lines(index)
    said, status = run_until(server, command, 20, 0, signal.SIGINT)
    assert (status, said) == (130, "Interrupted. The same command goes on from here.\n")
    assert clipdown(*command, "--json").json()["resumed"]
    assert sum(path in server.routes for path in server.paths) <= 200 + 5 * WINDOW

    whole, killed = contents(tmp_path / "whole"), contents(tmp_path / "killed")
    for files in (whole, killed):
        for name in ("pages.jsonl", "chunks.jsonl"):
            files[name] = sorted(files[name].splitlines())
    assert killed == whole
    assert len(whole["chunks.jsonl"]) == 400


def test_a_full_disk_is_a_clear_error_and_the_crawl_resumes(server, tmp_path):
    import resource

    command = ["crawl", serve_tree(server, 40), "-o", str(tmp_path)]
    full = subprocess.run(
        [*COMMAND, *command],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
    )
    assert full.returncode == 1
    assert re.fullmatch(r"clipdown: storage: Could not write .* free space\.\n", full.stderr)
    summary = clipdown(*command, "--json").json()
    assert (summary["resumed"], summary["pages"], summary["chunks"]) == (True, 40, 80)


def test_a_terminal_gets_a_progress_bar(server, tmp_path):
    import pty
    import termios

    ours, its = pty.openpty()
    termios.tcsetwinsize(its, (24, 80))
    subprocess.run(
        [*COMMAND, "crawl", serve_tree(server, 4), "-o", tmp_path], stderr=its, check=True
    )
    with os.fdopen(ours, "rb", 0) as terminal, os.fdopen(its):
        assert re.search(r"pages saved \|.*\| \d/4 URLs", terminal.read(65536).decode())
