"""Small sites to crawl, and what a crawl leaves in its folder."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

from clipdown.formats.links import rewrite_links
from tests.support.pages import PROSE, page
from tests.support.server import Reply

PYTHON_DOCS = Path("/usr/share/doc/python3/html")


def article(title, *links, more="", menu=()):
    """`links` stand in the text; those of `menu` are outside the main content."""
    see = ", ".join(f'<a href="{link}">part {number}</a>' for number, link in enumerate(links))
    nav = "".join(f'<a href="{link}">Menu</a>' for link in menu)
    main = f"<main><h1>{title}</h1><p>This is {title}. {PROSE} {see}</p>{more}</main>"
    return page(f"<nav>{nav}</nav>{main}", title)


def serve_tree(server, size, prefix="/"):
    """`size` pages, of which each links to three more and back to the first."""
    for number in range(size):
        children = [
            f"{prefix}part{n % 3}/{n}" for n in range(3 * number + 1, 3 * number + 4) if n < size
        ]
        path = f"{prefix}part{number % 3}/{number}" if number else prefix
        more = f"<h2>Notes {number}</h2><p>{PROSE}</p>"
        server.add(path, article(f"Page {number}", prefix, *children, more=more))
    return server.url(prefix)


def versioned(body, etag, kind="text/html"):
    """A route that honours If-None-Match."""

    def route(handler):
        if handler.headers.get("If-None-Match") == etag:
            return Reply(status=304, headers={"ETag": etag})
        return Reply(body, headers={"ETag": etag}, type=kind)

    return route


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def rows(folder, origin=""):
    """pages.jsonl by URL, less `origin`."""
    found = json_lines(folder / "pages.jsonl")
    assert len({row["url"] for row in found}) == len(found)
    return {row["url"].removeprefix(origin): row for row in found}


def outcomes(folder, origin=""):
    return {url: row.get("code") or row["path"] for url, row in rows(folder, origin).items()}


def contents(folder):
    """Every visible file, without the times of fetching."""
    return {
        path.relative_to(folder).as_posix(): re.sub(
            rb'"fetched_at": "[^"]*"', b"", path.read_bytes()
        )
        for path in folder.rglob("*")
        if path.is_file() and ".clipdown" not in path.parts
    }


def local_links(folder):
    """For each relative link in the Markdown: its file, its target and its fragment."""
    found = []
    for file in folder.rglob("*.md"):

        def note(url, _, file=file):
            path, _, fragment = url.partition("#")
            if ":" not in path:
                found.append(
                    (file, file.parent / unquote(path) if path else file, unquote(fragment))
                )
            return url

        rewrite_links(file.read_text("utf-8"), note)
    return found
