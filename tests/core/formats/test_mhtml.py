import base64
import quopri

import pytest

from clipdown.errors import UnsupportedTypeError
from clipdown.formats.mhtml import is_mhtml, read_mhtml
from clipdown.options import Options
from clipdown.pipeline import convert_capture
from tests.support.crawls import article

HTML = article("Marée", "next").encode("cp1252")


def mhtml(encoding="quoted-printable", kind="text/html"):
    body = {"quoted-printable": quopri.encodestring, "base64": base64.encodebytes, "binary": bytes}[
        encoding
    ](HTML)
    return (
        b"From: <Saved by Blink>\nDate: Sat, 2 Jan 2021 13:00:00 +0100\nMIME-Version: 1.0\n"
        b'Content-Type: multipart/related;\n\ttype="text/html";\n\tboundary="--B"\n\n'
        b"----B\nContent-Type: %s; charset=windows-1252\nContent-Transfer-Encoding: %s\n"
        b"Content-Location: https://x.test/a/\n tides\n\n%s\n----B--\n"
    ) % (kind.encode(), encoding.encode(), body)


@pytest.mark.parametrize(
    "data",
    [mhtml(), mhtml("base64"), mhtml("binary"), b"\xef\xbb\xbf" + mhtml().replace(b"\n", b"\r\n")],
)
def test_the_page_with_its_url_and_time(data):
    assert is_mhtml(data)
    document = convert_capture(read_mhtml(data), Options()).document
    assert (document.title, document.url) == ("Marée", "https://x.test/a/tides")
    assert (document.fetched_at, document.warnings) == ("2021-01-02T12:00:00+00:00", ())
    assert "(https://x.test/a/next)" in document.markdown


def test_a_file_that_was_cut_short_says_so():
    assert "ends early" in read_mhtml(mhtml()[:-60]).warnings[0]


def test_a_file_with_no_page():
    with pytest.raises(UnsupportedTypeError, match="no web page"):
        read_mhtml(mhtml(kind="image/png"))


def test_a_page_about_mhtml_is_not_one():
    assert not is_mhtml(b"<pre>\nContent-Type: multipart/related</pre>")
