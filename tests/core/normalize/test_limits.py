"""Extreme pages convert whole. Quadratic work on any of them would run into the test's timeout."""

import pytest

from tests.support.rendered import markdown_of

MANY = 20_000
NESTED = {
    "div": "<div>w ",
    "quotation": "<blockquote>w ",
    "list": "<ul><li>w ",
    "numbered list": "<ol><li>w ",
    "emphasis": "<b><i><sub>w ",
    "layout table": "<table><tr><td>w ",
    "data table": "<table><tr><th>a<th>b<tr><td rowspan=2>c<td>w ",
    "caption": "<table><caption>w ",
    "callout": "<div class='admonition note'>w ",
    "definition": "<dl><dt>w <dd>",
    "heading": "<h2><div>w ",
    "code": "<pre><span class=line>w ",
    "panel": "<div class=collapse hidden>w ",
}


@pytest.mark.parametrize("opening", NESTED.values(), ids=NESTED)
def test_deep_nesting_keeps_every_word(opening):
    assert markdown_of(opening * 600).count("w") == 600


def test_deep_shadow_roots():
    assert markdown_of("<x-a><template shadowrootmode=open>w " * 150).count("w") == 150


@pytest.mark.parametrize("opening", ["<math>", "<span class=katex>", "<mjx-container>"])
def test_a_deep_formula_converts(opening):
    inner = "<msqrt>" if opening == "<math>" else "<span class=mord><mjx-mrow>"
    assert markdown_of(f"<p>before</p>{opening}{inner * 600}x").startswith("before")


def test_a_long_numbered_list():
    lines = markdown_of("<ol>" + "<li>w" * MANY).split("\n")
    assert (len(lines), lines[-1]) == (MANY, f"{MANY}. w")


def test_thousands_of_row_groups():
    markdown = markdown_of("<table><tr><th>a<th>b" + "<tbody><tr><td>1<td>2" * 5000)
    assert markdown.count("| 1 | 2 |") == 5000


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td colspan=1000>w<td colspan=99999999999>w" * 2000,
        "<tr>" + "<td rowspan=65534>w" * 2000 + "<tr><td>w" * 2000,
        "<tr><td rowspan=0 colspan=1000>w" * 4000,
        "<tr>" + "<td>w" * 2000 + "<tr><td>w" * 2000,
    ],
    ids=["wide", "tall", "staircase", "one wide row"],
)
def test_absurd_spans_do_not_swell_the_output(rows):
    html = f"<table><tr><th>a<th>b{rows}"
    markdown = markdown_of(html)
    assert markdown.count("w") == 4000
    assert len(markdown) < 3 * len(html)


def test_thousands_of_hidden_siblings_in_one_text():
    assert markdown_of("<p>" + "word <i hidden>x</i>" * MANY) == " ".join(["word"] * MANY)
