"""The learned model: the chance that each block is content. `tools/train` makes its file."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from clipdown.extract.arrays import Floats, Numbers
from clipdown.extract.features import WordScores, describe
from clipdown.extract.network import Network
from clipdown.extract.relatives import Relatives, find_circles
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
        by_name = np.bincount(names.word_name, self.name[names.word_hash])
        return WordScores(total * dilution(text.count), by_name[names.name].astype(float))


def dilution(words: Numbers) -> Floats:
    """What one word counts for in a block of so many."""
    return 1 / np.sqrt(np.maximum(words, 1))


@dataclass(frozen=True, slots=True)
class Model:
    lexicon: Lexicon
    network: Network

    def chances(self, page: Survey, relatives: Relatives) -> Floats:
        features = describe(page, relatives, self.lexicon.score(page))
        inputs = self.network.standardised(features)
        return self.network.chances(inputs, find_circles(page, relatives))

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

            return cls(Lexicon(*part("lexicon", Lexicon)), Network(*part("network", Network)))


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
