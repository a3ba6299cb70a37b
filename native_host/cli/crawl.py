"""`clipdown crawl URL... -o DIR`"""

import argparse
import os
import re
import sys
from asyncio import CancelledError
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from clipdown.archive.crawl import Plan, Progress, Summary, crawl
from clipdown.archive.crawl.plan import DEFAULT_CHUNK_TOKENS, DEFAULT_CONCURRENCY, DEFAULT_MAX_PAGES
from clipdown.native_host.cli.arguments import (
    add_access_options,
    add_read_options,
    make_reader,
    read_options,
)
from clipdown.native_host.cli.output import FAILED, REFUSED, emit_json, notice
from clipdown.options import Options

_WHY = {
    "complete": "Finished: no page is left to fetch.",
    "max_pages": "Stopped at the limit of pages. Raise --max-pages to go on.",
    "max_depth": "Stopped at the limit of depth. Raise --max-depth to go on.",
    "host_refusing": "Stopped early: a host kept refusing.",
    "host_unreachable": "Stopped early: a host stopped answering.",
}
_LIST_NAME = re.compile(r"[^/:]+\.(?:csv|tsv|list|lst|urls)", re.I)  # a missing file, not a host
_STATUS = {"host_refusing": REFUSED, "host_unreachable": FAILED}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "starts",
        nargs="+",
        metavar="URL",
        help="a page, a sitemap, a file of URLs, or - for standard input",
    )
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write")
    add("--json", action="store_true", help="print the summary as JSON")
    add = parser.add_argument_group(
        "what to fetch (in a pattern, * stands for anything)"
    ).add_argument
    add(
        "--include",
        metavar="PATTERN",
        action="append",
        default=[],
        help="only URLs that match, anywhere on the site",
    )
    add(
        "--exclude",
        dest="exclude_urls",
        metavar="PATTERN",
        action="append",
        default=[],
        help="no URLs that match",
    )
    add(
        "--max-pages",
        metavar="N",
        type=int,
        default=DEFAULT_MAX_PAGES,
        help="stop at N pages (default %(default)s)",
    )
    add(
        "--max-depth",
        metavar="N",
        type=int,
        help="follow at most N links from a start; 0 for the given URLs alone",
    )
    add(
        "--delay",
        metavar="SECONDS",
        type=float,
        default=0.0,
        help="make one request at a time to a host, this far apart",
    )
    add(
        "--concurrency",
        metavar="N",
        type=int,
        default=DEFAULT_CONCURRENCY,
        help="requests at once to a host (default %(default)s)",
    )
    add(
        "--fresh",
        action="store_true",
        help="fetch every page in full, even if the server says that it is unchanged",
    )
    add = parser.add_argument_group("what to write").add_argument
    add("--save-images", action="store_true", help="save the pictures too, in assets/")
    add(
        "--chunk-tokens",
        metavar="N",
        type=int,
        default=DEFAULT_CHUNK_TOKENS,
        help="the size of a chunk (default %(default)s)",
    )
    add(
        "--exclude-css",
        dest="exclude",
        metavar="CSS",
        help="leave out of each page what this matches",
    )
    add_read_options(parser, views=False, without=("--exclude", "--tab"))
    add_access_options(parser)


async def run(arguments: argparse.Namespace) -> int:
    plan = Plan(
        include=arguments.include,
        exclude=arguments.exclude_urls,
        max_pages=arguments.max_pages,
        max_depth=arguments.max_depth,
        delay=arguments.delay,
        concurrency=arguments.concurrency,
        chunk_tokens=arguments.chunk_tokens,
        save_images=arguments.save_images,
        options=Options.parse(read_options(arguments)),
    )
    urls = [url for typed in arguments.starts for url in _urls_of(typed)]
    async with make_reader(
        arguments, urls, cache="off", retry_busy=False, workers=os.cpu_count() or 1
    ) as reader:
        try:
            with _progress_bar() as show:
                summary = await crawl(reader, urls, arguments.output, plan, show)
        except CancelledError:
            notice("Interrupted. The same command goes on from here.")
            raise
    for line in _report(summary, arguments.output):
        notice(line)
    if arguments.json:
        emit_json(asdict(summary))
    return _STATUS.get(summary.stopped, 0)


def _urls_of(typed: str) -> list[str]:
    from clipdown.archive.crawl.url_file import read_url_file
    from clipdown.native_host.cli.inputs import STDIN, is_url
    from clipdown.storage import storage_errors

    path = Path(typed)
    # `crawl example.com -o example.com` makes a folder with the site's name.
    if os.path.isdir(typed) or (is_url(typed) and not _LIST_NAME.fullmatch(typed)):  # noqa: PTH112
        return [typed]
    with storage_errors("read", path):
        if typed == STDIN:
            return read_url_file(sys.stdin.buffer.read(), "Standard input")
        return read_url_file(path.read_bytes(), typed)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from tqdm import tqdm

    layout = "{desc} |{bar}| {n_fmt}/{total_fmt} URLs, {elapsed}"
    with tqdm(total=1, bar_format=layout, leave=False, dynamic_ncols=True, miniters=0) as bar:

        def show(progress: Progress) -> None:
            bar.total = progress.met
            is_relinking = progress.decided == progress.met
            bar.set_description_str(f"{progress.saved} pages saved", refresh=is_relinking)
            bar.update(progress.decided - bar.n)

        yield show


def _report(summary: Summary, folder: Path) -> Iterator[str]:
    yield from (f"clipdown: warning: {warning}" for warning in summary.warnings)
    changes = {name: getattr(summary, name) for name in ("new", "changed", "unchanged", "removed")}
    run = "Since resuming" if summary.resumed else "This run"
    yield f"{folder} holds {_count(summary.pages, 'page')} and {_count(summary.chunks, 'chunk')}."
    for title, counts in {
        run: changes,
        "Skipped": summary.skipped,
        "Errors": summary.errors,
    }.items():
        if any(counts.values()):
            yield f"{title}: {_listed(counts)}."
    yield _WHY[summary.stopped]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
