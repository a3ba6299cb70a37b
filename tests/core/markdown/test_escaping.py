import pytest

from clipdown.markdown.characters import clean_text
from clipdown.markdown.escaping import escape_text, fence, link_destination
from tests.support.rendered import markdown_of, render, shown_text


@pytest.mark.parametrize(
    "text",
    [
        "snake_case and _private",
        "3 * 4 * 5 and a footnote*",
        "a < b > c & d, R&D, <3",
        "C:\\Users\\ann and a \\ b",
        "array[0] and [1] (see above)",
        "C# and #1 and #hashtag",
        "~5 min (~10 km) and one ` tick",
        "1.5 litres - 2 + 3 = 4 | 5",
        "-5 degrees!",
        "$5 or $10",
    ],
)
def test_what_is_not_markup_is_left_alone(text):
    assert markdown_of(f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>") == text


@pytest.mark.parametrize(
    "text",
    [
        *("# a", "a #", "> a", "- a", "1. a", "---", "***", "```a", "~~~", "*a*", "`a`", "&amp;"),
        *("[a](b)", "a]", "[a]: b", "[^1]", "<script>alert(1)</script>", "<a@b.c>", "a\\"),
    ],
)
def test_escaped_text_is_text_in_every_place(text):
    escaped = escape_text(text)
    page = render(f"{escaped}\n\n# {escaped}\n\n- {escaped}\n\n[{escaped}](x)")
    assert [shown_text(block) for block in page] == [text] * 4
    assert [element.tag for element in page.iterdescendants()] == ["p", "h1", "ul", "li", "p", "a"]


def test_a_tag_that_could_run_is_inert_even_where_backslashes_are_ignored():
    assert escape_text("<script> <img onerror=x> <T>") == "&lt;script> &lt;img onerror=x> \\<T>"


def test_lines_cannot_become_a_table():
    assert render(markdown_of("<p>a | b<br>--- | ---</p>")).find("table") is None


def test_a_fence_is_longer_than_any_inside():
    assert fence("````\n\x1b[31ma\x07", "c++ `x`") == "`````c++x\n````\na\n`````"


@pytest.mark.parametrize(
    ("url", "written"),
    [("/a b", "/a%20b"), ("/(a)", "/(a)"), ("/a)(", "/a%29%28"), ("?a&copy;", "?a&amp;copy;")],
)
def test_link_destinations(url, written):
    assert link_destination(url) == written


def test_scripts_and_emoji_keep_the_invisible_characters_that_they_need():
    wales = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
    text = f"می\u200cخواهم ❤\ufe0f\u200d🔥 葛\U000e0100 {wales}\ta\n"
    assert clean_text(text) == text


def test_a_flag_cannot_carry_a_message():
    assert clean_text("\U0001f3f4\U000e0068\U000e0069\U000e007f\x9b\x7f") == "\U0001f3f4"
