"""Main-content selection beside trafilatura, from real Markdown, cross-validated by site.

For each fold a model is trained from nothing on the other folds' sites, and takes the shipped
model's place in `clipdown.convert` for the fold's own pages.
"""

import argparse
import json
import logging
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from statistics import mean
from unittest import mock

import trafilatura

import clipdown
from tools.bench.scoring import rendered_text, snippet_f1, word_f1
from tools.corpus import CorpusPage, corpus_pages
from tools.train.examples import fold_of, site_of
from tools.train.fit import examples_of, fit_model

_POOR = 0.5


def with_clipdown(page: CorpusPage) -> str:
    try:
        return clipdown.convert(page.read(), page.url).markdown
    except clipdown.ClipdownError:  # an empty page or a bot check
        return ""


def with_trafilatura(page: CorpusPage) -> str:
    return trafilatura.extract(page.read(), url=page.url, output_format="markdown") or ""


def cross_validated(pages: list[CorpusPage], folds: int) -> list[str]:
    examples = [example for page in pages for example in examples_of(page)]
    markdown = [""] * len(pages)
    for fold in range(folds):
        model = fit_model([one for one in examples if fold_of(one.site, folds) != fold])
        with mock.patch("clipdown.extract.shipped_model", return_value=model):
            for place, page in enumerate(pages):
                if fold_of(site_of(page), folds) == fold:
                    markdown[place] = with_clipdown(page)
    return markdown


def measures(pages: list[CorpusPage], markdown: list[str]) -> dict[str, str]:
    """Each row of the table, for one tool."""
    by_corpus = defaultdict(list)
    for page, written in zip(pages, markdown, strict=True):
        by_corpus[page.corpus].append((page.labels, rendered_text(written)))
    rows = {}
    for corpus, results in sorted(by_corpus.items(), reverse=True):
        if "text" in results[0][0]:
            scores = [(labels["type"], word_f1(text, labels["text"])) for labels, text in results]
            rows[f"`{corpus}` word F1 ({len(scores)})"] = f"{mean(f1 for _, f1 in scores):.3f}"
            for kind in sorted({kind for kind, _ in scores}):
                of_kind = [f1 for other, f1 in scores if other == kind]
                rows[f"`{corpus}`, {kind} ({len(of_kind)})"] = f"{mean(of_kind):.3f}"
            poor = mean(f1 < _POOR for _, f1 in scores)
            rows[f"`{corpus}` pages under {_POOR}"] = f"{poor:.1%}"
        snippets = ((text, labels["with"], labels["without"]) for labels, text in results)
        rows[f"`{corpus}` snippet F1 ({len(results)})"] = f"{snippet_f1(snippets):.3f}"
    return rows


def save(folder: Path, pages: list[CorpusPage], markdown: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for corpus in {page.corpus for page in pages}:
        with (folder / f"{corpus}.jsonl").open("w", encoding="utf-8") as file:
            for page, written in zip(pages, markdown, strict=True):
                if page.corpus == corpus:
                    print(json.dumps({"id": page.id, "markdown": written}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of corpora")
    parser.add_argument("--folds", type=int, default=4)
    parser.add_argument(
        "--shipped", action="store_true", help="use the shipped model: for corpora it has not seen"
    )
    parser.add_argument("--save", type=Path, help="write our Markdown to CORPUS.jsonl files here")
    arguments = parser.parse_args()
    logging.disable()
    pages = corpus_pages(arguments.corpus)
    if arguments.shipped:
        ours = list(map(with_clipdown, pages))
    else:
        ours = cross_validated(pages, arguments.folds)
    if arguments.save:
        save(arguments.save, pages, ours)
    peer = measures(pages, list(map(with_trafilatura, pages)))
    print(f"| Measure (pages) | clipdown | trafilatura {version('trafilatura')} |\n|---|---|---|")
    for name, figure in measures(pages, ours).items():
        print(f"| {name} | {figure} | {peer[name]} |")


if __name__ == "__main__":
    main()
