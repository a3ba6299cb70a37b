"""CPU time from HTML to Markdown beside the peers, interleaved page by page, and ours by stage."""

import argparse
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from statistics import mean, median
from typing import Any
from unittest import mock

import trafilatura

import clipdown
from clipdown.text import decode_text
from tools.corpus import corpus_pages

Pages = list[tuple[str, str | None]]

STAGES = {
    "parse": ["pipeline.parse_html"],
    "bot check": ["pipeline.check_page"],
    "metadata": ["pipeline.read_metadata"],
    "normalise, before selection": ["normalize.prepare"],
    "select": ["extract.keep_main"],
    "normalise, after selection": ["normalize.finish", "normalize.place_title"],
    "write (markdownify)": ["pipeline.write_markdown"],
    "anchors": ["pipeline.heading_ids", "pipeline.anchors_of"],
    "counts": ["pipeline.measured"],
}


def ours(html: str, url: str | None) -> None:
    with suppress(clipdown.ClipdownError):
        clipdown.convert(html, url)


def with_trafilatura(html: str, url: str | None) -> None:
    trafilatura.extract(html, url=url, output_format="markdown")


def with_trafilatura_in_full(html: str, url: str | None) -> None:
    """With what our Document also has."""
    extras = dict.fromkeys(("include_links", "include_images", "with_metadata"), True)
    trafilatura.extract(html, url=url, output_format="markdown", **extras)


def with_rs_trafilatura(html: str, url: str | None) -> None:
    import_module("rs_trafilatura").extract(html, url=url)


def compare(name: str, pages: Pages) -> None:
    tools = {
        "clipdown": ours,
        f"trafilatura {version('trafilatura')}": with_trafilatura,
        "the same, with links, pictures and metadata": with_trafilatura_in_full,
    }
    if find_spec("rs_trafilatura"):  # it has a wheel for Python 3.12 alone, so it is not locked
        tools[f"rs-trafilatura {version('rs-trafilatura')}"] = with_rs_trafilatura
    for convert in tools.values():
        convert(*pages[0])  # imports and models load once in a process
    times: dict[str, list[float]] = {tool: [] for tool in tools}
    order = list(tools)
    for page in pages:
        order.append(order.pop(0))  # no tool always meets a cold cache
        for tool in order:
            start = time.process_time()
            tools[tool](*page)
            times[tool].append(1000 * (time.process_time() - start))
    print(
        f"\n{name}: {len(pages)} pages, {mean(len(html) for html, _ in pages) / 1000:.0f} KB each"
    )
    print("| Tool | Mean ms | Median ms | clipdown's share, mean | median |\n|---|---|---|---|---|")
    for tool, taken in times.items():
        shares = [average(times["clipdown"]) / average(taken) for average in (mean, median)]
        print(
            f"| {tool} | {mean(taken):.1f} | {median(taken):.1f} "
            f"| {shares[0]:.2f} | {shares[1]:.2f} |"
        )


@contextmanager
def timed_stages() -> Iterator[Counter[str]]:
    spent: Counter[Any] = Counter()

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            start = time.process_time()
            try:
                return function(*arguments, **options)
            finally:
                spent[stage] += time.process_time() - start

        return call

    with ExitStack() as patches:
        for stage, names in STAGES.items():
            for name in (f"clipdown.{name}" for name in names):
                patches.enter_context(mock.patch(name, timed(stage, resolve_name(name))))
        yield spent


def profile(pages: Pages) -> None:
    ours(*pages[0])
    with timed_stages() as spent:
        start = time.process_time()
        for page in pages:
            ours(*page)
        total = time.process_time() - start
    rows = {stage: spent[stage] for stage in STAGES} | {"the rest": total - spent.total()}
    print("\n| Stage | Mean ms | Share |\n|---|---|---|")
    for stage, seconds in rows.items():
        print(f"| {stage} | {1000 * seconds / len(pages):.2f} | {seconds / total:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    parser.add_argument("--skip", type=int, default=0, help="pages to pass over first")
    parser.add_argument("--folder", type=Path, help="also time the .html files under this folder")
    parser.add_argument("--stages-only", action="store_true")
    arguments = parser.parse_args()
    logging.disable()
    chosen = slice(arguments.skip, None, arguments.every)
    pages = [
        (decode_text(page.read())[0], page.url) for page in corpus_pages(arguments.corpus)[chosen]
    ]
    if not arguments.stages_only:
        compare("Corpus", pages)
    profile(pages)
    if arguments.folder:
        files = sorted(arguments.folder.glob("**/*.html"))[chosen]
        compare(
            str(arguments.folder), [(decode_text(file.read_bytes())[0], None) for file in files]
        )


if __name__ == "__main__":
    main()
