"""Wall time of each feature through each interface that offers it, on a small and a large input.

Everything is served on loopback. Python, the websocket, MCP and the button are warm; each run of
the command line is a new process, with a new browser where it needs one.
"""

import argparse
import asyncio
import io
import itertools
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from mcp import Client, StdioServerParameters
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

import clipdown
from tests.support.agents import agent, move_port, run_clipdown, serving
from tests.support.command import COMMAND
from tests.support.extension import Chromium
from tests.support.pages import PROSE
from tests.support.server import Reply, Server
from tools.bench.button import IDLE, click
from tools.bench.growth import specification

Read = Callable[..., Awaitable[Any]]
Job = Callable[[], Awaitable[Any]]

INTERFACES = ("Python", "CLI", "Websocket", "MCP", "Button")
WHOLE = 10**8  # tokens; lifts MCP's default budget, so that every interface returns the same
# Bytes of HTML, pages of PDF, pages of a site.
SIZES = {"small": (50_000, 2, 5), "large": (1_500_000, 100, 100)}


def pdf_of(pages: int) -> bytes:
    file, style = io.BytesIO(), getSampleStyleSheet()["BodyText"]
    SimpleDocTemplate(file).build(
        [Paragraph(f"{n}. {PROSE * 3}", style) for n in range(pages * 10)]
    )
    return file.getvalue()


def site_of(server: Server, name: str, pages: int) -> str:
    html = specification(50_000)
    for number in range(pages):
        server.add(f"/{name}/{number}", html.replace("<main>", f"<main><p>Page {number}.</p>"))
    return server.add(f"/{name}/", "".join(f"<p><a href={n}>Page {n}</a>" for n in range(pages)))


async def command(*arguments: object) -> None:
    status, _, errors = await run_clipdown(*arguments)
    assert status == 0, errors


async def read_by_command(url: str, **options: Any) -> None:
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    await command(url, *flags)


@asynccontextmanager
async def readers(reader: clipdown.Reader, port: int) -> AsyncIterator[dict[str, Read]]:
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(serving())
        socket = await stack.enter_async_context(agent(port))
        started = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ)
        )
        mcp = await stack.enter_async_context(Client(started))

        async def read_by_mcp(url: str, **options: Any) -> None:
            result = await mcp.call_tool("read", {"url": url, "max_tokens": WHOLE} | options)
            assert not result.is_error, result.content

        yield {
            "Python": reader.read,
            "CLI": read_by_command,
            "Websocket": lambda url, **options: socket.call("read", url=url, **options),
            "MCP": read_by_mcp,
        }


async def race(name: str, jobs: dict[str, Job], rounds: int) -> None:
    """Print a row: the median of each job, run in turns after one run to warm up."""
    times: dict[str, list[float]] = {interface: [] for interface in jobs}
    for _, (interface, job) in itertools.product(range(rounds + 1), jobs.items()):
        start = time.perf_counter()
        await job()
        times[interface].append(1000 * (time.perf_counter() - start))
    print_row(name, {interface: median(taken[1:]) for interface, taken in times.items()})


def print_row(name: str, milliseconds: dict[str, float]) -> None:
    cells = (f"{milliseconds[each]:,.0f}" if each in milliseconds else "" for each in INTERFACES)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def copy_time(url: str, folder: Path, rounds: int) -> float:
    with Chromium(folder) as browser:
        browser.wait_for_host()
        tab = browser.open(url)
        browser.click(tab)
        times = []
        for _ in range(rounds):
            tab.run(IDLE)
            times.append(click(browser, tab))
        assert all(times), "a click copied nothing"
        return median(times)


async def features(server: Server, home: Path, rounds: int) -> None:
    port = move_port(home, allow_private=[server.host])
    folders = (home / f"output-{number}" for number in itertools.count())
    print(f"| Milliseconds | {' | '.join(INTERFACES)} |\n|---|{'---|' * len(INTERFACES)}")
    async with clipdown.Reader() as reader, readers(reader, port) as reads:
        for size, (length, pdf_pages, site_pages) in SIZES.items():
            page = server.add(f"/{size}.html", specification(length))
            pdf = server.add(f"/{size}.pdf", Reply(pdf_of(pdf_pages), type="application/pdf"))
            site = site_of(server, size, site_pages)
            cursor = (await reader.read(page, max_tokens=1000)).next_cursor
            for feature, (url, options) in {
                "Read": (page, {"fresh": True}),
                "Outline of the kept copy": (page, {"outline": True}),
                "Query of the kept copy": (page, {"query": "return value", "max_tokens": 1000}),
                "Next part": (page, {"cursor": cursor, "max_tokens": 1000}),
                "Render": (page, {"fresh": True, "mode": "browser"}),
                "PDF": (pdf, {"fresh": True}),
            }.items():
                jobs: dict[str, Job] = {
                    name: partial(read, url, **options) for name, read in reads.items()
                }
                await race(f"{feature}, {size}", jobs, rounds)
            for feature, url in ("capture", page), ("crawl", site):
                await race(
                    f"{feature.title()}, {size}", saving(feature, reader, url, folders), rounds
                )
            copy = await asyncio.to_thread(copy_time, page, next(folders), rounds)
            print_row(f"Copy, {size}", {"Button": copy})


def saving(feature: str, reader: clipdown.Reader, url: str, folders: Any) -> dict[str, Job]:
    return {
        "Python": lambda: getattr(clipdown, feature)(reader, url, next(folders)),
        "CLI": lambda: command(feature, url, "-o", next(folders)),
    }


async def process_time(*words: str | Path, stdin: Path | None = None) -> float:
    with (stdin or Path(os.devnull)).open("rb") as source:
        start = time.perf_counter()
        child = await asyncio.create_subprocess_exec(
            *words,
            stdin=source,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        assert await child.wait() == 0, words
        return 1000 * (time.perf_counter() - start)


async def whole_processes(home: Path, rounds: int) -> None:
    ours, peer = (Path(sys.executable).with_name(name) for name in ("clipdown", "trafilatura"))
    print("\n| Whole process, milliseconds | clipdown | trafilatura on the file | Ratio |")
    print("|---|---|---|---|")
    for size, (length, *_) in SIZES.items():
        file = home / f"{size}.html"
        file.write_text(specification(length), encoding="utf-8")
        runs = {f"`clipdown FILE`, {size}": file} | (
            {"`clipdown --help`": "--help"} if size == "small" else {}
        )
        for name, argument in runs.items():
            pairs = [
                (
                    await process_time(ours, argument),
                    await process_time(peer, "--markdown", stdin=file),
                )
                for _ in range(rounds * 3)
            ]
            first, second = map(median, zip(*pairs, strict=True))
            print(f"| {name} | {first:.0f} | {second:.0f} | {first / second:.2f} |", flush=True)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, Server() as server:
        os.environ.update(
            CLIPDOWN_HOME=home, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"
        )
        await features(server, Path(home), rounds)
        await whole_processes(Path(home), rounds)


if __name__ == "__main__":
    asyncio.run(main())
