"""The learned model: the chance that each block is content. `tools/train` makes its file."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from clipdown.extract.arrays import Floats, Numbers
from clipdown.extract.context import describe_context
from clipdown.extract.features import Columns, WordScores, describe, find_relatives
from clipdown.extract.forest import Forest
from clipdown.extract.survey import Survey

MODEL_FILE = Path(__file__).with_name("model.npz")
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Lexicon:
    """A weight for each hashed word of the text, and of boxes' names."""

    text: Floats
    name: Floats

    def score(self, page: Survey) -> WordScores:
        text, names, size = page.text, page.names, len(page.layout)
        total = np.bincount(text.word_block, self.text[text.word_hash], size)
        words = np.bincount(text.word_block, minlength=size)
        by_name = np.bincount(names.word_name, self.name[names.word_hash])
        return WordScores(total * dilution(words), by_name[names.name].astype(float))


def dilution(words: Numbers) -> Floats:
    """What one word counts for in a block of so many."""
    return 1 / np.sqrt(np.maximum(words, 1))


def as_matrix(columns: Columns) -> Floats:
    return np.array(list(columns.values()), np.float32)


@dataclass(frozen=True, slots=True)
class Model:
    """Words are scored, then each block, then each block again in view of the others' scores."""

    lexicon: Lexicon
    first: Forest
    second: Forest

    def chances(self, page: Survey) -> Floats:
        relatives = find_relatives(page)
        features = as_matrix(describe(page, relatives, self.lexicon.score(page)))
        context = as_matrix(describe_context(page, relatives, self.first.predict(features)))
        return self.second.predict(np.concatenate((features, context)))

    def save(self, path: Path) -> None:
        arrays = {
            f"{part.name}.{field.name}": getattr(getattr(self, part.name), field.name)
            for part in fields(self)
            for field in fields(getattr(self, part.name))
        }
        np.savez_compressed(path, version=FORMAT_VERSION, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["version"] != FORMAT_VERSION:
                raise ValueError(f"{path} is a model of another version; train it again.")

            def part(name: str, kind: type) -> list[Numbers]:
                return [arrays[f"{name}.{field.name}"] for field in fields(kind)]

            return cls(
                Lexicon(*part("lexicon", Lexicon)),
                Forest(*part("first", Forest)),
                Forest(*part("second", Forest)),
            )


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
