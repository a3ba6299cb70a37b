"""Training works from a corpus on disk to a file that the product loads."""

import gzip
import json
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

import clipdown
from clipdown.extract.model import MODEL_FILE, Model, shipped_model
from tests.support.sites import FURNITURE, PARAGRAPHS, SENTENCES, SITES, document
from tools.bench.scoring import rendered_text, snippet_f1, word_f1
from tools.corpus import CorpusPage, corpus_pages
from tools.train import network
from tools.train.examples import site_of
from tools.train.fit import examples_of, make_lessons
from tools.train.labels import label_by_text

# Nothing in its markup gives it away, so only a model can leave it out.
PITCH = "<div class=zx><p>Buy our splendid umbrellas today, while the stocks last.</p></div>"
# A very short main box would be kept whole.
LONG = " ".join(f"Day {day} was wet." for day in range(30))


def page_of(n):
    return document(
        SITES[3](
            f"<h1>Siting a gauge</h1><div>{''.join(PARAGRAPHS[n % 3 :])}<p>{LONG}</p></div>{PITCH}"
        )
    )


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "pages").mkdir()
    with gzip.open(tmp_path / "truth.jsonl.gz", "wt") as truth:
        for n in range(60):
            (tmp_path / "pages" / f"{n}.html.gz").write_bytes(gzip.compress(page_of(n).encode()))
            row = {
                "id": str(n),
                "url": f"https://site{n}.example/",
                "text": "\n".join([*SENTENCES[n % 3 :], LONG]),
            }
            print(json.dumps(row), file=truth)
    return tmp_path


def test_the_command_trains_a_model_that_has_learned(corpus):
    output = corpus / "model.npz"
    subprocess.run(
        [sys.executable, "-m", "tools.train", "--corpus", corpus, "-o", output], check=True
    )
    with mock.patch("clipdown.extract.shipped_model", return_value=Model.load(output)):
        markdown = clipdown.convert(page_of(0)).markdown
    assert all(sentence in markdown for sentence in SENTENCES)
    assert not [phrase for phrase in (*FURNITURE, "umbrellas") if phrase in markdown]


def test_the_slopes_are_those_of_the_products_network(corpus):
    example = examples_of(corpus_pages(corpus)[0])[0]
    (lesson,) = make_lessons([example], [shipped_model().lexicon])
    random = np.random.default_rng(1)
    net = network.untrained([lesson], random)
    lesson = replace(lesson, features=net.standardised(lesson.features))

    def loss(name, change):
        changed = replace(net, **{name: getattr(net, name) + change})
        chance = changed.chances(lesson.features, lesson.circles)
        return -lesson.weight @ (
            lesson.label * np.log(chance) + (1 - lesson.label) * np.log(1 - chance)
        )

    slopes = network.slopes(net, lesson, network.scatter_matrix(lesson.circles))
    for name, slope in zip(network.LEARNED, slopes, strict=True):
        step = 1e-3 * slope / np.linalg.norm(slope)
        assert loss(name, step) - loss(name, -step) == pytest.approx(
            2 * (slope * step).sum(), rel=0.05
        )


def test_each_labelled_word_goes_to_one_block():
    blocks = ["home news", "rain fell all day", "news", "rain fell all day", "it then dried up"]
    labels = label_by_text(
        [block.split() for block in blocks], "Rain fell all day. News. It then dried up."
    )
    assert labels.tolist()[:3] == [0, 1, 1]
    assert labels.tolist()[3:] == [0, 1]


@pytest.mark.parametrize(
    "url",
    [
        "https://www.abc.com/",
        "https://shop.abc.co.uk/a",
        "https://archive.example/1/http://abc.de/",
    ],
)
def test_a_site_is_one_site_under_any_host(url, tmp_path):
    assert site_of(CorpusPage("corpus", "1", url, {}, tmp_path)) == "abc"


def test_the_shipped_model_is_small():
    assert MODEL_FILE.stat().st_size < 2_000_000


def test_scores_count_what_a_reader_sees():
    text = rendered_text("# Rain\n\n[fell](https://club.example/hard) **hard**<br>today")
    assert text == "Rain fell hard today"
    assert word_f1(text, "rain fell") == pytest.approx(2 / 3)
    assert snippet_f1([(text, ["fell  hard", "snow"], ["today", "menu"])]) == 0.5


def test_a_label_that_stops_halfway_down_the_text_is_mended(corpus):
    source = corpus_pages(corpus)[0]
    example = examples_of(replace(source, labels={"text": " ".join(SENTENCES[:3])}))[0]
    layout = example.page.layout
    content = [layout.text_of(block, block + 1) for block in (example.label > 0.5).nonzero()[0]]
    assert content == [*SENTENCES, LONG]
