import asyncio
import logging

import pytest
from websockets.exceptions import ConnectionClosed

from clipdown.native_host.websocket import server
from clipdown.secrets.peers import peer_key
from clipdown.secrets.token import load_token, rotate_token
from clipdown.sources.tab import link
from tests.support.agents import agent, eventually

BEARER = "Authorization: Bearer {token}"
HOST = "Host: 127.0.0.1:{port}"
KEY = "Clipdown-Key: {key}"


async def handshake(port, path, lines, token):
    """The HTTP status that a handshake with exactly these headers gets."""
    upgrade = [
        "Upgrade: websocket",
        "Connection: Upgrade",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
        "Sec-WebSocket-Version: 13",
    ]
    text = "\r\n".join([f"GET {path} HTTP/1.1", *upgrade, *lines, "", ""])
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(text.format(port=port, token=token, key=peer_key()).encode("latin-1"))
    status = int((await reader.readline()).split()[1])
    writer.close()
    return status


@pytest.mark.parametrize(
    ("path", "lines", "status"),
    [
        ("/", [HOST, BEARER], 101),
        ("/", ["Host: LocalHost:{port}", "authorization: bearer {token}"], 101),
        ("/", [HOST, BEARER, "Origin: http://127.0.0.1:{port}"], 101),
        ("/", [HOST], 401),
        ("/", [HOST, "Authorization: Bearer "], 401),
        ("/", [HOST, BEARER + "0"], 401),
        ("/", [HOST, "Authorization: Bearer \xff"], 401),
        ("/", [HOST, "Authorization: Basic {token}"], 401),
        ("/", [HOST, BEARER, BEARER], 401),
        ("/", [HOST, KEY], 401),
        ("/?token={token}", [HOST], 401),
        ("/", [HOST, BEARER, "Origin: https://example.com"], 403),
        ("/", [HOST, BEARER, "Origin: null"], 403),
        ("/", [HOST, BEARER, "Origin: http://127.0.0.1:3000"], 403),
        ("/", [HOST, BEARER, "Origin: chrome-extension://abc"], 403),
        ("/", ["Host: rebound.example:{port}", BEARER], 403),
        ("/", ["Host: 127.0.0.1.example:{port}", BEARER], 403),
        ("/", [HOST, "Host: rebound.example", BEARER], 403),
        ("/", [BEARER], 403),
        ("/proof", ["Host: rebound.example:{port}"], 403),
        ("/other", [HOST, BEARER, KEY], 404),
        ("/member", [HOST, KEY], 101),
        ("/member", [HOST, BEARER], 404),
        ("/member", [HOST, KEY + "0"], 404),
        ("/tabs", [HOST, BEARER, KEY], 101),
        ("/tabs", [HOST, BEARER], 404),
        ("/tabs", [HOST, KEY], 401),
        ("/status", [HOST, KEY], 101),
        ("/status", [HOST], 404),
    ],
)
async def test_who_is_let_in(service, path, lines, status):
    assert await handshake(service.port, path, lines, await load_token()) == status


async def test_before_there_is_a_token_nobody_is_let_in(service):
    assert await handshake(service.port, "/", [HOST, BEARER], "") == 401


async def test_rotation_ends_an_idle_connection_and_its_work(service):
    old = await load_token()
    async with agent(service.port) as client:
        await client.start("hold")
        await eventually(lambda: service.holding)
        await rotate_token()
        await eventually(client.listening.done)
        assert client.connection.close_code == 1008
    await eventually(lambda: not service.holding)
    assert await handshake(service.port, "/", [HOST, BEARER], old) == 401
    assert await handshake(service.port, "/", [HOST, BEARER], await load_token()) == 101


async def test_no_request_slips_in_just_after_rotation(service):
    async with agent(service.port) as client:
        await client.call("echo")
        await rotate_token()
        with pytest.raises(ConnectionClosed):
            await client.call("echo", late=True)
    assert service.echoed == [{}]


async def test_connections_are_bounded(service, monkeypatch):
    monkeypatch.setattr(server, "MAX_CLIENTS", 1)
    async with agent(service.port) as client:
        await client.call("echo")
        assert await handshake(service.port, "/", [HOST, BEARER], await load_token()) == 503
        assert await handshake(service.port, "/member", [HOST, KEY], "") == 101


async def test_a_silent_connection_is_dropped(service, monkeypatch):
    monkeypatch.setattr(link, "HANDSHAKE_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", service.port)
    assert await asyncio.wait_for(reader.read(), 20) == b""
    writer.close()


async def test_debug_logging_shows_no_secret(service, caplog):
    caplog.set_level(logging.DEBUG)
    token = await load_token()
    connection = await link.dial(service.port, link.TABS_PATH, {"Authorization": f"Bearer {token}"})
    await connection.close()
    assert token not in caplog.text
    assert peer_key() not in caplog.text
