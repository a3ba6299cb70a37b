"""What each character adds to a token count, given the two characters before it.

Three tables are summed: one by the character, and two by hashes of the pair and the triple that it
ends. So common words, which are single tokens, cost less than rare ones, in any script.
`tools.train.tokens` fits the tables to the o200k tokenizer.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
PATH = Path(__file__).with_name("token_costs.npz")
UNITS = 32  # to a token
SLOTS = 2**16
# A text is read as if a blank line came before it, so the costs of whole blocks add up exactly.
START = "\n\n"

_SCRAMBLE = np.uint32(2654435761)  # Knuth's multiplicative hash


def slots(text: str) -> list[NDArray[np.uint32]]:
    """Each table's slot for every character but the first two, which are only context."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    pairs = (codes[2:] * _SCRAMBLE + codes[1:-1]) * _SCRAMBLE
    triples = (pairs + codes[:-2]) * _SCRAMBLE
    return [np.minimum(codes[2:], SLOTS - 1), pairs >> 16, triples >> 16]


def costs(text: str) -> NDArray[np.int16]:
    """In UNITS, and never less than one, for every character but the first two."""
    (characters, pairs, triples), (by_character, by_pair, by_triple) = slots(text), _tables()
    total = by_character.take(characters) + by_pair.take(pairs) + by_triple.take(triples)
    return np.maximum(total, 1)


@cache
def _tables() -> list[NDArray[np.int16]]:
    with np.load(PATH) as stored:
        assert stored["format"] == FORMAT
        return list(stored["tables"].astype(np.int16))
