"""Crawls Debian's python3-doc on loopback: speed beside trafilatura, completeness, and growth.

uv run --group bench python -m tools.bench.crawl [--site DIR] [--copies N] [--rounds N]
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from clipdown.formats.markdown import render
from clipdown.parse import parse_html
from tests.support.command import COMMAND
from tests.support.crawls import PYTHON_DOCS, local_links, rows
from tests.support.server import Reply, Server

SAMPLE_SECONDS = 0.25
TRAFILATURA = Path(sys.executable).with_name("trafilatura")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of all its processes together
    main_megabytes: float  # of the first, which holds whatever grows with the site


def measure(command: list[str | Path]) -> Cost:
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    peak = main_peak = 0
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        main = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in [main, *main.children(recursive=True)]]
                peak, main_peak = max(peak, sum(sizes)), max(main_peak, sizes[0])
            with suppress(subprocess.TimeoutExpired):
                _, said = process.communicate(timeout=SAMPLE_SECONDS)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(said.decode())
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return Cost(seconds, cpu, peak / 1e6, main_peak / 1e6)


def serve_copies(server: Server, site: Path, pages: list[str]) -> None:
    """Each copy is marked, or it would be a duplicate. Its sitemap names the unlinked pages."""

    def answer(path: str) -> Reply:
        _, copy, name = [*path.split("/", 2), ""][:3]
        if name == "sitemap.xml":
            urls = (f"<url><loc>{server.url(f'/{copy}/{page}')}</loc></url>" for page in pages)
            return Reply(f"<urlset>{''.join(urls)}</urlset>", type="application/xml")
        if name not in known or not copy.isdigit():
            return Reply("Not found", 404)
        marked = f" ({copy})</h1>".encode() if copy != "0" else b"</h1>"
        return Reply((site / name).read_bytes().replace(b"</h1>", marked))

    known = set(pages)
    server.find = answer  # type: ignore[method-assign,assignment]


def crawl(server: Server, folder: Path, copies: int) -> Cost:
    shutil.rmtree(folder, ignore_errors=True)
    names = ("index.html", "sitemap.xml")
    starts = [server.url(f"/{copy}/{name}") for copy in range(copies) for name in names]
    return measure([*COMMAND, "crawl", *starts, "-o", folder])


def run_trafilatura(inputs: list[str | Path], folder: Path) -> Cost:
    shutil.rmtree(folder, ignore_errors=True)
    flags = ["--markdown", "--links", "--images", "--parallel", str(psutil.cpu_count())]
    return measure([TRAFILATURA, *inputs, "-o", folder, *flags])


def url_inputs(urls: list[str], scratch: Path) -> list[str | Path]:
    """Like our crawl, it gets no delay, and leave to reach the loopback server."""
    (scratch / "urls.txt").write_text("\n".join(urls))
    (scratch / "settings.cfg").write_text("[DEFAULT]\nSLEEP_TIME = 0\nSSRF_PROTECTION = off\n")
    return ["--input-file", scratch / "urls.txt", "--config-file", scratch / "settings.cfg"]


def parts(html: bytes | str, within: str) -> dict[str, Counter[str]]:
    root, _ = parse_html(html)
    return {
        "code blocks": Counter(
            "".join(pre.itertext()).strip() for pre in root.xpath(f"{within}//pre")
        ),
        "table cells": Counter(
            "".join(filter(str.isalnum, "".join(cell.itertext())))
            for cell in root.xpath(f"{within}//table[.//th]//td")
        ),
    }


def report_completeness(site: Path, pages: list[str], folder: Path, origin: str) -> None:
    found = rows(folder, f"{origin}/0/")
    kept: Counter[str] = Counter()
    total: Counter[str] = Counter(pages=len(pages))
    for page in pages:
        row = found.get(page, {})
        kept["pages"] += "path" in row
        if "path" not in row:
            print(f"Not saved: {page} ({row.get('code')})")
            continue
        written = parts(render((folder / row["path"]).read_text("utf-8")), "")
        for kind, original in parts((site / page).read_bytes(), "//*[@role='main']").items():
            total[kind] += original.total()
            kept[kind] += (original & written[kind]).total()
    for _, target, _ in local_links(folder):
        total["local links that resolve"] += 1
        kept["local links that resolve"] += target.is_file()
    print("\n| In the folder | Intact | Of |\n|---|---|---|")
    for kind, count in total.items():
        print(f"| {kind} | {kept[kind]:,} | {count:,} |")


def report_costs(runs: dict[str, tuple[int, list[Cost]]]) -> None:
    print(
        "\n| Run | Pages | Seconds | Pages a second | CPU ms a page | Peak MB | Main process MB |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, (pages, costs) in runs.items():
        seconds = statistics.median(cost.seconds for cost in costs)
        cpu = statistics.median(cost.cpu_seconds for cost in costs)
        print(
            f"| {name} | {pages:,} | {seconds:.1f} | {pages / seconds:.1f} "
            f"| {1000 * cpu / pages:.0f} "
            f"| {max(cost.megabytes for cost in costs):.0f} "
            f"| {max(cost.main_megabytes for cost in costs):.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=PYTHON_DOCS, help="a Sphinx site's folder")
    parser.add_argument("--copies", type=int, default=10, help="for growth; 1 leaves it out")
    parser.add_argument("--rounds", type=int, default=1, help="of the two tools, in turn")
    arguments = parser.parse_args()
    site = arguments.site.resolve()
    pages = sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html"))
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        files, ours, theirs = (Path(scratch, name) for name in ("files", "ours", "theirs"))
        for page in pages:
            (files / page).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(site / page, files / page)
        serve_copies(server, site, pages)
        urls = [server.url(f"/0/{page}") for page in pages]
        inputs = {"files": ["--input-dir", files], "URLs": url_inputs(urls, Path(scratch))}
        crawls = []
        peers: dict[str, list[Cost]] = {kind: [] for kind in inputs}
        written = {}
        for _ in range(arguments.rounds):
            crawls.append(crawl(server, ours, 1))
            for kind, words in inputs.items():
                peers[kind].append(run_trafilatura(words, theirs))
                written[kind] = sum(path.is_file() for path in theirs.rglob("*"))
        saved = sum(1 for _ in ours.rglob("*.md"))
        runs = {
            "clipdown crawl": (saved, crawls),
            **{f"trafilatura, from {kind}": (len(pages), costs) for kind, costs in peers.items()},
        }
        report_completeness(site, pages, ours, server.origin)
        if arguments.copies > 1:
            cost = crawl(server, ours, arguments.copies)
            runs[f"clipdown crawl, {arguments.copies} copies"] = (
                sum(1 for _ in ours.rglob("*.md")),
                [cost],
            )
    report_costs(runs)
    for kind, costs in peers.items():
        pairs = zip(crawls, costs, strict=True)
        ratio = statistics.median(peer.seconds / own.seconds for own, peer in pairs)
        print(
            f"\nFrom {kind}: {ratio * saved / len(pages):.2f} times trafilatura's pages a second. "
            f"It wrote {written[kind]} files."
        )


if __name__ == "__main__":
    main()
