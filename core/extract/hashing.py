"""Hashes all the words of a text at once. The model's weights are filed under these hashes."""

import numpy as np

from clipdown.extract.arrays import Bools, Ints

_GOLDEN_RATIO = np.uint32(0x9E3779B1)


def hash_runs(codes: Ints, in_word: Bools, opens: Bools) -> tuple[Ints, Ints]:
    """Where each word starts, and a 32-bit hash of it.

    A word is the sum of its scrambled pairs of neighbouring characters, which needs no loop.
    """
    starts = opens.nonzero()[0]
    pairs = codes.copy()
    pairs[1:] += (codes[:-1] * ~opens[1:]) << 12
    pairs = scramble(pairs)
    pairs *= in_word
    return starts, np.add.reduceat(pairs, starts, dtype=np.uint32)


def scramble(values: Ints) -> Ints:
    mixed = values * _GOLDEN_RATIO
    mixed ^= mixed >> 15
    mixed *= _GOLDEN_RATIO
    return mixed


def bucket(hashes: Ints, buckets: int) -> Ints:
    """The top bits of each hash. `buckets` is a power of two."""
    return (hashes >> (33 - buckets.bit_length())).astype(np.intp)
