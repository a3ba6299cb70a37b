"""The socket under load, and what it adds to a read. Everything stays on loopback.

uv run --group bench python -m tools.bench.agents --corpus DIR
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

import clipdown
from clipdown.models import Capture, Page
from clipdown.options import Options
from clipdown.pipeline import examine
from tests.support.agents import Agent, RpcError, agent, isolate, serving
from tests.support.server import Reply, Server
from tools.corpus import corpus_pages

PAGES = 100
MEMORY_SAMPLES = 5
REPLY_SECONDS = 120  # a reply that takes longer counts as lost

# How many in twenty reads are of each kind.
MIX = {"whole": 7, "part": 3, "outline": 2, "query": 2, "convert": 3, "missing": 2, "refused": 1}
OPTIONS: dict[str, dict[str, Any]] = {
    "part": {"max_tokens": 500},
    "outline": {"outline": True},
    "query": {"query": "the first time", "max_tokens": 1000},
}
ERRORS = {"missing": "http_error", "refused": "blocked"}


def readable_pages(corpus: Path) -> list[str]:
    """A fixed sample, as text, so that `read` and `convert` are given the same page."""
    everything = corpus_pages(corpus)
    random.Random(0).shuffle(everything)
    pages: list[str] = []
    for page in everything:
        with suppress(clipdown.ClipdownError):
            html = page.read().decode(errors="replace")
            capture = Capture(html, "http://127.0.0.1/", "static", 200)
            # A page that redirects by itself would lead away from loopback.
            if isinstance(
                examine(capture, Options(mode="static"), links=False, may_move=True), Page
            ):
                pages.append(html)
        if len(pages) == PAGES:
            break
    return pages


def megabytes(pid: int) -> tuple[float, float]:
    """Resident memory of the server, and of its workers together."""
    server = psutil.Process(pid)
    workers = sum(child.memory_info().rss for child in server.children(recursive=True))
    return server.memory_info().rss / 1e6, workers / 1e6


class Load:
    """Every request has a URL of its own, and its page's own title, so a crossed reply shows."""

    def __init__(self, site: Server, pages: list[str], reads: int, pid: int) -> None:
        self._site, self._pages, self._reads, self._pid = site, pages, reads, pid
        self._titles = [clipdown.convert(html, site.url()).title for html in pages]
        self._numbers = iter(range(reads))
        self.outcomes: Counter[str] = Counter()
        self.memory: list[tuple[int, float, float]] = []

    async def client(self, port: int) -> None:
        async with agent(port) as client:
            for number in self._numbers:
                outcome = await self._read(client, number)
                self.outcomes[outcome] += 1
                if (done := self.outcomes.total()) % (self._reads // MEMORY_SAMPLES) == 0:
                    self.memory.append((done, *megabytes(self._pid)))
        if client.strays:
            self.outcomes["repeated"] += len(client.strays)

    async def _read(self, client: Agent, number: int) -> str:
        chance = random.Random(number)
        (kind,) = chance.choices(list(MIX), list(MIX.values()))
        page = chance.randrange(len(self._pages))
        url = self._site.url(f"/{kind if kind in ERRORS else page}?{number}")
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                if kind == "convert":
                    document = await client.call("convert", html=self._pages[page], url=url)
                else:
                    options = OPTIONS.get(kind, {})
                    document = await client.call("read", url=url, mode="static", **options)
        except TimeoutError:
            return "lost"
        except RpcError as error:
            if (kind, error.code) == ("query", "empty"):  # the page has none of the words
                return "right"
            if error.code != ERRORS.get(kind):
                return f"unexpected {error.code}"
            return "right" if error.data["url"] == url else "crossed"
        is_own = (document["url"], document["title"]) == (url, self._titles[page])
        return "right" if is_own else "crossed"


async def measure_load(site: Server, pages: list[str], clients: int, reads: int) -> bool:
    async with serving("--port", 0, "--allow-private", site.host) as server:
        port = await server.port()
        load = Load(site, pages, reads, server.pid)
        start = time.perf_counter()
        await asyncio.gather(*(load.client(port) for _ in range(clients)))
        seconds = time.perf_counter() - start
    print(f"{clients} clients, {reads} reads in {seconds:.0f} s: {dict(load.outcomes)}\n")
    print("| After reads | Server, MB | Workers, MB |\n|---|---|---|")
    for done, own, workers in load.memory:
        print(f"| {done} | {own:.0f} | {workers:.0f} |")
    return load.outcomes == {"right": reads}


async def measure_overhead(site: Server, pages: list[str], rounds: int) -> None:
    """Each page is read both ways in turn, and its median time stands for it."""
    async with (
        serving("--port", 0, "--allow-private", site.host) as server,
        agent(await server.port()) as client,
        clipdown.Reader(allow_private=[site.host]) as reader,
    ):
        ways = {
            "in process": lambda url: reader.read(url, mode="static", fresh=True),
            "socket": lambda url: client.call("read", url=url, mode="static", fresh=True),
        }
        times: dict[str, list[list[float]]] = {way: [[] for _ in pages] for way in ways}
        for turn in range(rounds):
            for page in range(len(pages)):
                for way in sorted(ways, reverse=(turn + page) % 2 == 0):
                    start = time.perf_counter()
                    await ways[way](site.url(f"/{page}"))
                    times[way][page].append(time.perf_counter() - start)
    direct, socket = ([statistics.median(each) * 1000 for each in times[way]] for way in ways)
    print(f"\n| {len(pages)} pages | In process, ms | Socket, ms | Added |\n|---|---|---|---|")
    for name, average in (("Mean", statistics.mean), ("Median", statistics.median)):
        near, far = average(direct), average(socket)
        print(f"| {name} | {near:.2f} | {far:.2f} | {far / near - 1:.0%} |")


async def measure(arguments: argparse.Namespace) -> bool:
    pages = readable_pages(arguments.corpus)
    with Server() as site:
        site.routes |= {f"/{number}": html.encode() for number, html in enumerate(pages)}
        site.add("/refused", Reply("Forbidden", 403))
        is_right = not arguments.reads or await measure_load(
            site, pages, arguments.clients, arguments.reads
        )
        if arguments.rounds:
            await measure_overhead(site, pages, arguments.rounds)
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--reads", type=int, default=5000, help="0 skips the load")
    parser.add_argument("--rounds", type=int, default=7, help="0 skips the comparison")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        isolate(home)
        return 0 if asyncio.run(measure(arguments)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
