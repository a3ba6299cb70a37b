"""Keys, scope and layout: what follows from a URL alone."""

import pytest

from clipdown.archive.crawl.keys import split_link
from clipdown.archive.crawl.layout import relative_link, wanted_path
from clipdown.archive.crawl.scope import Scope, start_folder

SITE = "https://x.test"


@pytest.mark.parametrize(
    ("url", "key", "place"),
    [
        ("HTTPS://X.test:443", "/", ""),
        (f"{SITE}/a/../%7eb/%c3%a9#caf%C3%A9", "/~b/%C3%A9", "café"),
        (f"{SITE}/é?", "/%C3%A9", ""),
        (f"{SITE}/a%2Fb", "/a%2Fb", ""),
        (f"{SITE}/a?utm_source=x&page=2&fbclid=1&ref=main", "/a?page=2&ref=main", ""),
        (f"{SITE}/#/", "/", ""),
        (f"{SITE}/#!", "/", "!"),
        (f"{SITE}/#/?id=top", "/", "top"),
        (f"{SITE}/#/guide?id=set-up", "/#/guide", "set-up"),
        (f"{SITE}/#/item?id=7&utm_medium=m", "/#/item?id=7", ""),
        (f"{SITE}/#/item?id=7", "/#/item?id=7", ""),
        (f"{SITE}/#!/guide#part", "/#!/guide", "part"),
    ],
)
def test_keys(url, key, place):
    assert split_link(url) == (SITE + key, place)


@pytest.mark.parametrize(
    "url", ["mailto:a@x.test", "#here", "http://[", "", "https://x.test:port/"]
)
def test_what_is_no_page(url):
    assert split_link(url) is None


@pytest.mark.parametrize(
    ("typed", "final", "links", "folder"),
    [
        ("/docs/intro.html", "/docs/intro.html", [], "/docs/"),
        ("/docs", "/docs/", [], "/docs/"),
        ("/docs", "/docs", ["/docs/install", "/blog"], "/docs/"),
        ("/docs/intro", "/docs/intro", ["/docs/install"], "/docs/"),
        ("/docs/", "/docs/intro/", [], "/docs/"),
        ("/", "/en/latest/", [], "/"),
        ("/old/", "/new/start", [], "/new/"),
    ],
)
def test_the_folder_of_a_start(typed, final, links, folder):
    assert start_folder(SITE + typed, SITE + final, [SITE + link for link in links]) == folder


@pytest.mark.parametrize(
    ("url", "include", "exclude", "code"),
    [
        (f"{SITE}/docs/a", [], [], None),
        (f"{SITE}/docs", [], [], None),
        ("http://x.test/docs/a", [], [], None),
        (f"{SITE}/docs-old/a", [], [], "outside_folder"),
        ("https://x.test.evil.test/docs/", [], [], "off_site"),
        (f"{SITE}:8443/docs/", ["*"], [], "off_site"),
        (f"{SITE}/blog/a", ["/blog/*"], [], None),
        (f"{SITE}/docs/a", ["/blog/*"], [], "not_included"),
        (f"{SITE}/docs/v1/a", ["/docs/"], ["*/v1/*"], "excluded"),
        (f"{SITE}/docs/a?print=1", [], ["?print"], "excluded"),
        (f"{SITE}/docs/%C3%A9.pdf", [], ["é*.pdf"], "excluded"),
        (f"{SITE}/docs/a.pdf.html", [], ["*.pdf"], None),
        (f"{SITE}/docs/all.ZIP", [], [], "unsupported_type"),
        (f"{SITE}/docs/node.js", [], [], None),
        (f"{SITE}/docs/a/b/a/b/a/b/a/b/", [], [], "trap"),
    ],
)
def test_scope(url, include, exclude, code):
    assert Scope([("x.test", "/docs/")], include, exclude).objection(url) == code


@pytest.mark.parametrize(
    ("key", "path"),
    [
        ("/", "index"),
        ("/guide/", "guide/index"),
        ("/guide/os.path.html", "guide/os.path"),
        ("/list.php?page=2&a=b/c", "list_page=2&a=b-c"),
        ("/app/index.html#/guide/intro", "app/guide/intro"),
        ("/#!/guide/?tab=2", "guide/index_tab=2"),
        ("/..%2F..%2Fetc/%2E%2E%5Cx", "etc/x"),
        ("/#/../../x", "_/_/x"),
        ("/.git/aux.html", "git/aux_"),
        ("/" + "folder/" * 50 + "leaf", "folder/" * 14 + "leaf"),
    ],
)
def test_paths_mirror_the_site(key, path):
    folders, stem = wanted_path(SITE + key, under_host=False)
    assert "/".join([*folders, stem]) == path


@pytest.mark.parametrize(
    ("source", "target", "link"),
    [
        ("a.md", "b/c d (1).md", "b/c%20d%20%281%29.md"),
        ("a/b/c.md", "a/d.md", "../d.md"),
        ("a/b.md", "a/b.md", "b.md"),
        ("a/b.md", "ab/c#.md", "../ab/c%23.md"),
    ],
)
def test_relative_links(source, target, link):
    assert relative_link(source, target) == link
