"""What is not content goes, wherever it stands, and `explain` says why."""

# ruff: noqa: E501  (a page reads best on one line)

import json

import pytest

import clipdown
from clipdown.parse import parse_html
from tests.support.sites import PARAGRAPHS, SENTENCES, SITES, document, with_landmarks

TITLE = "<h1>Siting a gauge</h1>"
OPENING, CLOSING = "".join(PARAGRAPHS[:3]), "".join(PARAGRAPHS[3:])
ARTICLE = f"<article>{TITLE}{OPENING}{CLOSING}</article>"
PARTNERS = (
    "We and our partners store cookies on your device to measure audiences and tailor advertising."
)

AMID = {
    "share bar": "<div class=share-buttons><a href=https://social.example/s>Share this story</a></div>",
    "sign-up box": "<div class=newsletterBox><p>Get our Friday email.</p><input type=email><button>Join</button></div>",
    "advert": "<div class=ad-slot><span>Advertisement</span></div>",
    "related links": "<aside class=related-articles><h3>Read more</h3><a href=/u>Ten best umbrellas</a></aside>",
    "feedback widget": "<div class=feedback><p>Was this page useful?</p><button>Yes</button><button>No</button></div>",
    "controls": "<div class=page-actions><button>Copy for LLM</button><button>View as text</button></div>",
    "breadcrumbs": "<ol class=breadcrumb><li><a href=/>Home</a><li><a href=/g>Guides</a></ol>",
    "menu": "<nav><a href=#a>Distance</a> <a href=#b>Height</a></nav>",
}
AROUND = {
    "cookie notice": f"<div id=cookie-banner><p>{PARTNERS}</p><button>Accept all</button></div>",
    "dialog": f"<div class=x9f role=dialog><h2>Your choices</h2><p>{PARTNERS}</p><p>Choose well.</p></div>",
    "sidebar": "<aside><h3>Popular</h3><a href=/u>Ten best umbrellas</a> <a href=/w>Boots</a></aside>",
    "previous and next links": "<div class=pager><a href=/1>Earlier: Buying</a> <a href=/3>Later: Cleaning</a></div>",
}


def convert(body, **options):
    return clipdown.convert(document(body), "https://club.example/guides/siting", **options)


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("reason", AMID)
def test_clutter_amid_the_content_goes(reason, site):
    page = convert(
        site(f"<article>{TITLE}{OPENING}{AMID[reason]}{CLOSING}</article>"), explain=True
    )
    assert page.markdown == convert(ARTICLE).markdown
    assert reason in [row.reason for row in page.left_out]


@pytest.mark.parametrize("reason", AROUND)
@pytest.mark.parametrize("content", [ARTICLE, f"{TITLE}<p>The weir path is closed.</p>"])
def test_clutter_around_the_content_goes_even_when_it_is_longer(reason, content):
    page = convert(f"<main>{content}</main>{AROUND[reason]}", explain=True)
    assert page.markdown == convert(content).markdown
    assert [row.reason for row in page.left_out] == [reason]


def test_explain_names_each_part_and_changes_nothing():
    html = document(with_landmarks(ARTICLE) + AROUND["cookie notice"])
    page = clipdown.convert(html, explain=True)
    assert [(row.reason, row.selector, row.words, row.text[:19]) for row in page.left_out] == [
        ("site header", "body > header", 6, "Home Station finder"),
        ("footer", "body > footer", 9, "© Valley Weather Cl"),
        ("cookie notice", "div#cookie-banner", 17, "We and our partners"),
    ]
    assert all(parse_html(html)[0].cssselect(row.selector) for row in page.left_out)
    plain = clipdown.convert(html)
    assert (plain.markdown, plain.left_out) == (page.markdown, ())


@pytest.mark.parametrize("classes", [("wide", "narrow"), ("copy", "copy")])
def test_a_copy_for_another_screen_appears_once(classes):
    copies = "".join(f"<div class={name}>{OPENING}</div>" for name in classes)
    page = convert(with_landmarks(f"{TITLE}{copies}{CLOSING}"), explain=True)
    assert [page.markdown.count(sentence) for sentence in SENTENCES] == [1] * len(SENTENCES)
    assert "a copy of text that was kept" in [row.reason for row in page.left_out]


def test_the_same_words_in_another_order_are_no_copy():
    page = convert(
        f"{TITLE}<p class=mobile>Dogs often chase cats</p><div>Cats often chase dogs</div>"
    )
    assert "Dogs often chase cats\n\nCats often chase dogs" in page.markdown


def test_a_quoted_post_is_no_copy():
    page = convert(
        f"{TITLE}<div class=post>{OPENING}</div><div class=post><blockquote>{OPENING}</blockquote><p>Agreed.</p></div>"
    )
    assert page.markdown.count(SENTENCES[0]) == 2


def test_lines_on_either_side_of_clutter_stay_apart():
    page = convert(f"<div>{TITLE}{SENTENCES[0]}{AMID['advert']}{SENTENCES[1]}</div>")
    assert f"{SENTENCES[0]}\n\n{SENTENCES[1]}" in page.markdown


def test_pictures_go_and_stay_with_what_is_around_them():
    page = convert(
        "<header><img src=/logo.png alt=Logo></header><div class=ad><img src=/buy.png alt=Buy></div>"
        f"<main><img src=/lead.jpg alt=Lead>{TITLE}{OPENING}<p><img src=/mid.jpg alt=Middle></p>"
        "<div class=share><a href=https://social.example/><img src=/icon.png alt=Post></a></div>"
        f"{CLOSING}<figure><img src=/end.jpg alt=End></figure></main>"
        "<footer><img src=/badge.png alt=Badge></footer>"
    )
    names = ["logo", "buy", "lead", "mid", "icon", "end", "badge"]
    assert [name for name in names if f"/{name}." in page.markdown] == ["lead", "mid", "end"]


def test_a_gallery_keeps_its_pictures():
    pictures = "".join(f"<div><img src=/{n}.jpg alt=Cloud></div>" for n in range(5))
    assert convert(with_landmarks(pictures)).image_count == 5


@pytest.mark.parametrize("tag", ["nav", "footer", "aside", "dialog open"])
def test_a_page_that_is_all_furniture_is_not_empty(tag):
    assert "Station finder" in convert(f"<{tag}><a href=/s>Station finder</a>").markdown


def test_content_inside_an_unclosed_menu_is_found():
    page = convert(f"<nav><ul><li><a href=/>Home</a></ul>{ARTICLE}")
    assert all(sentence in page.markdown for sentence in SENTENCES)


def test_a_thread_in_noscript_is_the_content_of_an_app_shell():
    page = convert(f"<div id=app>Loading</div><noscript>{ARTICLE}</noscript>")
    assert all(sentence in page.markdown for sentence in SENTENCES)


def declaring(thing, body):
    script = f'<script type="application/ld+json">{json.dumps(thing)}</script>'
    return clipdown.convert(document(body, head=script)).markdown


def test_an_app_shell_gives_the_article_that_it_declares():
    thing = {"@type": "NewsArticle", "articleBody": f"{OPENING}<p>Is 1 &lt; 2?</p>"}
    for shell in ("<div id=app></div>", with_landmarks("")):
        assert declaring(thing, shell).rstrip().endswith("\n\n".join([*SENTENCES[:3], "Is 1 < 2?"]))
    assert "Station finder" not in declaring(thing, with_landmarks(""))


def test_an_app_shell_gives_the_product_that_it_declares():
    offer = {"price": 24.99, "priceCurrency": "GBP"}
    thing = {"@type": "Product", "description": " ".join(SENTENCES[:2]), "offers": [offer]}
    assert f"24.99 GBP\n\n{SENTENCES[0]}" in declaring(thing, with_landmarks(TITLE))


def test_declared_text_is_not_added_to_a_page_that_shows_its_content():
    assert declaring({"articleBody": OPENING}, f"{TITLE}{OPENING}").count(SENTENCES[0]) == 1
    assert "partners" not in declaring({"articleBody": PARTNERS * 20}, ARTICLE)


def links(count):
    return "".join(f"<li><a href=/r/{n}>Rubric {n}</a></li>" for n in range(count))


def test_a_large_menu_is_explained_with_all_its_words():
    page = convert(f"<nav><ul>{links(50)}</ul></nav><main>{ARTICLE}</main>", explain=True)
    assert [(row.reason, row.words) for row in page.left_out] == [("menu", 100)]
    assert page.markdown == convert(ARTICLE).markdown


@pytest.mark.parametrize("frame", ["{}", f"<main>{TITLE}{{}}</main>"])
def test_a_menu_that_is_the_content_keeps_every_link(frame):
    assert convert(frame.format(f"<nav><ul>{links(50)}</ul></nav>")).link_count == 50
