import asyncio
import gzip
import socket
import ssl
import threading
import tracemalloc
import zlib

import brotli
import pytest
import trustme

import clipdown
from tests.support.command import clipdown as command
from tests.support.pages import PROSE, page
from tests.support.server import Reply, Server

HTML = page().encode()


def in_turn(*replies):
    remaining = iter(replies)
    return lambda handler: next(remaining)


async def test_a_page(server, reader):
    document = await reader.read(server.add("/", page()))
    assert document.markdown == f"# Siting a gauge\n\n{PROSE}\n"
    assert (document.source, document.http_status, document.charset) == ("static", 200, "UTF-8")
    assert document.fetched_at.endswith("+00:00")
    assert all(request.headers["user-agent"].startswith("clipdown/") for request in server.requests)
    assert server.requests[-1].headers["accept"].startswith("text/markdown, text/html")


async def test_the_blocking_call_works_inside_a_running_loop(server):
    assert clipdown.read(server.add("/", page()), allow_private=["127.0.0.1"]).title


async def test_a_closed_reader_says_so(server):
    async with clipdown.Reader(allow_private=["127.0.0.1"]) as reader:
        await reader.read(server.add("/", page()))
    with pytest.raises(clipdown.InvalidRequestError, match="closed"):
        await reader.read(server.url())


async def test_redirects_of_every_kind(server, reader):
    server.add("/a", Reply("", 301, {"Location": "b c", "Set-Cookie": "id=1"}))
    server.add("/b c", page("Moved.", head="<meta http-equiv=REFRESH content=\"5; URL='/d'\">"))
    server.add("/d", Reply("", headers={"Refresh": "0;url=/é/".encode().decode("latin-1")}))
    server.add("/é/", page(f"<p>{PROSE} <a href='map'>Map</a></p>"))
    document = await reader.read(server.url("/a"))
    assert document.url == server.url("/%C3%A9/")
    assert server.url("/%C3%A9/map") in document.markdown
    assert not any("cookie" in request.headers for request in server.requests)


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv="refresh" content="900;url=/logout">',
        '<meta http-equiv="refresh" content="0">',
        '<meta http-equiv="refresh" content="1;url=/">',
        '<meta http-equiv="refresh" content="0;url=file:///etc/hostname">',
        '<noscript><meta http-equiv="refresh" content="0;url=/no-js"></noscript>',
    ],
)
async def test_a_refresh_that_is_no_redirect(server, reader, head):
    assert PROSE in (await reader.read(server.add("/", page(head=head)))).markdown


@pytest.mark.parametrize(("location", "cause"), [("/", "loop"), ("file:///etc/hostname", "file")])
async def test_a_redirect_that_leads_nowhere(server, reader, location, cause):
    with pytest.raises(clipdown.NetworkError, match=cause):
        await reader.read(server.add("/", Reply("", 302, {"Location": location})))


async def test_all_hops_share_one_deadline(server, reader):
    def slow_hop(handler):
        server.closing.wait(0.2)
        return Reply("", 302, {"Location": "/"})

    with pytest.raises(clipdown.DeadlineError, match=r"0\.5 s"):
        await reader.read(server.add("/", slow_hop), timeout=0.5)
    assert len(server.paths) <= 4


async def test_a_dripping_server_meets_the_deadline(server, reader):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not server.closing.wait(0.02):
            handler.wfile.write(b"a")

    with pytest.raises(clipdown.DeadlineError):
        await reader.read(server.add("/", drip), timeout=0.4)


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ("<p>café €".encode("cp1252"), "text/html; charset=ISO-8859-1", "café €"),
        ("<meta charset=shift_jis><p>雨量①".encode("cp932"), "text/html", "雨量①"),
        ("<meta charset=utf-8><p>дождь".encode("cp1251"), 'text/html; charset="cp1251"', "дождь"),
        ("<p>café".encode("utf-8-sig"), "text/html; charset=latin1", "café"),
        ("<p>café".encode("utf-16"), "text/html", "café"),
        ("<p>café".encode(), "text/html; charset=nonsense", "café"),
        ("<p>café".encode(), None, "café"),
        ("дождь".encode("koi8-r"), "text/plain; charset=koi8-r", "дождь"),
        ("café".encode("utf-16"), "text/plain; charset=utf-8", "café"),
    ],
)
async def test_charsets(server, reader, body, content_type, text):
    document = await reader.read(server.add("/", Reply(body, type=content_type)))
    assert document.markdown == f"{text}\n"


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(HTML)),
        ("gzip", gzip.compress(HTML[:99]) + gzip.compress(HTML[99:]) + b"\r\n"),
        ("deflate", zlib.compress(HTML)),
        ("deflate", zlib.compress(HTML, wbits=-15)),
        ("br", brotli.compress(HTML)),
        ("none", HTML),
    ],
    ids=range(6),
)
async def test_content_encodings(server, reader, encoding, body):
    reply = Reply(body, headers={"Content-Encoding": encoding, "X-Long": "a" * 20_000})
    assert PROSE in (await reader.read(server.add("/", reply))).markdown


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 9999\r\n\r\n" + HTML,
        b"Transfer-Encoding: chunked\r\n\r\n5\r\n<p>ab\r\n",
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(HTML)[:-20],
        b"Content-Encoding: br\r\n\r\n" + brotli.compress(HTML)[:-20],
    ],
    ids=["length", "chunked", "gzip", "brotli"],
)
async def test_a_cut_off_body_is_an_error(server, reader, rest):
    def cut_off(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + rest)

    with pytest.raises(clipdown.NetworkError, match="cut off"):
        await reader.read(server.add("/", cut_off))


@pytest.mark.parametrize("encoding", ["gzip", "br", "identity", "declared"])
async def test_too_large_in_bounded_memory(server, reader, encoding):
    megabyte = b" " * 1_000_000

    def flood(handler):
        header = (
            "Content-Length: 60000000"
            if encoding == "declared"
            else f"Content-Encoding: {encoding}"
        )
        handler.wfile.write(f"HTTP/1.1 200 OK\r\n{header}\r\n\r\n".encode())
        if encoding == "gzip":
            handler.wfile.write(gzip.compress(megabyte) * 1000)
        elif encoding == "br":
            stream = brotli.Compressor(quality=2)
            handler.wfile.write(
                b"".join(stream.process(megabyte) for _ in range(300)) + stream.finish()
            )
        elif encoding == "identity":
            for _ in range(300):
                handler.wfile.write(megabyte)

    tracemalloc.start()
    try:
        with pytest.raises(clipdown.TooLargeError, match="50 MB"):
            await reader.read(server.add("/", flood))
        assert tracemalloc.get_traced_memory()[1] < 160_000_000
    finally:
        tracemalloc.stop()


async def test_what_is_transient_is_retried(server, reader):
    url = server.add("/", in_turn(Reply("", 502), Reply("", 503, {"Retry-After": "0"}), page()))
    assert (await reader.read(url)).http_status == 200
    assert (await reader.read(server.add("/b", in_turn(None, None, page())))).http_status == 200


@pytest.mark.parametrize(("headers", "tries"), [({}, 3), ({"Retry-After": "60"}, 1)])
async def test_retries_are_bounded(server, reader, headers, tries):
    with pytest.raises(clipdown.HttpError):
        await reader.read(server.add("/", Reply("", 503, headers)))
    assert server.paths.count("/") == tries


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"", type="video/mp4", headers={"Content-Length": 9_000_000_000}),
        Reply(b"PK\x03\x04\x14\x00\x00\x00\x08\x00", type="application/octet-stream"),
    ],
)
async def test_an_unreadable_type(server, reader, reply):
    with pytest.raises(clipdown.UnsupportedTypeError):
        await reader.read(server.add("/", reply))


@pytest.mark.parametrize(
    "reply", [Reply("", 204), Reply(page("")), Reply(" \n", type="text/plain")]
)
async def test_no_content_is_an_error(server, reader, reply):
    with pytest.raises(clipdown.EmptyError):
        await reader.read(server.add("/", reply))


async def test_a_static_page_needs_no_browser(server, reader, monkeypatch):
    monkeypatch.setenv("CLIPDOWN_BROWSER", "/no/such/browser")
    short = page("<h1>Closed</h1><p>Back on Monday.</p><script src='/count.js'></script>", "Closed")
    assert (await reader.read(server.add("/", short))).source == "static"


async def test_a_shell_needs_a_browser(server, reader, monkeypatch):
    monkeypatch.setenv("CLIPDOWN_BROWSER", "/no/such/browser")
    url = server.add("/", page("<div id='root'></div><script src='/app.js'></script>"))
    with pytest.raises(clipdown.BrowserUnavailableError):
        await reader.read(url)
    with pytest.raises(clipdown.EmptyError, match="JavaScript"):
        await reader.read(url, mode="static")


async def test_the_proxy_variables(server, other_server, reader, monkeypatch):
    url = server.add("/", page("<p>Direct</p>"))
    other_server.add(url, page("<p>Proxied</p>"))
    monkeypatch.setenv("http_proxy", f"http://ann:secret@{other_server.host}")
    assert "Proxied" in (await reader.read(url)).markdown
    assert other_server.requests[-1].headers["proxy-authorization"] == "Basic YW5uOnNlY3JldA=="
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert "Direct" in (await reader.read(url)).markdown


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "app.localhost"])
def test_a_proxy_does_not_open_private_addresses(server, other_server, monkeypatch, host):
    monkeypatch.setenv("http_proxy", other_server.origin)
    with pytest.raises(clipdown.PrivateAddressError):
        clipdown.read(f"http://{host}:{server.port}/")
    assert other_server.requests == []


async def test_a_proxy_that_is_down_is_named_without_its_password(server, reader, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://ann:secret@127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(clipdown.NetworkError, match="your proxy") as raised:
            await reader.read(server.url())
    assert "secret" not in raised.value.message


def test_certificates_are_the_systems(tmp_path):
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Server(tls=context) as site:
        url = site.add("/", page())
        assert "certificate" in command(url).stderr
        assert PROSE in command(url, env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")}).stdout


async def test_a_polite_reader_keeps_the_crawl_delay_when_it_renders(server):
    server.add("/robots.txt", "User-agent: *\nCrawl-delay: 600")
    url = server.add("/", page())
    async with clipdown.Reader(allow_private=["127.0.0.1"], polite=True) as reader:
        await reader.read(url)
        with pytest.raises(clipdown.DeadlineError):
            await reader.read(url, mode="browser", timeout=1)
    assert server.paths == ["/robots.txt", "/"]


async def test_a_polite_reader_bounds_its_requests(server):
    in_flight, most, lock = 0, 0, threading.Lock()

    def slow(handler):
        nonlocal in_flight, most
        with lock:
            in_flight += 1
            most = max(most, in_flight)
        server.closing.wait(0.05)
        with lock:
            in_flight -= 1
        return page()

    server.add("/", slow)
    async with clipdown.Reader(allow_private=["127.0.0.1"], polite=True) as reader:
        await asyncio.gather(*(reader.read(server.url(f"/?{number}")) for number in range(24)))
    assert most <= 6
