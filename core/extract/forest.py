"""Boosted trees, evaluated for 64 blocks at a time with operations on bits."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Floats, Ints, Numbers

_BATCH = 1024  # blocks; keeps the work in the processor's cache and the memory flat


@dataclass(frozen=True, slots=True)
class Forest:
    """Complete binary trees of one depth, which share a list of questions.

    Question `q` is whether feature `feature[q]` exceeds `threshold[q]`. Node `n` of a tree has the
    children `2n + 1` (no) and `2n + 2` (yes).
    """

    feature: Ints
    threshold: Floats
    question: Ints  # by node, then tree
    value: Floats  # by tree, then leaf

    def predict(self, features: Floats) -> Floats:
        """The chance for each column of `features`."""
        starts = range(0, features.shape[1], _BATCH)
        odds = np.concatenate([self._log_odds(features[:, at : at + _BATCH]) for at in starts])
        return 1 / (1 + np.exp(-odds.astype(float)))

    def _log_odds(self, features: Floats) -> Floats:
        size = features.shape[1]
        trees, leaves = self.value.shape
        answers = np.zeros((len(self.feature), -(-size // 64) * 8), np.uint8)
        answers[:, : -(-size // 8)] = np.packbits(
            features.take(self.feature, axis=0) > self.threshold[:, None], axis=1
        )
        at_node = answers.view(np.uint64).take(self.question, axis=0)
        leaf = np.zeros((trees, size), np.uint8)
        turns: list[Numbers] = []
        for level in range(leaves.bit_length() - 1):
            # The turns taken so far pick one of this level's answers, halving them each time.
            choices = at_node[2**level - 1 : 2 ** (level + 1) - 1]
            for turn in turns:
                no, yes = choices[: len(choices) // 2], choices[len(choices) // 2 :]
                choices = no ^ ((no ^ yes) & turn)
            turns.append(choices[0])
            leaf += leaf
            leaf += np.unpackbits(choices[0].view(np.uint8), axis=1, count=size)
        places = leaf + np.arange(0, trees * leaves, leaves)[:, None]
        return self.value.take(places).sum(axis=0)
