"""What each character adds to a token count, given the few characters before it.

Four tables are summed: one by the character, and three by hashes of the last two, three and five.
So common words, which are single tokens, cost less than rare ones, in any script.
`tools.train.tokens` fits the tables to the o200k tokenizer.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
PATH = Path(__file__).with_name("token_costs.npz")
UNITS = 256  # to a token
SLOTS = 2**16
RUNS = (2, 3, 5)
# The context of a text's first character. Front matter ends so, and thus adds up with it exactly.
START = "--\n\n"

_SCRAMBLE = np.uint32(2654435761)  # Knuth's multiplicative hash


def slots(text: str) -> list[NDArray[np.uint32]]:
    """Each table's slot for every character but the first few, which are only context."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    own = codes[len(START) :]
    found = [np.minimum(own, SLOTS - 1)]
    hashes = own * _SCRAMBLE
    for back in range(1, RUNS[-1]):
        hashes += codes[len(START) - back : -back]
        hashes *= _SCRAMBLE
        if back + 1 in RUNS:
            found.append(hashes >> 16)
    return found


def costs(text: str) -> NDArray[np.int16]:
    """In UNITS, and never less than one, for every character but the first few."""
    total, *others = map(np.ndarray.take, _tables(), slots(text))
    for other in others:
        total += other
    return np.maximum(total, 1, dtype=np.int16)


@cache
def _tables() -> list[NDArray[np.int16]]:
    with np.load(PATH) as stored:
        assert stored["format"] == FORMAT
        return list(stored["tables"])
