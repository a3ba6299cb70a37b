"""Fits the model's three stages."""

import numpy as np

from clipdown.extract.context import describe_context
from clipdown.extract.features import describe
from clipdown.extract.model import Model, as_matrix
from tools.train.examples import Example, fold_of
from tools.train.lexicon import count_words, fit_lexicon
from tools.train.trees import fit_forest

_FOLDS = 4
_FIRST = {"trees": 80, "rate": 0.15}
_SECOND = {"trees": 160, "rate": 0.05}


def fit_model(examples: list[Example]) -> Model:
    """A stage learns from what the stage before says of sites that it has not seen, as in use."""
    folds = [fold_of(example.site, _FOLDS, "stages") for example in examples]
    row_fold = np.repeat(folds, [len(example.rows) for example in examples])
    counts = count_words(examples)
    label, weight = counts.label, counts.weight

    lexicons = [fit_lexicon(counts, row_fold != fold) for fold in range(_FOLDS)]
    features = [
        as_matrix(describe(example.page, example.relatives, lexicons[fold].score(example.page)))
        for example, fold in zip(examples, folds, strict=True)
    ]
    table = np.concatenate([x.T[e.rows] for e, x in zip(examples, features, strict=True)])

    forests = [
        fit_forest(table[rows], label[rows], weight[rows], **_FIRST)
        for rows in (row_fold != fold for fold in range(_FOLDS))
    ]
    context = [
        as_matrix(describe_context(e.page, e.relatives, forests[fold].predict(x))).T[e.rows]
        for e, x, fold in zip(examples, features, folds, strict=True)
    ]
    return Model(
        fit_lexicon(counts, np.ones(len(label), bool)),
        fit_forest(table, label, weight, **_FIRST),
        fit_forest(np.hstack((table, np.concatenate(context))), label, weight, **_SECOND),
    )
