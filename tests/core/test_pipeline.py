import pytest
import yaml

import clipdown
from tests.support.pages import PROSE, page

URL = "https://site.example/docs/a"
SITE = page(
    '<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>'
    f'<main><h1>Siting a gauge</h1><p>{PROSE}</p><p class="aside">See the <a href="map">map</a> '
    'before you dig a hole for the post.</p><img src="g.jpg" alt="A gauge">'
    '<ul><li>one</li><li class="x">two</li></ul>'
    "<table><tr><th>Site</th><th>Rain</th></tr><tr class='x'><td>Mill</td><td>4</td></tr></table>"
    '<pre><code class="language-sh">a\n  b</code></pre></main>'
)


def test_the_defaults():
    document = clipdown.convert(SITE, URL)
    assert document.markdown.startswith(f"# Siting a gauge\n\n{PROSE}\n")
    assert "[map](https://site.example/docs/map)" in document.markdown
    assert "![A gauge](https://site.example/docs/g.jpg)" in document.markdown
    assert "Shop" not in document.markdown
    assert (document.url, document.title, document.source) == (URL, "Siting a gauge", "file")
    assert (document.link_count, document.image_count, document.next_cursor) == (1, 1, None)


def test_the_whole_page():
    assert "[Shop](https://site.example/shop)" in clipdown.convert(SITE, URL, "page").markdown


def test_without_links_and_images():
    markdown = clipdown.convert(SITE, URL, links=False, images=False).markdown
    assert "See the map before" in markdown
    assert "site.example" not in markdown


@pytest.mark.parametrize(
    ("select", "expected"),
    [
        ("nav a", "[Home](https://site.example/)\n\n[Shop](https://site.example/shop)\n"),
        ("li.x", "- two\n"),
        ("ul, li", "- one\n- two\n"),
        ("pre > code", "```sh\na\n  b\n```\n"),
    ],
)
def test_select(select, expected):
    assert clipdown.convert(SITE, URL, select=select).markdown == expected


def test_selected_rows_stay_a_table():
    assert "| Mill | 4 |" in clipdown.convert(SITE, select="tr").markdown


def test_exclude_applies_inside_a_selection():
    assert clipdown.convert(SITE, select="ul", exclude="li:first-child").markdown == "- two\n"
    assert "dig a hole" not in clipdown.convert(SITE, exclude=".aside").markdown
    with pytest.raises(clipdown.EmptyError):
        clipdown.convert(SITE, select="li", exclude="main")


@pytest.mark.parametrize("css", ["p[", "a::before", "svg|a", "p:nonsense"])
def test_a_wrong_selector_is_named(css):
    with pytest.raises(clipdown.InvalidRequestError, match="CSS selector"):
        clipdown.convert(SITE, select=css)


def test_a_selector_that_matches_nothing_is_named():
    with pytest.raises(clipdown.EmptyError, match="#missing"):
        clipdown.convert(SITE, select="#missing")


@pytest.mark.parametrize("title", ["a: b # c", "- [x] &amp;d 'e\" ---", "null", "2024", "日本 🌧"])
def test_front_matter_is_yaml(title):
    document = clipdown.convert(page(title=title), URL, front_matter=True)
    assert (
        next(yaml.safe_load_all(document.markdown.split("\n---\n")[0]))["title"] == document.title
    )


@pytest.mark.parametrize("html", ["", b"", page(""), page("<div> &nbsp; </div><script>a</script>")])
def test_no_content_is_an_error(html):
    with pytest.raises(clipdown.EmptyError):
        clipdown.convert(html)


@pytest.mark.parametrize(
    "saved",
    [
        lambda html: html.encode("utf-8-sig"),
        lambda html: html.encode("utf-16"),
        lambda html: "\ufeff" + html,
        lambda html: b"\xfe\xff" + html.encode("utf-16-be"),
        lambda html: html.encode("cp1252"),
        lambda html: html.replace("\n", "\r\n").encode(),
        lambda html: html.replace("<p", "<P").replace("<li", "<LI").replace("class=", "CLASS="),
    ],
)
def test_a_page_as_people_save_it(saved):
    html = SITE.replace("one", "café “one” €1")
    assert clipdown.convert(saved(html), URL).markdown == clipdown.convert(html, URL).markdown


def test_limits_and_wrong_types():
    with pytest.raises(clipdown.TooLargeError):
        clipdown.convert(b" " * 50_000_001)
    with pytest.raises(clipdown.UnsupportedTypeError):
        clipdown.convert(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01")
    with pytest.raises(clipdown.InvalidRequestError):
        clipdown.convert(None)
    with pytest.raises(clipdown.InvalidRequestError, match="control character"):
        clipdown.convert(SITE, "https://a.exa\x00mple/")
