"""Labelled pages, in the form that training wants."""

import re
import zlib
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from clipdown import normalize
from clipdown.extract.arrays import Floats
from clipdown.extract.declared import read_declared
from clipdown.extract.menus import thin_menus
from clipdown.extract.relatives import Relatives, find_relatives
from clipdown.extract.survey import Survey, survey_page
from clipdown.metadata import read_metadata
from clipdown.parse import parse_html
from tools.corpus import CorpusPage
from tools.train.labels import block_words, label_by_snippets, label_by_text
from tools.train.mend import mend

_SUFFIX = re.compile(r"(?:\.(?:ac|co|com|edu|gov|net|org)(?=\.\w\w$))?\.\w+$")
_LEAST_FOUND = 0.5  # of the labelled content; with less in the page, the label is of another page
_SMALLEST_PAGE = 150  # words; keeps one block of a tiny page from outweighing a whole article
_HEAVIEST_PAGE = 4
_SNIPPET_WEIGHT = 0.04


@dataclass(frozen=True)
class Example:
    site: str
    page: Survey
    relatives: Relatives
    label: Floats  # by block
    weight: Floats
    derived: bool = False  # made from another example, so its words are no new evidence


def site_of(page: CorpusPage) -> str:
    """The name that a site is registered under, so `docs.a.com` and `a.co.uk` are one site."""
    url = page.url or ""
    original = url[max(url.rfind("/http") + 1, 0) :]  # an archive's address ends with the page's
    host = _SUFFIX.sub("", urlsplit(original).hostname or page.id)
    return host.rpartition(".")[2]


def fold_of(site: str, folds: int, salt: str = "") -> int:
    return zlib.crc32(f"{salt}{site}".encode()) // 7 % folds


def read_page(source: CorpusPage) -> Survey | None:
    root, _ = parse_html(source.read())
    metadata = read_metadata(root, source.url)
    body = root.find("body")
    assert body is not None
    thin_menus(body)
    normalize.prepare(body, source.url)
    return survey_page(body, metadata, read_declared(body), source.url)


def make_example(source: CorpusPage, page: Survey) -> Example | None:
    relatives = find_relatives(page)
    if content := source.labels.get("text"):
        label = label_by_text(block_words(page.layout), content)
        if label @ page.text.words < _LEAST_FOUND * len(content.split()):
            return None
        label, trust = mend(page, relatives, label)
        weight = trust * weigh(page, label)
    else:
        label = label_by_snippets(page.layout, source.labels["with"], source.labels["without"])
        weight = np.where(np.isnan(label), 0, _SNIPPET_WEIGHT)
    return Example(site_of(source), page, relatives, np.nan_to_num(label), weight)


def weigh(page: Survey, label: Floats) -> Floats:
    """About what getting each block wrong costs the page's word F1."""
    weight = (page.text.words + 1) / max(label @ page.text.words, _SMALLEST_PAGE)
    return weight / max(1, weight.sum() / _HEAVIEST_PAGE)
