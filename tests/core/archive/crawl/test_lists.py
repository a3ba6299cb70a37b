import gzip

import pytest

from clipdown.archive.crawl.lists import MAX_LIST_BYTES, read_listing
from clipdown.archive.crawl.url_file import read_url_file
from clipdown.errors import InvalidRequestError, TooLargeError, UnsupportedTypeError

A, B = "https://x.test/a", "https://x.test/b?c=1&d=2"
SITEMAP = f"""<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
 xmlns:image="urn:image" xmlns:xhtml="urn:xhtml"><url><loc>
 {A} </loc><image:image><image:loc>https://x.test/i</image:loc></image:image>
 <xhtml:link href="https://x.test/de"/></url>
<url><loc>{B.replace("&", "&amp;")}</loc></url></urlset>"""


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP.encode(),
        gzip.compress(SITEMAP.encode()),
        b"\xef\xbb\xbf\n\n" + SITEMAP.encode(),
        SITEMAP.encode("utf-16"),
        SITEMAP.replace("&amp;", "&").encode(),
        SITEMAP.removesuffix("</urlset>").encode(),
        f"<urlset><url><loc>/a</loc></url><url><loc><![CDATA[{B}]]></loc></url></urlset>".encode(),
        f"{A}\r\n{B}\r\n".encode(),
        f'<feed><entry><link href="{A}"/></entry><entry><link href="{B}"/></entry></feed>'.encode(),
    ],
)
def test_sitemaps_as_sites_serve_them(body):
    assert read_listing(body, "https://x.test/sitemap.xml").pages == (A, B)


def test_llms_text():
    text = f"# X\n\n- [A](/a): first\n- [B]({B})\n\n```\n[no](/code)\n```\n"
    assert read_listing(text.encode(), "https://x.test/llms.txt").pages == (A, B)


def test_a_sitemap_reads_no_file_and_cannot_unpack_without_bound(tmp_path):
    (tmp_path / "secret").write_text("secret")
    entity = f'<!DOCTYPE u [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = f"{entity}<urlset><url><loc>{A}&e;</loc></url></urlset>".encode()
    assert read_listing(body, A).pages == (A,)
    with pytest.raises(TooLargeError):
        read_listing(gzip.compress(bytes(MAX_LIST_BYTES + 1), 1), A)


def test_the_shell_of_an_app_is_no_list():
    with pytest.raises(UnsupportedTypeError):
        read_listing(b"<!DOCTYPE html><a href='/a'>a</a>", "https://x.test/llms.txt")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("urls.txt", f"{A}\n{B}".encode()),
        ("urls.txt", f"\ufeff# mine\r\n\r\n  {A}\xa0\r\n{B}\t\r\n{A}\r\n\x1a".encode()),
        ("urls.txt", f"{A}\r{B}\r".encode("utf-16")),
        ("urls.txt", f"Pages à lire\n\n{A} # café\n{B}\n".encode("cp1252")),
        ("urls.txt", f"x.test/a\n{B}\n".encode()),
        ("urls.txt", f"{A},{B},\n".encode()),
        ("urls.txt", f"“{A}”\n'{B}'\n".encode()),
        ("urls.csv", f'url,title\n{A},One\n"{B}","Two, too"\n,\n'.encode()),
        ("urls.txt", f"Title;URL;Seen\nOne;{A};1,5\nTwo;{B};2\n".encode()),
        ("urls.txt", f"One\t{A}\nTwo\t{B}\n".encode()),
        ("urls.md", f"# Reading\n\n- [One]({A}),\n1. <{B}>\n".encode()),
        ("urls.json", f'[\n  "{A}",\n  "{B}"\n]\n'.encode()),
        ("sitemap.xml", SITEMAP.encode()),
    ],
)
def test_a_file_of_urls_as_people_save_it(name, data):
    assert read_url_file(data, name) == [A, B]


def test_a_url_keeps_its_own_punctuation():
    urls = [
        "https://x.test/a,b;c",
        "https://x.test/Tide_(sea)",
        "https://x.test/?u=https://y.test/",
    ]
    assert read_url_file("\n".join(urls).encode(), "urls.txt") == urls


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no URL"),
        (f"{A}\nhtps:/x.test/b\n".encode(), "line 2"),
        (f"ftp://x.test/b\n{A}\n".encode(), "line 1"),
        (f"{A}\nhttps://x.test:port/\n".encode(), "line 2"),
        (b"PK\x03\x04\x14\x00\x00\x00", "plain text"),
    ],
)
def test_a_bad_file_names_the_cause(data, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        read_url_file(data, "urls.txt")
