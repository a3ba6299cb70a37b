"""The operations as an agent meets them, through the socket."""

import asyncio
import threading

import pytest

import clipdown
from clipdown.native_host import operations
from clipdown.policy.pace import MAX_PER_HOST
from clipdown.secrets.sites import keep_site
from tests.support.agents import agent, eventually, hub_here, long_page, port_of
from tests.support.keyrings import MemoryKeyring, using
from tests.support.server import Reply

PAGE = "<title>Tides</title><p>The moon pulls the <a href='/sea'>sea</a>, 潮汐 🌊.</p>"


@pytest.fixture
async def client(server):
    async with hub_here(port=0, allow_private=[server.host]) as hub, agent(port_of(hub)) as client:
        yield client


async def test_read_and_convert_return_the_document_of_the_python_api(client, server):
    url = server.add("/", PAGE)
    expected = clipdown.convert(PAGE, url).to_dict()
    assert await client.call("convert", html=PAGE, url=url) == expected
    document = await client.call("read", url=url, select=None)
    assert document.keys() == expected.keys()
    assert (document["markdown"], document["source"]) == (expected["markdown"], "static")
    assert "](" not in (await client.call("read", url=url, links=False))["markdown"]


async def test_failures_carry_their_code_and_details(client, server, other_server):
    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /closed", type="text/plain"))
    cases = {
        server.url("/missing"): "http_error",
        server.add("/guarded", Reply("No", 403)): "blocked",
        server.add("/closed", PAGE): "robots_disallowed",
        other_server.add("/", PAGE): "private_address",
    }
    errors = [await client.error("read", url=url) for url in cases]
    assert [error.code for error in errors] == list(cases.values())
    assert (errors[0].number, errors[0].data["http_status"]) == (-32000, 404)
    assert other_server.requests == []


async def test_no_request_widens_access_or_names_a_file(client, other_server, tmp_path):
    file = tmp_path / "notes.html"
    file.write_text(PAGE)
    url = other_server.add("/", PAGE)
    for method, params in [
        ("read", {"url": url, "allow_private": ["127.0.0.1"]}),
        ("read", {"url": url, "ignore_robots": True}),
        ("read", {"url": url, "proxy": url}),
        ("read", {"url": url, "self": 1}),
        ("read", {"url": file.as_uri()}),
        ("read", {"url": file.as_uri(), "mode": "browser"}),
        ("read", {"url": file.as_uri(), "mode": "tab"}),
        ("read", {"url": str(file)}),
        ("read", {"url": [url]}),
        ("read", {}),
        ("convert", {"url": url}),
        ("convert", {"html": PAGE, "url": 5}),
        ("convert", {"html": PAGE, "url": "https://example.c\0om/"}),
        ("convert", {"html": PAGE, "url": "https://ex\ud800e.com/"}),
        ("tabs", {"all": True}),
    ]:
        error = await client.error(method, **params)
        assert (error.number, error.code) == (-32602, "invalid_request"), params
    assert (await client.error("capture", url=url)).number == -32601
    assert other_server.requests == []


async def test_views_of_a_long_page_need_one_fetch(client, server):
    url = server.add("/", long_page(sections=6))
    whole = clipdown.convert(long_page(sections=6), url).markdown
    parts = [await client.call("read", url=url, max_tokens=300)]
    while cursor := parts[-1]["next_cursor"]:
        parts.append(await client.call("read", url=url, max_tokens=300, cursor=cursor))
    assert len(parts) > 2
    assert max(part["tokens"] for part in parts) <= 300
    assert " ".join(part["markdown"] for part in parts).split() == whole.split()

    outline = (await client.call("read", url=url, outline=True))["markdown"]
    assert "Chapter 5" in outline
    assert "topic5" not in outline
    for view in ({"url": url, "section": "Chapter 4"}, {"url": f"{url}#c4"}):
        section = (await client.call("read", **view))["markdown"]
        assert [number for number in range(6) if f"topic{number}" in section] == [4]
    found = await client.call("read", url=url, query="topic3", max_tokens=200)
    assert "Chapter 3" in found["markdown"]
    assert server.paths.count("/") == 1

    await client.call("read", url=url, fresh=True)
    assert server.paths.count("/") == 2
    assert "cursor" in (await client.error("read", url=url, cursor="stale")).message


async def test_convert_comes_in_parts_too(client):
    html = long_page(sections=3)
    first = await client.call("convert", html=html, max_tokens=200)
    second = await client.call("convert", html=html, cursor=first["next_cursor"])
    whole = clipdown.convert(html).markdown.split()
    words = f"{first['markdown']} {second['markdown']}".split()
    assert words == whole[: len(words)]


async def test_a_host_is_not_rushed_and_a_full_server_is_busy(client, server, monkeypatch):
    monkeypatch.setattr(operations, "MAX_REQUESTS", 20)
    release = threading.Event()
    url = server.add("/slow", lambda _: release.wait(60) and PAGE)
    reads = [(await client.start("read", url=f"{url}?{number}"))[1] for number in range(20)]
    await eventually(lambda: len(server.requests) > MAX_PER_HOST)  # robots.txt is one
    assert (await client.error("convert", html=PAGE)).code == "busy"
    assert (await client.call("status"))["requests"] == 20
    assert len(server.requests) == MAX_PER_HOST + 1
    release.set()
    assert len(await asyncio.gather(*reads)) == 20
    assert (await client.call("status"))["requests"] == 0


async def test_cancelling_a_read_hangs_up_on_the_site(client, server):
    hung_up = threading.Event()

    def wait_for_hang_up(handler):
        handler.rfile.read(1)
        hung_up.set()

    request_id, read = await client.start("read", url=server.add("/", wait_for_hang_up), timeout=99)
    await eventually(lambda: "/" in server.paths)
    await client.call("cancel", id=request_id)
    await eventually(lambda: hung_up.is_set() and read.done())
    assert read.exception().code == "cancelled"


async def test_a_copy_read_with_credentials_is_lost_with_the_permission(client, server, home):
    def members_only(handler):
        is_member = handler.headers["X-Key"] == "hunter2"
        page = long_page(sections=3) if is_member else PAGE
        return Reply(page, headers={"Cache-Control": "max-age=600"})

    url = server.add("/", members_only)
    with using(MemoryKeyring()):
        await keep_site(server.origin, {"X-Key": "hunter2"}, agents=True)
        first = await client.call("read", url=url, max_tokens=200)
        assert "topic0" in first["markdown"]
        await keep_site(server.origin, {"X-Key": "hunter2"}, agents=False)
        assert (await client.call("read", url=url))["title"] == "Tides"
        assert (await client.error("read", url=url, cursor=first["next_cursor"])).code
    assert not [path for path in home.rglob("*.*") if b"topic0" in path.read_bytes()]
