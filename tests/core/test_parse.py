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


def test_for_text_keeps_what_later_steps_read():
    data = str([1] * 9000)
    html = (
        f"<script>first {data} last</script><script type='application/ld+json'>{data}</script>"
        "<svg><path d='M0'/><path data-c='78'/></svg>"
    )
    root, _ = parse_html(html, for_text=True)
    code, described = (script.text for script in root.iter("script"))
    assert (code[:5], len(code), code[-4:], described) == ("first", 10_000, "last", data)
    assert [dict(path.attrib) for path in root.iter("path")] == [{"data-c": "78"}]


def test_nothing_is_lost_in_deep_nesting():
    assert "bottom" in body_of("<div>" * 5000 + "bottom")


def test_a_frameset_has_a_body_too():
    assert body_of("<frameset><frame src=a></frameset>") == "<body/>"
