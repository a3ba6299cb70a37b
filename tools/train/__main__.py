"""Retrains the shipped model: `uv run --group train python -m tools.train --corpus DIR`."""

import argparse
from pathlib import Path

from tools.corpus import corpus_pages
from tools.train.fit import examples_of, fit_model

_SHIPPED = Path(__file__).parents[2] / "core" / "extract" / "model.npz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=_SHIPPED)
    arguments = parser.parse_args()
    examples = [one for source in corpus_pages(arguments.corpus) for one in examples_of(source)]
    fit_model(examples).save(arguments.output)
    print(f"Trained on {len(examples):,} pages: {arguments.output.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
