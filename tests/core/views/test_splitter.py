import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clipdown.formats.markdown import render
from clipdown.parse import parse_html
from clipdown.views import blocks
from clipdown.views.size import estimate_tokens
from clipdown.views.splitter import Position, next_part, split

SENTENCE = "The ferry came in late and nobody was waiting on the quay. "


def parts_of(markdown, max_tokens):
    return list(split(markdown, Position(), len(markdown), max_tokens))


def tree(markdown):
    return parse_html(render(markdown))[0]


def table(rows, indent=""):
    lines = ["| Port | Range |", "| --- | ---: |", *(f"| port{n} | {n} |" for n in range(rows))]
    return "".join(f"{indent}{line}\n" for line in lines)


def code(lines, indent="", fence="```"):
    rows = [f"{fence}python", *(f"# step {n}" for n in range(lines)), fence]
    return "".join(f"{indent}{row}\n" for row in rows)


def test_parts_of_whole_blocks_add_up_to_the_very_text():
    wholes = ["# Title\n", SENTENCE * 3 + "\n", table(3), code(4), "- a\n- b\n", "> quote\n"] * 9
    markdown = "\n".join(wholes)
    parts = parts_of(markdown, 70)
    assert len(parts) > 9
    assert "".join(parts) == markdown
    assert all(estimate_tokens(part) <= 70 for part in parts)
    for block in wholes:
        assert sum(part.count(block) for part in parts) == markdown.count(block)


def test_a_block_that_fits_in_a_part_is_not_split_to_fill_the_one_before():
    assert parts_of("Short.\n\n" + table(8), estimate_tokens(table(8))) == ["Short.\n\n", table(8)]


def test_a_heading_stays_with_what_follows_it():
    markdown = f"{SENTENCE * 3}\n\n## Next\n\n{SENTENCE * 3}\n"
    assert parts_of(markdown, 60)[1].startswith("## Next\n\nThe ferry")


@pytest.mark.parametrize("indent", ["", "> ", "  ", "      "])
def test_each_part_of_a_table_is_a_table(indent):
    opening = {"  ": "- item\n\n", "      ": "1. item\n\n   1. inner\n\n"}.get(indent, "")
    ports = []
    for part in parts_of(opening + table(90, indent), 80):
        assert estimate_tokens(part) <= 80
        assert tree(part).xpath("//table//th/text()") == ["Port", "Range"]
        ports += tree(part).xpath("//td[1]/text()")
    assert ports == [f"port{n}" for n in range(90)]


@pytest.mark.parametrize("fence", ["```", "`````", "~~~"])
@pytest.mark.parametrize("indent", ["", "> ", "  ", "      "])
def test_each_part_of_a_code_block_is_a_code_block(indent, fence):
    opening = {"  ": "- item\n\n", "      ": "1. item\n\n   1. inner\n\n"}.get(indent, "")
    text = ""
    for part in parts_of(opening + code(90, indent, fence), 60):
        assert estimate_tokens(part) <= 60
        root = tree(part + "\nAfter")
        assert root.xpath("body/p/text()") == ["After"], "the fence is closed"
        (block,) = root.xpath("//code[@class='language-python']")
        text += block.text
    assert text == "".join(f"# step {n}\n" for n in range(90))


def test_a_shorter_fence_inside_code_does_not_end_it():
    markdown = "````md\n" + "```\n# not a heading\n```\n" * 30 + "````\n"
    assert all(
        part.startswith("````md\n") and part.endswith("\n````\n") for part in parts_of(markdown, 40)
    )


def test_a_formula_is_closed_and_reopened():
    parts = parts_of("$$\n" + "a + b \\\\\n" * 50 + "$$\n", 40)
    assert len(parts) > 2
    assert all(part.startswith("$$\na") and part.endswith("\\\\\n$$\n") for part in parts)


def test_a_long_paragraph_is_cut_between_sentences():
    parts = parts_of(SENTENCE * 40, 50)
    assert "".join(parts) == SENTENCE * 40
    assert all(part.endswith("quay. ") for part in parts)


def test_text_without_spaces_is_cut_after_its_full_stops():
    parts = parts_of("渡轮靠岸的时候，港口已经安静下来。" * 40, 50)
    assert len(parts) > 5
    assert all(part.endswith("。") and estimate_tokens(part) <= 50 for part in parts)


@pytest.mark.parametrize(
    "span",
    [
        "[a link. With stops](https://example.com/a.b)",
        "[![a b](https://example.com/i.png)](https://example.com/)",
        "`some code. More code`",
        "**very bold. Words here**",
    ],
)
def test_inline_markup_is_not_cut_in_two(span):
    parts = parts_of(f"see {span} " * 40, 45)
    assert sum(part.count(span) for part in parts) == 40


def test_a_cut_does_not_make_a_heading_or_a_list_of_what_follows():
    for part in parts_of("one # two - three 1. four > five " * 40, 20):
        assert [child.tag for child in tree(part).find("body")] == ["p"]


@pytest.mark.parametrize("row", [0, 1])
def test_a_cell_larger_than_a_part_goes_on_in_the_same_column(row):
    lines = ["| a | b | c |", "| x | y | z |"]
    lines[row] = f"| first | {SENTENCE * 30}| last |"
    parts = parts_of(f"{lines[0]}\n|---|---|---|\n{lines[1]}\n", 60)
    assert all(estimate_tokens(part) <= 60 for part in parts)
    middles = [text for part in parts for text in tree(part).xpath("//tr/*[2]/text()")]
    assert " ".join(middles).count("ferry") == 30
    assert sum(tree(part).xpath("count(//tr/*[3][. = 'last'])") for part in parts) == 1


def test_one_huge_word_is_still_cut_to_the_budget():
    word = "0f3a" * 2000
    parts = parts_of(f"```\n{word}\n```\n", 100)
    assert all(estimate_tokens(part) <= 100 for part in parts)
    assert "".join(part[4:-5] for part in parts) == word


def test_a_part_deep_in_a_huge_block_reads_only_its_own_lines(monkeypatch):
    markdown = table(50_000)
    offset = markdown.index("| port40000 ")
    lines = []
    read_line = blocks._read_line
    monkeypatch.setattr(blocks, "_read_line", lambda *at: lines.append(1) or read_line(*at))
    text, _ = next_part(markdown, Position(offset, (0,)), len(markdown), 100)
    assert text.startswith("| Port | Range |\n| --- | ---: |\n| port40000 |")
    assert len(lines) < 50


def indented(marker, body):
    first, *rest = body.splitlines()
    indent = "> " if marker == "> " else " " * len(marker)
    return "\n".join([marker + first, *((indent + line).rstrip() for line in rest)]) + "\n"


def words(most):
    return st.integers(1, most).map(lambda count: " ".join(["WORD"] * count))


LEAVES = st.one_of(
    words(60).map("{}\n".format),
    words(4).map("## {}\n".format),
    st.lists(words(25), min_size=1, max_size=9).map(
        lambda rows: "```c\n{}\n```\n".format("\n".join(rows))
    ),
    st.lists(words(25), min_size=1, max_size=9).map(
        lambda rows: "| a | b |\n|---|---|\n" + "".join(f"| {row} | WORD |\n" for row in rows)
    ),
)
DOCUMENTS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("\n".join),
        st.builds(indented, st.sampled_from(["- ", "1. ", "> "]), inner),
    ),
    max_leaves=8,
)


def words_by_block(markdown):
    """Each numbered word with the kind of block that a real parser finds it in."""
    return [
        (word, {"code": "code", "td": "cell"}.get(element.tag, "text"))
        for text in tree(markdown).xpath("//text()")
        for element in [text.getparent().getparent() if text.is_tail else text.getparent()]
        for word in re.findall(r"w\d+", text)
    ]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(DOCUMENTS, st.integers(50, 200))
def test_every_word_appears_once_in_order_in_the_same_kind_of_block(template, max_tokens):
    numbers = iter(range(10**6))
    markdown = re.sub("WORD", lambda _: f"w{next(numbers)}", template)
    parts = parts_of(markdown, max_tokens)
    assert [pair for part in parts for pair in words_by_block(part)] == words_by_block(markdown)
    assert all(estimate_tokens(part) <= max_tokens for part in parts)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.sampled_from([*"\n\n\n >-|`$\t\r#[]*", "```", "|-|\n", "1. ", "    ", "é", "[^1]: "]),
        max_size=60,
    ),
    st.integers(1, 30),
)
def test_any_text_and_any_budget_come_to_an_end_with_nothing_lost(pieces, max_tokens):
    markdown = "".join(pieces)
    joined = iter("".join(parts_of(markdown, max_tokens)))
    assert all(character in joined for character in markdown)
