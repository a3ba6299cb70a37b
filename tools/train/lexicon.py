"""Learns a weight for each word of the text and of boxes' names, by logistic regression."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from clipdown.extract.arrays import Bools, Floats, Ints
from clipdown.extract.features import name_weights
from clipdown.extract.model import Lexicon, dilution
from clipdown.extract.names import NAME_BUCKETS
from clipdown.extract.text import WORD_BUCKETS
from tools.train.examples import Example

_FEWEST_SITES = 4  # a rarer word describes its site, not the web
_TEXT_PENALTY = 0.3
_NAME_PENALTY = 2.0
_STEPS = 30
_LIGHTEST = 0.008  # lighter blocks are sampled, and those that are drawn weigh this much


@dataclass(frozen=True)
class WordCounts:
    """One row for each block that was drawn, and one column for each bucket."""

    text: sparse.csr_array
    name: sparse.csr_array
    site: np.ndarray
    label: Floats
    weight: Floats


def count_words(examples: list[Example]) -> WordCounts:
    random = np.random.default_rng(0)
    drawn = [
        (e, (random.random(len(e.weight)) * _LIGHTEST < e.weight).nonzero()[0]) for e in examples
    ]
    return WordCounts(
        sparse.vstack([_text_rows(example, rows) for example, rows in drawn], "csr"),
        sparse.vstack([_name_rows(example, rows) for example, rows in drawn], "csr"),
        np.repeat([example.site for example in examples], [len(rows) for _, rows in drawn]),
        np.concatenate([example.label[rows] for example, rows in drawn]),
        np.concatenate([np.maximum(example.weight[rows], _LIGHTEST) for example, rows in drawn]),
    )


def _text_rows(example: Example, rows: Ints) -> sparse.csr_array:
    text, size = example.page.text, len(example.page.layout)
    values = dilution(text.count)[text.word_block]
    counts = sparse.csr_array((values, (text.word_block, text.word_hash)), (size, WORD_BUCKETS))
    return counts[rows]


def _name_rows(example: Example, rows: Ints) -> sparse.csr_array:
    page, rows = example.page, rows[:, None]
    boxes, names = page.layout.boxes, page.names
    around = sparse.csr_array((boxes.start <= rows) & (rows < boxes.stop))
    words = sparse.csr_array(
        (np.ones(len(names.word_hash)), (names.word_name, names.word_hash)),
        (names.name.max() + 1, NAME_BUCKETS),
    )
    return around @ sparse.diags_array(name_weights(page)) @ words[names.name]


def fit_lexicon(counts: WordCounts, rows: Bools) -> Lexicon:
    rest = (
        np.unique(counts.site[rows], return_inverse=True)[1],
        counts.label[rows],
        counts.weight[rows],
    )
    return Lexicon(
        _fit(counts.text[rows], *rest, _TEXT_PENALTY), _fit(counts.name[rows], *rest, _NAME_PENALTY)
    )


def _fit(
    counts: sparse.csr_array, site: np.ndarray, label: Floats, weight: Floats, penalty: float
) -> Floats:
    by_site = sparse.csr_array((np.ones(len(site)), (site, np.arange(len(site))))) @ counts
    common = np.bincount(by_site.indices, minlength=counts.shape[1]) >= _FEWEST_SITES
    matrix = sparse.hstack([counts[:, common], np.ones((len(site), 1))], "csr")
    # Scaling each weight by its curvature lets few steps do for rare and common words alike.
    scale = 1 / np.sqrt(matrix.power(2).T @ weight / 6 + penalty)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        odds = matrix @ weights
        cost = (weight * (np.logaddexp(0, odds) - label * odds)).sum()
        slope = matrix.T @ (weight * (special.expit(odds) - label)) + penalty * weights
        return cost + penalty * (weights**2).sum() / 2, slope * scale

    best = optimize.minimize(
        loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}
    )
    weights = np.zeros(counts.shape[1], np.float32)
    weights[common] = np.round((best.x * scale)[:-1] * 256) / 256  # compresses well
    return weights
