"""Reads a corpus of labelled pages: a folder with `truth.jsonl.gz` and `pages/ID.html.gz`."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class CorpusPage:
    corpus: str
    id: str
    url: str | None
    labels: dict[str, Any]
    path: Path

    def read(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())


def corpus_pages(folder: Path) -> list[CorpusPage]:
    """The pages of the corpus at `folder`, or of every corpus under it."""
    pages = []
    for truth in sorted(folder.glob("**/truth.jsonl.gz")):
        with gzip.open(truth, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                path = truth.parent / "pages" / f"{row['id']}.html.gz"
                pages.append(CorpusPage(truth.parent.name, row["id"], row["url"], row, path))
    if not pages:
        raise SystemExit(f"There is no truth.jsonl.gz under {folder}.")
    return pages
