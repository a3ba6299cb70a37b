import pytest

from clipdown.markdown import write_markdown
from clipdown.normalize import place_title
from tests.support.rendered import body_of


@pytest.mark.parametrize(
    ("html", "title", "markdown"),
    [
        ("<p>a</p>", "Rain", "# Rain\n\na"),
        ("<p>Today</p><h1>Rain’s end</h1>", "Rain's end", "Today\n\n# Rain’s end"),
        ("<h2>Rain</h2><p>a</p>", "Rain", "# Rain\n\na"),
        ("<h1>Rain</h1><p>a</p><h1>Rain</h1>", "Rain", "# Rain\n\na"),
        ("<h3>News</h3><h1>Rain</h1><p>a</p>", "Rain", "# Rain\n\n### News\n\na"),
        ("<h1>Siting a gauge</h1>", "Siting a rain gauge: 5 tips", "# Siting a gauge"),
        ("<h1>Art</h1>", "Getting started", "# Getting started\n\n# Art"),
        ("<div>Rain</div><p>a</p>", "Rain", "# Rain\n\na"),
        ("<ul><li><h1>Rain</h1>a</li></ul>", "Rain", "# Rain\n\n- a"),
        ("<p>a</p>", "\x1b[2J<b>[x](y)\x07\n#", "# \\<b>[x\\](y) \\#\n\na"),
    ],
)
def test_the_title_is_the_first_heading_once(html, title, markdown):
    body = body_of(html)
    place_title(body, title)
    assert write_markdown(body) == markdown + "\n"
