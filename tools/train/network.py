"""Trains the network by gradient descent, a few whole pages at a time."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from clipdown.extract.arrays import Floats
from clipdown.extract.network import Network
from clipdown.extract.relatives import Circles

_STATE = 32
_MESSAGE = 8
_ROUNDS = 2
_EPOCHS = 4
_BATCH = 8  # pages
_RATE = 3e-3
_WARM_UP = 30  # steps
_DECAY = 0.3
_DROPOUT = 0.2  # of the features, for a whole page at a time
LEARNED = ("entry", "entry_bias", "speak", "listen", "listen_bias", "verdict", "verdict_bias")


@dataclass(frozen=True)
class Lesson:
    features: Floats
    circles: Circles
    label: Floats
    weight: Floats


def fit_network(lessons: list[Lesson], seed: int = 0) -> Network:
    """AdamW on the weighted cross-entropy, with a rate that falls to nothing."""
    random = np.random.default_rng(seed)
    network = untrained(lessons, random)
    lessons = [replace(one, features=network.standardised(one.features)) for one in lessons]
    scatters = [scatter_matrix(lesson.circles) for lesson in lessons]
    order = np.concatenate([random.permutation(len(lessons)) for _ in range(_EPOCHS)])
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    weights = [getattr(network, name) for name in LEARNED]
    momenta = [np.zeros_like(array) for array in weights]
    energies = [np.zeros_like(array) for array in weights]
    for step, batch in enumerate(batches, 1):
        by_page = []
        for index in batch:
            seen = (random.random(len(network.mean), np.float32) > _DROPOUT) / np.float32(
                1 - _DROPOUT
            )
            lesson = replace(lessons[index], features=lessons[index].features * seen)
            by_page.append(slopes(network, lesson, scatters[index]))
        rate = _RATE * min(step / _WARM_UP, 1 - (step - 1) / len(batches))
        for array, momentum, energy, *parts in zip(
            weights, momenta, energies, *by_page, strict=True
        ):
            slope = sum(parts)
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope**2 - energy)
            array -= rate * (
                _DECAY * array + momentum / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
            )
    return network


def untrained(lessons: list[Lesson], random: np.random.Generator) -> Network:
    sample = np.concatenate([lesson.features[::5] for lesson in lessons])
    heard = _STATE + lessons[0].circles.start.shape[1] * _MESSAGE

    def noise(*shape: int, inputs: int) -> Floats:
        return random.standard_normal(shape, np.float32) / np.float32(inputs**0.5)

    return Network(
        mean=sample.mean(axis=0, dtype=float).astype(np.float32),
        scale=1 / (sample.std(axis=0, dtype=float).astype(np.float32) + 0.02),
        entry=noise(sample.shape[1], _STATE, inputs=sample.shape[1]),
        entry_bias=np.zeros(_STATE, np.float32),
        speak=noise(_ROUNDS, _STATE, _MESSAGE, inputs=_STATE),
        listen=noise(_ROUNDS, heard, _STATE, inputs=4 * heard),
        listen_bias=np.zeros((_ROUNDS, _STATE), np.float32),
        verdict=noise(_STATE, inputs=10 * _STATE),
        verdict_bias=np.zeros(1, np.float32),
    )


def scatter_matrix(circles: Circles) -> sparse.csr_array:
    """Takes a slope for each circle's mean to the two ends of its range."""
    ends = np.concatenate((circles.start.ravel(), circles.stop.ravel()))
    scale = circles.scale.ravel()
    columns = np.tile(np.arange(len(scale)), 2)
    shape = len(circles.order) + 1, len(scale)
    return sparse.csr_array((np.concatenate((scale, -scale)), (ends, columns)), shape)


def slopes(network: Network, lesson: Lesson, scatter: sparse.csr_array) -> list[Floats]:
    """The slope of one page's loss for each learned array, by going back through the steps."""
    trace: list[Floats] = []
    circles, size = lesson.circles, len(lesson.label)
    chance = network.chances(lesson.features, circles, trace)
    error = ((chance - lesson.label) * lesson.weight).astype(np.float32)
    verdict = trace.pop().T @ error
    by_state = np.outer(error, network.verdict)
    speak, listen = np.empty_like(network.speak), np.empty_like(network.listen)
    listen_bias = np.empty_like(network.listen_bias)
    for turn in reversed(range(_ROUNDS)):
        by_change = by_state * (trace.pop() > 0)
        heard = trace.pop()
        state = heard[:, :_STATE]
        listen[turn], listen_bias[turn] = heard.T @ by_change, by_change.sum(axis=0)
        by_mean = (by_change @ network.listen[turn, _STATE:].T).reshape(-1, _MESSAGE)
        by_place = (scatter @ by_mean).cumsum(axis=0)[:-1] * circles.weight[:, None]
        by_message = by_place[:size].astype(np.float32)
        by_message[circles.order[size:]] += by_place[size:]
        speak[turn] = state.T @ by_message
        by_state += by_change @ network.listen[turn, :_STATE].T + by_message @ network.speak[turn].T
    by_state *= state > 0
    entry = lesson.features.T @ by_state
    return [
        entry,
        by_state.sum(axis=0),
        speak,
        listen,
        listen_bias,
        verdict,
        error.sum(keepdims=True),
    ]
