"""Rendering: clipdown beside the usual recipe and a warm Playwright, on the tests' applications.

uv run --group bench python -m tools.bench.rendering [--rounds N] [--pages N] [--corpus DIR]
"""

import argparse
import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from playwright.async_api import Browser, Page, Playwright, async_playwright
from playwright.async_api import TimeoutError as PlaywrightTimeout

import clipdown
from clipdown.models import Capture
from clipdown.options import Options
from clipdown.pipeline import NeedsBrowser, examine
from clipdown.sources.browser import find_browser
from tests.support.apps import CONTENT, ROWS, serve_app
from tests.support.late_pages import LATE, serve_late
from tests.support.server import Server
from tools.corpus import CorpusPage, corpus_pages

IDLE_TIMEOUT_MS = 10_000
RECIPE_SLEEP = 3.0
BREATHER = 0.4  # before each read, so that nobody is timed during another's tidying up
COLD_STARTS = 5
CONTENDERS = ("clipdown", "usual recipe", "warm Playwright")


@dataclass(frozen=True)
class Case:
    serve: Callable[[Server], str]
    content: tuple[str, ...]


def cases() -> dict[str, Case]:
    found = {name: Case(partial(serve_app, name=name), tuple(CONTENT[name])) for name in CONTENT}
    rows = tuple(f"Reading {row} was" for row in range(ROWS))
    found["react-window"] = Case(partial(serve_app, name="react-window"), rows)
    for name, late in LATE.items():
        found[name] = Case(partial(serve_late, name=name, introduced=False), late.content)
    return found


async def network_idle(page: Page, url: str, sleep: float = 0) -> str:
    with suppress(PlaywrightTimeout):
        await page.goto(url, wait_until="networkidle", timeout=IDLE_TIMEOUT_MS)
    await asyncio.sleep(sleep)
    # The others are not charged for a conversion, and whatever is in their HTML counts as found.
    return await page.content()


async def launch(playwright: Playwright) -> Browser:
    return await playwright.chromium.launch(executable_path=find_browser())


async def usual_recipe(playwright: Playwright, url: str) -> str:
    async with await launch(playwright) as browser:
        return await network_idle(await browser.new_page(), url, RECIPE_SLEEP)


async def ours(reader: clipdown.Reader, url: str) -> str:
    return (await reader.read(url, scope="page")).markdown


async def timed(case: Case, read: Callable[[str], Awaitable[str]]) -> tuple[float, bool]:
    """Seconds from the URL to the text, and whether that was complete."""
    with Server() as server:
        url = case.serve(server)
        await asyncio.sleep(BREATHER)
        started = time.perf_counter()
        try:
            found = await read(url)
        except clipdown.ClipdownError:
            found = ""
        return time.perf_counter() - started, all(text in found for text in case.content)


def new_reader() -> clipdown.Reader:
    return clipdown.Reader(allow_private=["127.0.0.1"], cache="off")


async def compare(rounds: int, pages: int | None) -> None:
    results: dict[str, dict[str, list[tuple[float, bool]]]] = defaultdict(lambda: defaultdict(list))
    every = cases()
    async with async_playwright() as playwright, new_reader() as reader:
        warm = await launch(playwright)
        await timed(every["react"], partial(ours, reader))
        for name, case in [*every.items()][:pages] * rounds:
            # Like ours, Playwright's fresh page is made before the clock starts.
            async with await warm.new_page() as page:
                reads = (
                    partial(ours, reader),
                    partial(usual_recipe, playwright),
                    partial(network_idle, page),
                )
                for contender, read in zip(CONTENDERS, reads, strict=True):
                    results[contender][name].append(await timed(case, read))
        await warm.close()
    report(results)
    cold = []
    for _ in range(COLD_STARTS):
        async with new_reader() as reader:
            cold.append((await timed(every["react"], partial(ours, reader)))[0])
    print(f"\nThe React application with a cold browser: {median(cold):.2f} s")


def report(results: dict[str, dict[str, list[tuple[float, bool]]]]) -> None:
    seconds = {
        contender: {name: median(run[0] for run in runs) for name, runs in by_case.items()}
        for contender, by_case in results.items()
    }
    complete = {
        contender: {name for name, runs in by_case.items() if all(run[1] for run in runs)}
        for contender, by_case in results.items()
    }
    print(f"| Page | {' | '.join(CONTENDERS)} |\n|---|---|---|---|")
    names = list(seconds["clipdown"])
    for name in names:
        cells = (
            f"{seconds[who][name]:.2f} s{'' if name in complete[who] else ', incomplete'}"
            for who in CONTENDERS
        )
        print(f"| {name} | {' | '.join(cells)} |")
    medians = [median(seconds[who].values()) for who in CONTENDERS]
    print("| Complete |", *(f"{len(complete[who])} of {len(names)} |" for who in CONTENDERS))
    print("| Median |", *(f"{value:.2f} s |" for value in medians))
    print("| Times clipdown's |", *(f"{value / medians[0]:.1f} |" for value in medians))


def holds_content(page: CorpusPage) -> bool:
    """Whether its labels, which were made from the page as served, name any content."""
    return bool(page.labels.get("with") or page.labels.get("text"))


def needless_starts(folder: Path) -> None:
    pages = [page for page in corpus_pages(folder) if holds_content(page)]
    started = []
    for page in pages:
        with suppress(clipdown.ClipdownError):  # a refusal starts no browser
            capture = Capture(page.read(), page.url, "static", 200)
            if isinstance(examine(capture, Options(), links=False, may_move=True), NeedsBrowser):
                started.append(page.id)
    print(
        f"\n`auto` starts a browser for {len(started)} of {len(pages)} pages that hold their "
        f"content ({len(started) / len(pages):.1%}): {' '.join(started)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--pages", type=int, help="time only the first N")
    parser.add_argument("--corpus", type=Path)
    arguments = parser.parse_args()
    if arguments.rounds:
        asyncio.run(compare(arguments.rounds, arguments.pages))
    if arguments.corpus:
        needless_starts(arguments.corpus)


if __name__ == "__main__":
    main()
