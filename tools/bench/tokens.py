"""The token estimate against real tokenizers, on text that it was not fitted on.

    uv run --group bench python -m tools.bench.tokens

It needs `npm ci`, and Python's manual as HTML (Debian's python3-doc, or `--manual DIR`).
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import trafilatura

import clipdown
from clipdown.views.size import estimate_tokens, measured
from tools.tokenizer import declaration, tokenizer

ROOT = Path(__file__).parents[2]
TOLERANCE = 0.2
LANGUAGES = {
    "Chinese, Japanese, Korean": "cmn_hans cmn_hant jpn kor",
    "Latin script": "eng deu_1996 fra spa por_BR ita nld swe pol tur ind vie fin",
    "Other scripts": "rus ukr ell_monotonic arb pes_1 heb hin ben tam tha",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manual", type=Path, default=Path("/usr/share/doc/python3/html"))
    manual = parser.parse_args().manual
    encodings = [tokenizer("o200k_base"), tokenizer("cl100k_base")]
    print("| Text | Samples | Within 20% of o200k | Median error | Range | Median, cl100k |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, texts in _samples(manual):
        new, old = (
            [estimate_tokens(text) / len(encoding.encode_ordinary(text)) - 1 for text in texts]
            for encoding in encodings
        )
        within = sum(abs(error) <= TOLERANCE for error in new)
        errors = f"{median(new):+.0%} | {min(new):+.0%} to {max(new):+.0%} | {median(old):+.0%}"
        print(f"| {name} | {len(texts)} | {within} | {errors} |")
    print(f"\nAll of a Document's counts: {_cpu_share(manual):.1%} of trafilatura's CPU time")


def _samples(manual: Path) -> Iterator[tuple[str, list[str]]]:
    def pages(pattern: str, *, links: bool) -> list[str]:
        return [
            clipdown.convert(path.read_bytes(), _url(manual, path), "page", links=links).markdown
            for path in sorted(manual.glob(pattern))
        ]

    def files(pattern: str) -> list[str]:
        texts = (path.read_text("utf-8") for path in sorted(ROOT.glob(pattern)))
        return [text for text in texts if len(text) > 1000]

    yield "English prose: Python's HOWTOs", pages("howto/*.html", links=False)
    yield "Link-heavy: Python's indexes", pages("*/index.html", links=True)
    yield "Python source", files("core/**/*.py")
    yield "JavaScript source", files("extension/**/*.js")
    prose = json.loads((ROOT / "tests/core/views/prose.json").read_text("utf-8"))
    yield "Everyday paragraphs, six languages", list(prose.values())
    for name, codes in LANGUAGES.items():
        yield f"UDHR: {name}", [declaration(code)[1] for code in codes.split()]


def _url(manual: Path, path: Path) -> str:
    return f"https://docs.python.org/3/{path.relative_to(manual).as_posix()}"


def _cpu_share(manual: Path) -> float:
    ours = peer = 0.0
    for path in sorted(manual.glob("tutorial/*.html")):
        data = path.read_bytes()
        document = clipdown.convert(data, _url(manual, path))
        started = time.process_time()
        measured(document)
        middle = time.process_time()
        trafilatura.extract(data, output_format="markdown", include_links=True)
        ours, peer = ours + middle - started, peer + time.process_time() - middle
    return ours / peer


if __name__ == "__main__":
    main()
