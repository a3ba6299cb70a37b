import json
import subprocess
from pathlib import Path

import pytest

import clipdown
from clipdown.models import Document
from clipdown.views.size import count_words, estimate_tokens, fitting_end, measured

ROOT = Path(__file__).parents[3]
DOCS = Path("/usr/share/doc/python3/html")
COUNT = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => countTokens(text))));
"""


def test_the_estimate_is_within_a_fifth_of_a_real_tokenizers_count():
    texts = json.loads(Path(__file__).with_name("prose.json").read_text("utf-8"))
    for name in ("core/reader.py", "extension/page/serialize.js", "package.json"):
        texts[name] = (ROOT / name).read_text("utf-8")
    for name in ("tutorial/classes.html", "library/index.html"):
        url = f"https://docs.python.org/3/{name}"
        texts[name] = clipdown.convert((DOCS / name).read_bytes(), url, "page").markdown
    given = json.dumps(list(texts.values())).encode()
    counts = json.loads(subprocess.check_output(["node", "-e", COUNT], input=given, cwd=ROOT))
    ratios = {name: estimate_tokens(texts[name]) / n for name, n in zip(texts, counts, strict=True)}
    assert {name: ratio for name, ratio in ratios.items() if not 0.8 <= ratio <= 1.2} == {}


@pytest.mark.parametrize("tokens", [0, 1, 50, 9000, 20_000])
def test_fitting_end_agrees_with_the_estimate(tokens):
    text = "Words, 言葉 and 😀 \ud800      " * 5000
    end = fitting_end(text, 7, len(text), tokens)
    assert estimate_tokens(text[7:end]) <= tokens < estimate_tokens(text[7 : end + 1])


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("", 0),
        ("# It's a well-known — **bold** fact\n\n- one\n\n---\n", 6),
        ('[two words](https://example.com/a_(b) "a title") ![](https://example.com/i.png)', 2),
        ("|a|b|\n|---|---|\n|c|d|\n", 4),
        ("Größe\xa0и размер • 😀", 3),
        ("港口很安静，Python也是。", 8),
        ("これは日本語です。", 8),
        ("배가 들어왔을 때", 3),
        ("यह किताब नई है।", 4),
        ("ภาษาไทยไม่มีช่องว่าง", 5),
    ],
)
def test_words(markdown, words):
    assert count_words(markdown) == words


@pytest.mark.parametrize(
    ("markdown", "links", "images"),
    [
        ("[a](u) <https://example.com> ![b](v) [![c](w)](x)", 3, 2),
        ("`[a](u)` \\[b\\](v) \\![c](w)", 1, 0),
        ("````\n```\n[a](u)\n````\n\n~~~\n![b](v)\n~~~\n\n[c](w)", 1, 0),
    ],
)
def test_links_and_images(markdown, links, images):
    document = measured(Document(markdown=markdown))
    assert (document.link_count, document.image_count) == (links, images)
