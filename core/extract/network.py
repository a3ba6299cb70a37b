"""A small neural network in which blocks form an opinion, then hear their neighbours'."""

from dataclasses import dataclass

import numpy as np

from clipdown.extract.arrays import Floats
from clipdown.extract.relatives import Circles

_FARTHEST = 4  # standard deviations; a page far larger than any in training looks merely large
# OpenBLAS wakes its threads for a product of more than 2**18 steps, and they then spin for
# longer than the whole page takes. Products of this many rows stay under that.
_ROWS = 16


@dataclass(frozen=True, slots=True)
class Network:
    mean: Floats  # by feature
    scale: Floats
    entry: Floats  # features to a block's state
    entry_bias: Floats
    speak: Floats  # by round: a state to the message that others hear
    listen: Floats  # by round: a state and its circles' messages to a change of state
    listen_bias: Floats
    verdict: Floats  # the last state to log-odds
    verdict_bias: Floats

    def standardised(self, features: Floats) -> Floats:
        inputs = np.subtract(features, self.mean, order="C")
        inputs *= self.scale
        np.minimum(inputs, _FARTHEST, out=inputs)
        return np.maximum(inputs, -_FARTHEST, out=inputs)

    def chances(
        self, inputs: Floats, circles: Circles, trace: list[Floats] | None = None
    ) -> Floats:
        """Each block's chance of being content. Training passes `trace` to get the steps."""
        state = np.maximum(_product(inputs, self.entry) + self.entry_bias, 0)
        for speak, listen, bias in zip(self.speak, self.listen, self.listen_bias, strict=True):
            heard = np.concatenate((state, circles.means(_product(state, speak))), axis=1)
            change = np.maximum(_product(heard, listen) + bias, 0)
            state = state + change
            if trace is not None:
                trace += [heard, change]
        if trace is not None:
            trace.append(state)
        odds = np.einsum("bs,s->b", state, self.verdict) + self.verdict_bias
        return 0.5 + 0.5 * np.tanh(odds.astype(float) / 2)


def _product(rows: Floats, weights: Floats) -> Floats:
    result = np.empty((len(rows), weights.shape[1]), np.float32)
    whole = len(rows) - len(rows) % _ROWS
    stacked = rows[:whole].reshape(-1, _ROWS, rows.shape[1])
    np.matmul(stacked, weights, out=result[:whole].reshape(-1, _ROWS, weights.shape[1]))
    np.matmul(rows[whole:], weights, out=result[whole:])
    return result
