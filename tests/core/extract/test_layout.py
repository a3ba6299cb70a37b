"""The arrays say what a plain walk of the tree would."""

from hypothesis import given, settings
from hypothesis import strategies as st

import clipdown
from clipdown.extract.layout import read_layout
from clipdown.extract.names import read_names
from clipdown.extract.roles import Role
from clipdown.extract.text import measure_text
from clipdown.parse import parse_html
from clipdown.tree import raw_text


def layout_of(html):
    return read_layout(parse_html(html)[0].find("body"))


def test_blocks_are_cut_at_block_tags_and_live_in_the_smallest_box():
    layout = layout_of(
        "<div>One <b>two</b><p><a>three</a></p> <i>four</i> five</div>" + "<a><p>six</p></a>"
    )
    blocks = [layout.text_of(block, block + 1) for block in range(len(layout))]
    assert blocks == ["One two", "three", "four five", "six"]
    assert [layout.boxes.elements[home].tag for home in layout.home] == ["div", "a", "div", "p"]


def test_a_page_with_no_text_has_no_layout():
    assert layout_of("<div> <img src=a.png>\n</div>") is None


def test_a_page_with_signs_and_no_words_is_kept():
    assert clipdown.convert("<p>→</p><p>★ ★</p>", explain=True).markdown == "→\n\n★ ★\n"


def test_words_and_links_are_counted_in_any_script():
    html = "<p>Rain fell, <a href=/a>see here</a>.<p>Шёл <a href=#b>дождь</a><p>今天下雨了啊。"
    text = measure_text(layout_of(html), "https://club.example/")
    assert text.words.tolist() == [4, 2, 3]
    assert (text.linked.tolist(), text.jumps.tolist()) == ([2, 1, 0], [0, 1, 0])
    assert text.ends_sentence.tolist() == [True, False, True]


def test_names_are_read_by_whole_words_in_any_spelling():
    classes = ["side-nav", "MainMenu", "x_navbar2", "canvas", "menus-ü", "", "navy"]
    layout = layout_of("".join(f"<div class='{name}'>text</div>" for name in classes))
    menus = read_names(layout.boxes).suggest(Role.MENU)
    assert menus[1:].tolist() == [True, True, True, False, True, False, False]


TAGS = [
    "div",
    "p",
    "span",
    "a href=/",
    "li",
    "nav",
    "h1",
    "main",
    "button",
    "section id=s",
    "div class=ad",
    "pre",
    "figure",
]
MARKUP = st.lists(
    st.sampled_from([f"<{tag}>" for tag in TAGS])
    | st.sampled_from([f"</{tag.split()[0]}>" for tag in TAGS])
    | st.sampled_from(["word ", "A whole sentence, this one.", " ", "—", "雨", "<img src=/a.png>"]),
    max_size=40,
).map("".join)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(MARKUP)
def test_any_markup_is_laid_out_rightly_and_keeps_some_text(markup):
    layout = layout_of(markup + "end")
    boxes = layout.boxes
    for box, element in enumerate(boxes.elements):
        held = layout.text_of(boxes.start[box], boxes.stop[box])
        assert "".join(held.split()) in "".join(raw_text(element).split())
        assert boxes.elements[box + 1 : boxes.end[box]] == [
            inner for inner in element.iterdescendants() if inner in boxes.elements
        ]
    for block, home in enumerate(layout.home):
        holders = ((boxes.start <= block) & (block < boxes.stop)).nonzero()[0]
        assert home == holders[-1]
    assert clipdown.convert(markup + "end", explain=True).markdown.strip()
