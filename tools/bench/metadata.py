"""Title, author and date against a corpus's labels, beside trafilatura's.

    uv run --group bench python -m tools.bench.metadata --corpus DIR

A title is right if it has the label's words in order, an author if the names have the same words,
a date if it is the same day. "Unlabelled" is how often a value is given where the label has none.
"""

import argparse
import re
import time
import zlib
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import trafilatura

from clipdown.metadata import read_metadata
from clipdown.parse import parse_html
from tools.corpus import CorpusPage, corpus_pages

FIELDS = ("title", "author", "date")
TOOLS = ("clipdown", "trafilatura")
TIMED_EVERY = 10  # pages; a whole extraction is slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    counts: Counter[tuple[str, ...]] = Counter()
    seconds: Counter[str] = Counter()
    groups = set()
    for number, page in enumerate(corpus_pages(parser.parse_args().corpus)):
        data = page.read()
        root, _ = parse_html(data)
        started = time.process_time()
        ours = read_metadata(root, page.url)
        if number % TIMED_EVERY == 1:  # not the first, which compiles the patterns
            middle = time.process_time()
            trafilatura.extract(data, output_format="markdown", include_links=True)
            seconds.update(ours=middle - started, peer=time.process_time() - middle)
        peer = trafilatura.extract_metadata(data, default_url=page.url)
        values = (ours.title, ours.author, ours.published), (peer.title, peer.author, peer.date)
        for group in (page.corpus, "all", "all, held-out sites" if _is_held_out(page) else ""):
            groups.add(group)
            _score(counts, group, page.labels, dict(zip(TOOLS, values, strict=True)))
    _print(counts, sorted(groups - {""}))
    print(f"\nCPU: {seconds['ours'] / seconds['peer']:.1%} of trafilatura's extraction")


def _is_held_out(page: CorpusPage) -> bool:
    """The quarter of the sites whose pages were not looked at while the rules were written."""
    site = (urlsplit(page.url or "").hostname or page.id).removeprefix("www.")
    return zlib.crc32(site.encode()) % 4 == 3


def _score(
    counts: Counter[tuple[str, ...]],
    group: str,
    labels: dict[str, Any],
    values: dict[str, tuple[str | None, ...]],
) -> None:
    if not labels["title"]:  # such a page was not labelled for metadata at all
        return
    for index, field in enumerate(FIELDS):
        label = labels[field]
        kind = "labelled" if label else "unlabelled"
        counts[group, field, kind] += 1
        for tool in TOOLS:
            value = values[tool][index]
            counts[group, field, kind, tool] += (
                _is_right(field, value, label) if label else bool(value)
            )


def _is_right(field: str, value: str | None, label: str | list[str]) -> bool:
    if field == "date":
        return value == label
    texts = (value or "", " ".join(label) if isinstance(label, list) else label)
    given, wanted = (re.findall(r"\w+", text.casefold()) for text in texts)
    if field == "title":
        return "".join(given) == "".join(wanted)
    return set(given) - {"and", "und"} == set(wanted) - {"and", "und"}


def _print(counts: Counter[tuple[str, ...]], groups: list[str]) -> None:
    print(
        "| Pages | Field | Labels | clipdown | trafilatura | Unlabelled: clipdown | trafilatura |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    for group in groups:
        for field in FIELDS:
            shares = [
                f"{counts[group, field, kind, tool] / total:.1%}" if total else ""
                for kind in ("labelled", "unlabelled")
                for total in [counts[group, field, kind]]
                for tool in TOOLS
            ]
            print(
                f"| {group} | {field} | {counts[group, field, 'labelled']} | {' | '.join(shares)} |"
            )


if __name__ == "__main__":
    main()
