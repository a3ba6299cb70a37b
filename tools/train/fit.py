"""Fits the lexicon, then the network."""

from dataclasses import replace

import numpy as np

from clipdown.extract.features import describe
from clipdown.extract.model import Lexicon, Model
from clipdown.extract.relatives import find_circles
from tools.corpus import CorpusPage
from tools.train.examples import Example, fold_of, make_example, read_page
from tools.train.lexicon import count_words, fit_lexicon
from tools.train.network import Lesson, fit_network
from tools.train.shrink import shrunk

_FOLDS = 3
_FOREIGN_SHARE = 0.15  # of pages are taught as if in a language that the lexicon does not know


def examples_of(source: CorpusPage) -> list[Example]:
    """A page's example, and a small one made from it if its whole content is labelled."""
    page = read_page(source)
    example = make_example(source, page) if page else None
    if example is None:
        return []
    small = shrunk(example) if source.labels.get("text") else None
    examples = [example, small] if small else [example]
    for one in examples:  # the trees of a whole corpus would take gigabytes
        one.page.layout.boxes.elements.clear()
        one.page.layout.tour.elements.clear()
    return examples


def fit_model(examples: list[Example]) -> Model:
    """The network learns from what a lexicon says of sites that it has not seen, as in use."""
    folds = [fold_of(example.site, _FOLDS, "lexicon") for example in examples]
    counts = count_words([example for example in examples if not example.derived])
    row_fold = np.array([fold_of(site, _FOLDS, "lexicon") for site in counts.site])
    lexicons = [fit_lexicon(counts, row_fold != fold) for fold in range(_FOLDS)]
    lessons = make_lessons(examples, [lexicons[fold] for fold in folds])
    return Model(fit_lexicon(counts, np.ones(len(row_fold), bool)), fit_network(lessons))


def make_lessons(examples: list[Example], lexicons: list[Lexicon]) -> list[Lesson]:
    random = np.random.default_rng(0)
    lessons = []
    for example, lexicon in zip(examples, lexicons, strict=True):
        page, relatives = example.page, example.relatives
        scores = lexicon.score(page)
        if random.random() < _FOREIGN_SHARE:
            scores = replace(scores, text=np.zeros_like(scores.text))
        features = describe(page, relatives, scores)
        lessons.append(
            Lesson(features, find_circles(page, relatives), example.label, example.weight)
        )
    return lessons
