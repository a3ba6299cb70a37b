import pytest
from lxml import etree

from clipdown.parse import parse_html


def body_of(html, charset=None):
    return etree.tostring(parse_html(html, charset)[0].find("body"), encoding=str)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1><p>a</p></h1>", "<h1><p>a</p></h1>"),
        ("<p>a</p></body></html><p>b", "<p>a</p><p>b</p>"),
        ("<p>a\ud800b<p>c", "<p>ab</p><p>c</p>"),
        ("<o:p x-on:click='go'>a &amp; b</o:p>", '<o:p x-on:click="go">a &amp; b</o:p>'),
        ("<svg xmlns:x='y'><title>a</title></svg>", "<svg><title>a</title></svg>"),
        ('<pre>&lt;svg xmlns="a"&gt;</pre>', '<pre>&lt;svg xmlns="a"&gt;</pre>'),
        ("a<!-- b -->c", "ac"),
        ("<p>a\x0cb", "<p>a b</p>"),
    ],
    ids=ascii,
)
def test_the_tree_is_a_browsers(html, expected):
    assert body_of(html) == f"<body>{expected}</body>"


def test_nothing_is_lost_in_deep_nesting():
    assert "bottom" in body_of("<div>" * 5000 + "bottom")


def test_a_frameset_has_a_body_too():
    assert body_of("<frameset><frame src=a></frameset>") == "<body/>"
