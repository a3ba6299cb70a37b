import json
from dataclasses import asdict

import pytest
from lxml import etree

from clipdown.metadata import read_metadata
from clipdown.models import Metadata
from clipdown.parse import parse_html

PROSE = "<p>" + "The ferry came in late and nobody was waiting on the quay. " * 3 + "</p>"


def read(html, url="https://www.harbour-news.example/story"):
    return read_metadata(parse_html(html)[0], url)


def linked(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


def meta(name, content):
    return f'<meta {"property" if ":" in name else "name"}="{name}" content="{content}">'


def article(head="", foot="", after=""):
    return f"<title>Tides</title><article><h1>Tides</h1>{head}{PROSE * 6}{foot}</article>{after}"


def test_everything_from_json_ld():
    html = "<html lang=en_gb>" + linked(
        {"@type": "WebSite", "name": "Harbour News"},
        {"@type": "Person", "@id": "#ada", "name": "Ada Lee"},
        {
            "@type": ["https://schema.org/NewsArticle"],
            "headline": "Tides &amp; moons",
            "author": [{"@id": "#ada"}, "Bo Chen"],
            "datePublished": "2024-03-05T23:30:00-08:00",
            "dateModified": "2025-01-01",
            "description": "Why the sea\nmoves.",
        },
    )
    assert read(html) == Metadata(
        "Tides & moons",
        "Ada Lee; Bo Chen",
        "2024-03-05",
        "Harbour News",
        "en-GB",
        "Why the sea moves.",
    )


def test_everything_from_meta_tags():
    fields = {
        "og:title": "Tides | The Bugle",
        "og:site_name": "The Bugle",
        "article:author": "https://example.com/ada",
        "author": "By Ada Lee, Senior Editor",
        "article:published_time": "Tue, 05 Mar 2024 10:00:00 GMT",
        "og:locale": "zh_hant_tw",
        "description": "Why.",
    }
    html = "".join(meta(*field) for field in fields.items())
    assert read(html) == Metadata(
        "Tides", "Ada Lee", "2024-03-05", "The Bugle", "zh-Hant-TW", "Why."
    )


def test_a_page_that_states_nothing():
    assert read(PROSE) == Metadata()


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Tides - Harbour News</title>", "Tides"),
        ("<title>Harbour News » Tides</title>", "Tides"),
        ("<title>Tides | Science | The Bugle</title>", "Tides"),
        ("<title>Why the sea moves — The Bugle</title>", "Why the sea moves"),
        ("<title>Tides - a short history</title>", "Tides - a short history"),
        ("<title>Tides - Part 2</title>", "Tides - Part 2"),
        (
            "<title>Tides - A History - The Bugle</title><h1>Tides - A History</h1>",
            "Tides - A History",
        ),
        ("<title>潮汐的原因_海港新闻</title><h1>潮汐的原因</h1>", "潮汐的原因"),
        (
            "<title>Tides, explained (2024 guide)</title><h1>Why the sea moves</h1>",
            "Why the sea moves",
        ),
        ("<title>Tides · The Bugle</title><h1><a href=/>The Bugle</a></h1><h2>Tides</h2>", "Tides"),
        (
            "<title>Tides</title><div class=logo><h1>Bugle</h1></div><nav><h1>Menu</h1></nav>",
            "Tides",
        ),
        ("<title>Spring tides</title><h1>Subscribe</h1><h1>Spring tides</h1>", "Spring tides"),
        ("<title>Harbour News</title><h1>Tides</h1>", "Tides"),
        ("<title>Harbour News</title>", "Harbour News"),
        (
            "<h1>Why<br>the s<b>ea</b><a href=#a>¶</a><button>Copy</button><i hidden>x</i></h1>",
            "Why the sea",
        ),
        (
            "<title>Why the sea moves</title><h1><span>Science</span>Why the sea moves</h1>",
            "Why the sea moves",
        ),
        ("<body><svg><title>Icon</title></svg>", None),
    ],
)
def test_title(html, title):
    assert read(html).title == title


@pytest.mark.parametrize(
    ("html", "site"),
    [
        ("<title>Tides | The Bugle</title><h1>Tides</h1>", "The Bugle"),
        ("<title>Harbour News » Tides</title>", "Harbour News"),
        ("<title>Tides - Part 2</title>", None),
        ("<title>Tides</title>", None),
    ],
)
def test_site(html, site):
    assert read(html).site == site


@pytest.mark.parametrize(
    ("html", "author"),
    [
        (article("<p>By Ada Lee</p>"), "Ada Lee"),
        (article("<p>By Ada Lee and Bo van Dam | March 5, 2024</p>"), "Ada Lee; Bo van Dam"),
        (article("<p>Posted by <a href=/x>ada</a> on 5 March</p>"), "ada"),
        (article("<p>05.03.2024 von Jörg Müller</p>"), "Jörg Müller"),
        (
            article("<div class=author><span>Ada Lee</span><span>Science editor</span></div>"),
            "Ada Lee",
        ),
        (article("<a rel=author href=/a>Ada Lee</a>"), "Ada Lee"),
        (article("<span itemprop=author><span itemprop=name>Ada Lee</span></span>"), "Ada Lee"),
        (article("<p>作者：李明</p>"), "李明"),
        (
            article(foot='<footer><span class="author vcard"><a class=fn>ada</a></span></footer>'),
            "ada",
        ),
        (meta("author", "Harbour News") + article("<p class=byline>Ada Lee</p>"), "Ada Lee"),
        (meta("author", "Harbour News") + article(), "Harbour News"),
        (
            meta("citation_author", "Lee, Ada") + meta("citation_author", "Chen, Bo"),
            "Lee, Ada; Chen, Bo",
        ),
        (meta("author", "admin") + article(), None),
        (article("<p>By sending a letter you agree.</p>"), None),
        (article("<p>Photo by Bo Chen</p>"), None),
        (article("<blockquote><cite class=author>Bo Chen</cite></blockquote>"), None),
        (
            article(
                "<time>2024-03-05</time>", after="<div id=comments><a class=author>Bo</a></div>"
            ),
            None,
        ),
        ("<h1>Tides</h1><p>Short.</p><div id=comments><a class=author>Bo Chen</a></div>", None),
    ],
)
def test_author(html, author):
    assert read(html).author == author


@pytest.mark.parametrize(
    ("html", "published"),
    [
        (article('<time datetime="2024-03-05T10:00">yesterday</time>'), "2024-03-05"),
        (article("<p>March 5th, 2024 · 4 min read</p>"), "2024-03-05"),
        (article("<p>Ada Lee, 5. März 2024</p>"), "2024-03-05"),
        (article("<p>Updated 1 May 2025</p><p>Published 5 March 2024</p>"), "2024-03-05"),
        (article("<p>Updated 1 May 2025</p>"), "2025-05-01"),
        (article(foot="<p>Veröffentlicht am 05.03.2024</p>"), "2024-03-05"),
        (
            meta("date", "0001-01-01") + article("<span class=date>2024年3月5日</span>"),
            "2024-03-05",
        ),
        ("<html lang=en-US>" + article("<span class=date>03/05/2024</span>"), "2024-03-05"),
        ("<html lang=en>" + article("<span class=date>03/05/2024</span>"), None),
        (article("<p>The bridge opened on 5 March 2024 after delays.</p>"), None),
        (article("<p>The bridge opened on <time>2024-03-05</time> after delays.</p>"), None),
        (article("<table><tr><td>2024-03-05<td>High tide</table>"), None),
        (article("<span class=event-date>5 March 2024</span>"), None),
        (article(after="<footer>© 2024. <time>2024-03-05</time></footer>"), None),
        (article(after="<ol class=comments><li><time>2024-03-05</time></ol>"), None),
    ],
)
def test_published(html, published):
    assert read(html).published == published


def test_a_date_in_the_address():
    assert read(article(), "https://example.com/2024/03/05/tides/").published == "2024-03-05"
    assert read(article(), "https://example.com/2024/03/tides?d=/2024/03/05/").published is None


def test_an_index_does_not_take_its_teasers_authors_or_dates():
    teaser = "<article><time>2024-03-05</time><h2><a href=/s>Story</a></h2><p>By Bo</article>"
    stories = [{"@type": "BlogPosting", "headline": f"S{n}", "author": "Bo"} for n in range(3)]
    assert read(f"{linked(*stories)}<h1>Latest</h1>{teaser * 3}") == Metadata(title="Latest")


def test_a_product_does_not_take_its_reviewers():
    html = linked({"@type": "Product", "name": "Kettle"}, {"@type": "Review", "author": "Bo Chen"})
    html += "<h1>Kettle</h1><span class=author>Bo Chen</span><time>2024-03-05</time>"
    assert read(html) == Metadata(title="Kettle")


@pytest.mark.parametrize(
    "script",
    [
        "{",
        "[" * 5000,
        "null",
        '{"@type": 1, "@id": []}',
        '{"@type": "Article", "headline": {"name": [[]]}, "author": [1, {"@id": {}}]}',
    ],
)
def test_json_ld_that_is_broken_or_odd_is_passed_over(script):
    assert (
        read(f'<script type="application/ld+json">{script}</script><h1>Tides</h1>').title == "Tides"
    )


def test_no_field_holds_a_control_character():
    text = "Ada\x1b[31m\x07 \u202eLee\n\x85\ud800"
    thing = {
        "@type": "Article",
        "headline": text,
        "author": text,
        "publisher": "S" + text,
        "description": text,
    }
    fields = asdict(read(linked(thing)))
    assert set(fields.values()) == {"Ada Lee", "SAda Lee", None}


def test_the_tree_is_left_as_it_was():
    root, _ = parse_html(article("<p class=byline>By Ada Lee</p>"))
    before = etree.tostring(root)
    read_metadata(root, None)
    assert etree.tostring(root) == before
