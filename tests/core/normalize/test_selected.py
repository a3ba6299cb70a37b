"""What `finish` makes of a tree that selection has cut, and of a part that a person selected."""

import pytest

from clipdown import normalize
from clipdown.markdown import write_markdown
from clipdown.models import Capture
from clipdown.options import Options
from clipdown.pipeline import convert_capture
from clipdown.tree import drop
from tests.support.rendered import body_of, markdown_of

NOTED = (
    '<p>A<sup><a href="#a">1</a></sup></p><nav>menu</nav><aside>B<sup><a href="#b">2</a></sup>'
    '</aside><ol><li id="a">one<sup><a href="#c">3</a></sup><li id="b">two<li id="c">three</ol>'
)


def without(tag, html):
    body = body_of(html)
    normalize.prepare(body, None)
    drop(body.find(tag))
    normalize.finish(body, None)
    return write_markdown(body)


def test_notes_that_were_cut_come_back_with_those_that_they_cite():
    assert without("ol", NOTED).endswith("B[^2]\n\n[^1]: one[^3]\n\n[^2]: two\n\n[^3]: three\n")


def test_a_note_whose_marker_was_cut_stays_as_text():
    assert "\n2. two\n" in without("aside", NOTED)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<ol start="4"><li>ur</li><li>fi</li></ol>', "4. ur\n5. fi\n"),
        ('<table role="table"><tr><td>a<td>1</table>', "| | |\n| --- | --- |\n| a | 1 |\n"),
        ("<table><tr><td>part of a cell</table>", "part of a cell\n"),
        ('<pre class="language-c"><span class="line">  a;</span></pre>', "```c\n  a;\n```\n"),
    ],
)
def test_an_excerpt(html, markdown):
    capture = Capture(html, excerpt=True, headers={"content-type": "text/html"})
    assert convert_capture(capture, Options()).document.markdown == markdown


def test_without_links_or_pictures_the_words_stay():
    html = '<p><a href="/a">a</a> <img src="/b.png" alt="b"> <a href="/c"><img src=c.png alt=c></a>'
    assert markdown_of(html, links=False, images=False) == "a c"


def test_without_a_base_addresses_stay_relative():
    assert markdown_of('<a href="../a b">a</a>', url=None) == "[a](../a%20b)"


def test_a_page_that_waits_for_its_script_is_kept_but_a_second_copy_is_not():
    posts = "".join(f"<p>Post number {n} says that it rained all day.</p>" for n in range(20))
    cloaked = f'<div style="display:none">{posts}</div>'
    assert markdown_of(f"<p>Loading</p>{cloaked}").count("Post") == 20
    assert markdown_of(posts + cloaked).count("Post") == 20


def test_a_thread_for_readers_without_scripts_is_kept_only_where_it_is_the_page():
    thread = "<noscript>" + "<p>It rained all day.</p>" * 30 + "</noscript>"
    assert markdown_of(f"<p>Forum</p>{thread}").count("rained") == 30
    assert "rained" not in markdown_of("<p>It was dry all day.</p>" * 60 + thread)
