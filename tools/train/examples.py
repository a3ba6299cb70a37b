"""Labelled pages, in the form that training wants."""

import zlib
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from clipdown import normalize
from clipdown.extract.arrays import Floats, Ints
from clipdown.extract.features import Relatives, find_relatives
from clipdown.extract.survey import Survey, survey
from clipdown.metadata import read_metadata
from clipdown.parse import parse_html
from tools.corpus import CorpusPage
from tools.train.labels import block_words, label_by_snippets, label_by_text

_LEAST_FOUND = 0.5  # of the labelled content; with less in the page, the label is of another page
_SMALLEST_PAGE = 150  # words; keeps one block of a tiny page from outweighing a whole article
_SNIPPET_WEIGHT = 0.04
_LIGHTEST = 0.006  # lighter blocks are sampled, and those that are drawn weigh this much


@dataclass(frozen=True)
class Example:
    site: str
    page: Survey
    relatives: Relatives
    rows: Ints  # the blocks to learn from
    label: Floats  # by row
    weight: Floats  # by row


def site_of(page: CorpusPage) -> str:
    """The name that a site is registered under, so `docs.a.com` and `a.co.uk` are one site."""
    address = (page.url or "").rpartition("/http")
    host = urlsplit(f"http{address[2]}" if address[1] else address[2]).hostname  # or an archive's
    labels = (host or page.id).split(".")
    while len(labels) > 1 and len(labels[-1]) <= 3 and len(labels[-2]) <= 3 < len(labels) + 1:
        labels.pop()
    return labels[-2] if len(labels) > 1 else labels[0]


def fold_of(site: str, folds: int, salt: str = "") -> int:
    return zlib.crc32(f"{salt}{site}".encode()) // 7 % folds


def read_page(source: CorpusPage) -> Survey | None:
    root, _ = parse_html(source.read())
    metadata = read_metadata(root, source.url)
    body = root.find("body")
    assert body is not None
    normalize.prepare(body, source.url)
    return survey(body, metadata, source.url)


def make_example(source: CorpusPage, page: Survey) -> Example | None:
    """Label a page's blocks. Each weighs about what getting it wrong costs the page's word F1."""
    words = page.text.words
    if content := source.labels.get("text"):
        label = label_by_text(block_words(page.layout), content)
        if label @ words < _LEAST_FOUND * len(content.split()):
            return None
        weight = (words + 1) / max(label @ words, _SMALLEST_PAGE)
        weight /= max(1, weight.sum() / 4)
    else:
        label = label_by_snippets(page.layout, source.labels["with"], source.labels["without"])
        weight = np.where(np.isnan(label), 0, _SNIPPET_WEIGHT)
    random = np.random.default_rng(zlib.crc32(source.id.encode()))
    rows = (random.random(len(weight)) * _LIGHTEST < weight).nonzero()[0]
    weight = np.maximum(weight[rows], _LIGHTEST)
    return Example(site_of(source), page, find_relatives(page), rows, label[rows], weight)
