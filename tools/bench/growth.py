"""Time and peak memory of `clipdown FILE` as a page grows, and how fast each limit refuses.

The pages are made of the real sections of a Sphinx site, like a one-page specification.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from itertools import cycle
from pathlib import Path

from tests.support.command import COMMAND
from tests.support.server import Reply, Server

PYTHON_DOCS = Path("/usr/share/doc/python3/html")
SIZES = (150_000, 1_500_000, 15_000_000)
MEMORY_CAP = 1_000_000_000
TIME_CAP = 10
_SECTIONS = re.compile(r"<section .*</section>", re.DOTALL)


def specification(size: int, site: Path = PYTHON_DOCS) -> str:
    """One page of about `size` bytes."""
    chapters, total = [], 0
    for file in cycle(sorted(site.glob("library/*.html"))):
        chapter = _SECTIONS.search(file.read_text(encoding="utf-8"))
        if chapter and len(chapter[0]) < size / 3:
            chapters.append(chapter[0])
            total += len(chapter[0])
        if total >= size:
            break
    return f"<!doctype html><title>Specification</title><main>{''.join(chapters)}</main>"


def run(argument: str | Path, *, capped: bool = False) -> tuple[float, float, float, str]:
    """Wall seconds, CPU seconds, peak MB and stderr of one command."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (TIME_CAP, TIME_CAP))

    # A small parent, since a child's peak starts at its parent's.
    script = (
        "import os, subprocess, sys;"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "used = os.wait4(child.pid, 0)[2]; print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", script, *COMMAND, argument],
        capture_output=True,
        text=True,
        preexec_fn=cap if capped else None,
    )
    cpu, peak = map(float, done.stdout.split())
    return time.perf_counter() - start, cpu, peak / 1024, done.stderr


def growth(folder: Path, site: Path) -> None:
    file = folder / "page.html"
    file.write_text("<p>Next to nothing.</p>")
    _, idle_cpu, idle_peak, _ = min(run(file) for _ in range(3))
    print(f"Start-up, left out of the figures per MB: {idle_cpu:.2f} s, {idle_peak:.0f} MB\n")
    print("| Page | CPU s | s per MB | Peak MB | MB per MB |\n|---|---|---|---|---|")
    for size in SIZES:
        megabytes = file.write_bytes(specification(size, site).encode()) / 1e6
        _, cpu, peak, errors = min(run(file) for _ in range(3))
        assert not errors, errors
        print(
            f"| {megabytes:.2f} MB | {cpu:.2f} | {(cpu - idle_cpu) / megabytes:.2f} "
            f"| {peak:.0f} | {(peak - idle_peak) / megabytes:.0f} |"
        )


def limits(folder: Path) -> None:
    huge = folder / "huge.html"
    with huge.open("wb") as file:
        file.truncate(5_000_000_000)
    stream = zlib.compressobj(wbits=31)
    bomb = b"".join(stream.compress(b" " * 10_000_000) for _ in range(200)) + stream.flush()
    with Server() as server:
        inputs = {
            "A 5 GB file": huge,
            "A declared 5 GB": server.add("/a", Reply(headers={"Content-Length": 5_000_000_000})),
            "2 GB inside gzip": server.add("/b", Reply(bomb, headers={"Content-Encoding": "gzip"})),
            "A redirect loop": server.add("/c", Reply("", 302, {"Location": "/c"})),
        }
        print(f"\nUnder caps of {MEMORY_CAP / 1e9:g} GB and {TIME_CAP} s:\n")
        print("| Input | Answer | Wall s | Peak MB |\n|---|---|---|---|")
        for name, argument in inputs.items():
            wall, _, peak, errors = run(argument, capped=True)
            print(f"| {name} | `{errors.split(': ')[1]}` | {wall:.2f} | {peak:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--site", type=Path, default=PYTHON_DOCS, help="Python's HTML documentation"
    )
    site = parser.parse_args().site
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLIPDOWN_HOME"] = folder
        growth(Path(folder), site)
        limits(Path(folder))


if __name__ == "__main__":
    main()
