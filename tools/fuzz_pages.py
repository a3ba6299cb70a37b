"""Converts every page of a corpus, then mutated copies, and reports whatever goes wrong.

A page may be refused with one of our errors. It may not crash, take far longer than its size
explains, or put a script, a `javascript:` link or a control character in the Markdown.
"""

import argparse
import random
import re
import sys
import time
import traceback
from collections import defaultdict
from pathlib import Path
from typing import Any

import clipdown
from clipdown.formats.markdown import render
from clipdown.parse import parse_html
from tools.corpus import corpus_pages

MAX_SECONDS_PER_MB = 5.0
_TAG = re.compile(rb"<[a-zA-Z/][^<>]*>")
_VALUE = re.compile(rb'(?<==")[^"<>]*(?=")')
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\U000e0000-\U000e001f]")
_ACTIVE = (
    "//script | //iframe | //@*[starts-with(name(), 'on')]"
    " | //@href[starts-with(translate(., 'JAVSCRIPT', 'javscript'), 'javascript:')]"
)
_MARKUP = """<table>|</table>|<tr>|<td colspan=999 rowspan=0>|<th>|<caption>|<tbody>|<li value=²>
|<ol reversed start=-3>|<ul>|</li>|<pre>|</pre>|<code>|<h2>|</h2>|<a href='javascript:x()'>|</a>|<b>
|<i>|<br>|<hr>|<sup><a href=#n>1</a></sup>|<li id=n>|<math><mfrac>|<svg>|<blockquote>|<details>|<dl>
|<dd>|<template shadowrootmode=open>|<slot>|</template>|<noscript>|<div role=tablist>|<select>
|<div role=tabpanel hidden>|<div role=table>|<div role=row>|<span class=katex>|<img srcset=',,'>
|<base href='http://['>|<o:p a:b=c>|<frameset>|&lt;script&gt;|&#27;[2J|```|$$|\\|]|\x00|</html>
|<script type=application/ld+json>{"@graph":[1,{"@type":{},"author":[[]]}]}</script>|<figure>"""
MARKUP = _MARKUP.split("|")
VALUES = ["", "-1", "9" * 5000, "²", "nan", "http://[", "//:x", "javascript:x()", "#", "%", "\x1b"]
OPTIONS: list[dict[str, Any]] = [
    {},
    {"scope": "page"},
    {"explain": True, "front_matter": True},
    {"links": False, "images": False},
    {"max_tokens": 120},
    {"outline": True},
    {"query": "the first"},
    {"select": "li, td, pre", "exclude": "span"},
]


def mutate(html: bytes, rng: random.Random) -> bytes:
    tags, values = list(_TAG.finditer(html)), list(_VALUE.finditer(html))
    edits = []
    for tag in rng.sample(tags, min(len(tags), rng.choice((3, 30, 300)))):
        other = rng.choice(tags)[0]
        choices = b"", other, tag[0] + other, tag[0] + rng.choice(MARKUP).encode(), rng.randbytes(3)
        edits.append((*tag.span(), rng.choice(choices)))
    for value in rng.sample(values, len(values) // 20):
        edits.append((*value.span(), rng.choice(VALUES).encode()))
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        if start >= done:
            pieces += html[done:start], replacement
            done = end
    return b"".join(pieces) + html[done:]


def outcome(html: bytes, url: str | None, options: dict[str, Any]) -> str:
    """`ok`, an error's code, or a finding, which starts with `FAULT`."""
    start = time.process_time()
    try:
        document = clipdown.convert(html, url, **options)
    except clipdown.ClipdownError as error:
        return error.code
    except Exception as error:  # noqa: BLE001 (a crash is what we are looking for)
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"FAULT {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    if time.process_time() - start > 1 + MAX_SECONDS_PER_MB * len(html) / 1e6:
        return "FAULT slow"
    if _CONTROL.search(document.markdown + (document.title or "")):
        return "FAULT control character"
    return (
        "FAULT active content" if parse_html(render(document.markdown))[0].xpath(_ACTIVE) else "ok"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--mutations", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that found a fault")
    parser.add_argument("--mutations-only", action="store_true")
    arguments = parser.parse_args()
    pages = corpus_pages(arguments.corpus)
    rng = random.Random(arguments.seed)
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for page in [] if arguments.mutations_only else pages:
        found["as served", outcome(page.read(), page.url, {})].append(page.id)
    for number in range(arguments.mutations):
        page, choice = rng.choice(pages), rng.randrange(len(OPTIONS))
        html, name = mutate(page.read(), rng), f"{arguments.seed}-{number}-options{choice}"
        result = outcome(html, page.url, OPTIONS[choice])
        found["mutated", result].append(name)
        if arguments.keep and result.startswith("FAULT"):
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (arguments.keep / f"{name}.html").write_bytes(html)
    for (kind, result), names in sorted(found.items()):
        print(f"{kind}: {result}: {len(names)}", *([] if result == "ok" else names[:20]))
    sys.exit(any(result.startswith("FAULT") for _, result in found))


if __name__ == "__main__":
    main()
