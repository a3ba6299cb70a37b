import asyncio
import socket

import pytest

import clipdown
from clipdown.policy.robots import Rules
from clipdown.sources import static
from tests.support.pages import page
from tests.support.server import Reply

PRIVATE = "User-agent: *\nDisallow: /private\n"


@pytest.mark.parametrize(
    ("robots_txt", "allowed"),
    [
        (PRIVATE, False),
        ("\ufeff" + PRIVATE, False),
        (PRIVATE.replace("\n", "\r"), False),
        (PRIVATE + "Allow: /private/page$", True),
        ("User-agent: clip\nDisallow: /", True),
        ("User-agent: clipdownloader\nDisallow: /", True),
        ("User-agent: clip\nAllow: /\n\n" + PRIVATE, False),
        ("User-agent: ClipDown/1.0\nDisallow: /", False),
        ("User-agent: a\nUser-agent: clipdown # us\nDisallow: /p\nUser-agent: *\nAllow: /", False),
        (PRIVATE + "User-agent: clipdown\nDisallow:", True),
        ("<html>Not a robots file</html>", True),
        ("#\n" * 300_000 + PRIVATE, True),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_rules(robots_txt, allowed):
    assert Rules(robots_txt.encode()).allows("https://a.example/private/page#x") is allowed


@pytest.mark.parametrize(("given", "delay"), [("2.5", 2.5), ("-1", 0), ("1e99", 3600), ("nan", 0)])
def test_crawl_delay_is_bounded(given, delay):
    assert Rules(f"User-agent: *\nCrawl-delay: {given}".encode()).crawl_delay == delay


@pytest.mark.parametrize(
    "path", ["/private", "/x/../private", "/x/%2e%2e/private", "/%70rivate", "/hop"]
)
async def test_a_disallowed_page_is_never_requested(server, reader, path):
    server.add("/robots.txt", PRIVATE)
    server.add("/hop", Reply("", 302, {"Location": "/private"}))
    with pytest.raises(clipdown.RobotsDisallowedError, match="--ignore-robots"):
        await reader.read(server.url(path))
    assert set(server.paths) <= {"/robots.txt", "/hop"}


async def test_another_origin_has_its_own_rules(server, other_server, reader):
    other_server.add("/robots.txt", PRIVATE)
    url = server.add("/", Reply("", 302, {"Location": other_server.url("/private")}))
    with pytest.raises(clipdown.RobotsDisallowedError):
        await reader.read(url)


async def test_it_is_fetched_once(server, reader):
    url = server.add("/", page())
    await asyncio.gather(*(reader.read(url) for _ in range(5)))
    await reader.read(url)
    assert server.paths.count("/robots.txt") == 1


async def test_its_redirects_are_followed(server, reader):
    server.add("/robots.txt", Reply("", 301, {"Location": server.add("/rules", PRIVATE)}))
    with pytest.raises(clipdown.RobotsDisallowedError):
        await reader.read(server.url("/private"))


@pytest.mark.parametrize(
    "reply",
    [
        *(Reply("Disallow: /", status) for status in (401, 403, 404, 410)),
        Reply("", 302, {"Location": "/robots.txt"}),
    ],
)
async def test_an_unavailable_file_allows(server, reader, reply):
    server.add("/robots.txt", reply)
    assert (await reader.read(server.add("/", page()))).http_status == 200


def cut_off(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nUser-agent: *")


@pytest.mark.parametrize(
    "route",
    [
        Reply("", 500),
        Reply("", 503),
        Reply("", 429),
        lambda handler: None,
        cut_off,
        lambda handler: handler.server.site.closing.wait() and None,
    ],
    ids=["500", "503", "429", "dropped", "cut off", "silent"],
)
async def test_an_unreachable_file_disallows(server, reader, route, monkeypatch):
    monkeypatch.setattr(static, "ROBOTS_TIMEOUT", 0.5)
    server.add("/robots.txt", route)
    with pytest.raises(clipdown.RobotsDisallowedError, match="Try later"):
        await reader.read(server.add("/", page()))
    assert "/" not in server.paths


async def test_a_host_that_is_down_is_a_network_error(reader):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(clipdown.NetworkError, match="refused"):
            await reader.read(f"127.0.0.1:{unused.getsockname()[1]}")


async def test_a_misspelt_host_is_a_network_error(reader, monkeypatch):
    def no_such_host(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_host)
    with pytest.raises(clipdown.NetworkError, match=r"exmaple\.invalid was not found"):
        await reader.read("exmaple.invalid")


def test_the_person_can_exempt_their_site(server):
    server.add("/robots.txt", PRIVATE)
    url = server.add("/private", page())
    assert clipdown.read(url, allow_private=[server.host], ignore_robots=[server.host]).title
    assert server.paths == ["/private"]
