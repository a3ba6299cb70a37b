"""Array types, and the operations on ranges and trees that keep selection out of Python loops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]


def running(values: Numbers) -> Floats:
    """Sums of the first 0, 1, ... n values, so that a range's sum is a difference of two."""
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    totals[..., 1:] = values
    return np.add.accumulate(totals, -1, None, totals)


def range_sums(values: Numbers, starts: Ints, stops: Ints) -> Floats:
    """The sum of the values in each half-open range."""
    totals = running(values)
    return totals.take(stops, -1) - totals.take(starts, -1)


def spread(starts: Ints, stops: Ints, size: int, values: Numbers | None = None) -> Floats:
    """For each of `size` places, the sum of the values (or the count) of the ranges over it."""
    steps = np.bincount(starts, values, size + 1) - np.bincount(stops, values, size + 1)
    return steps[:size].cumsum(dtype=float)


def covered(starts: Ints, stops: Ints, size: int) -> Bools:
    """Which of `size` places lie in any of the ranges."""
    if not len(starts):
        return np.zeros(size, bool)
    steps = np.bincount(starts, None, size + 1) - np.bincount(stops, None, size + 1)
    return np.add.accumulate(steps[:size]).astype(bool)


def changes(values: Numbers) -> Bools:
    """Which values differ from the one before; the first always does."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def firsts(keys: Numbers) -> Ints:
    """For each key, the first place that has the same."""
    order = keys.argsort()
    opens = changes(keys[order])
    places = np.empty(len(keys), np.intp)
    places[order] = np.minimum.reduceat(order, opens.nonzero()[0])[opens.cumsum() - 1]
    return places


def group(keys: Numbers) -> Ints:
    """A number from 0 upwards for each distinct key: `np.unique`'s inverse, but cheaper."""
    order = keys.argsort()
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = changes(keys[order]).cumsum() - 1
    return numbers


def follow(links: Ints) -> Ints:
    """Where each chain of links ends: at an entry that links to itself."""
    while (further := links[links]).tobytes() != links.tobytes():
        links = further
    return links


def nearest(parent: Ints, wanted: Bools) -> Ints:
    """Each node's closest wanted ancestor or itself; the root, which is node 0, failing that."""
    return follow(np.where(wanted, np.arange(len(parent)), parent))


def latest(wanted: Bools) -> Ints:
    """For each place, the last wanted place up to and including it, or -1."""
    return np.maximum.accumulate(np.where(wanted, np.arange(len(wanted)), -1))


def earliest(wanted: Bools) -> Ints:
    """For each place, the first wanted place from it onwards, or the length."""
    return len(wanted) - 1 - latest(wanted[::-1])[::-1]
