"""Learns a weight for each word of the text and of boxes' names, by logistic regression."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from clipdown.extract.arrays import Bools, Floats
from clipdown.extract.model import Lexicon, dilution
from clipdown.extract.names import NAME_BUCKETS
from clipdown.extract.text import WORD_BUCKETS
from tools.train.examples import Example

_FEWEST_SITES = 4  # a rarer word describes its site, not the web
_TEXT_PENALTY = 0.3
_NAME_PENALTY = 2.0
_STEPS = 40


@dataclass(frozen=True)
class WordCounts:
    """One row for each row of the examples, and one column for each bucket."""

    text: sparse.csr_array
    name: sparse.csr_array
    site: np.ndarray
    label: Floats
    weight: Floats


def count_words(examples: list[Example]) -> WordCounts:
    sites = np.unique([example.site for example in examples], return_inverse=True)[1]
    return WordCounts(
        sparse.vstack([_text_rows(example) for example in examples], "csr"),
        sparse.vstack([_name_rows(example) for example in examples], "csr"),
        np.repeat(sites, [len(example.rows) for example in examples]),
        np.concatenate([example.label for example in examples]),
        np.concatenate([example.weight for example in examples]),
    )


def _text_rows(example: Example) -> sparse.csr_array:
    text, size = example.page.text, len(example.page.layout)
    values = dilution(np.bincount(text.word_block, minlength=size))[text.word_block]
    counts = sparse.csr_array((values, (text.word_block, text.word_hash)), (size, WORD_BUCKETS))
    return counts[example.rows]


def _name_rows(example: Example) -> sparse.csr_array:
    page, rows = example.page, example.rows[:, None]
    boxes, names = page.layout.boxes, page.names
    around = sparse.csr_array((boxes.start <= rows) & (rows < boxes.stop))
    words = sparse.csr_array(
        (np.ones(len(names.word_hash)), (names.word_name, names.word_hash)),
        (names.name.max() + 1, NAME_BUCKETS),
    )
    size = page.per_box(page.text.words + 1)
    return around @ sparse.diags_array(1.05 - size / size[0]) @ words[names.name]


def fit_lexicon(counts: WordCounts, rows: Bools) -> Lexicon:
    rest = counts.site[rows], counts.label[rows], counts.weight[rows]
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
