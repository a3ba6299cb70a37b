import asyncio
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from clipdown.native_host.websocket import jsonrpc, server, session
from tests.support.agents import RpcError, agent, eventually, open_socket


def request(method, params=None, **more):
    return {"jsonrpc": "2.0", "method": method, "params": params or {}, **more}


async def replies_to(port, frame):
    """Every reply that a frame gets. The connection must serve another request afterwards."""
    connection = await open_socket(port)
    await connection.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))
    await connection.send(json.dumps(request("echo", id="last")))
    replies = []
    while (reply := json.loads(await connection.recv())) != jsonrpc.success("last", {}):
        replies.append(reply)
    await connection.close()
    return replies


@pytest.mark.parametrize(
    ("frame", "request_id", "number"),
    [
        ('{"jsonrpc": "2.0", "method": "echo", "params": "bar", "baz]', None, -32700),
        ("", None, -32700),
        (b"{}", None, -32700),
        pytest.param("[" * 100_000, None, -32700, id="deep"),
        pytest.param("9" * 5000, None, -32700, id="long number"),
        ('{"jsonrpc": "2.0", "method": "echo", "id": NaN}', None, -32700),
        ('{"jsonrpc": "2.0", "method": "echo", "id": 1e999}', None, -32600),
        ({"jsonrpc": "2.0", "method": 1, "params": "bar"}, None, -32600),
        ({"method": "echo", "id": 4}, 4, -32600),
        ([], None, -32600),
        ("null", None, -32600),
        ([1] * (jsonrpc.MAX_BATCH + 1), None, -32600),
        (request("echo", id=True), None, -32600),
        (request("echo", id=[1]), None, -32600),
        (request("echo", "text", id=5), 5, -32600),
        (request("foobar", id="1"), "1", -32601),
        (request("echo", [1, 2], id=6), 6, -32602),
        (request("cancel", {"id": []}, id=7), 7, -32602),
    ],
)
async def test_a_malformed_frame_gets_the_specifications_error(service, frame, request_id, number):
    (reply,) = await replies_to(service.port, frame)
    assert reply.keys() == {"jsonrpc", "id", "error"}
    assert (reply["id"], reply["error"]["code"]) == (request_id, number)
    assert reply["error"]["data"]["code"] == "invalid_request"


@pytest.mark.parametrize("request_id", [0, "", None, 1.5, 2**70, "\ud800", "日本"])
async def test_any_id_comes_back_as_it_went(service, request_id):
    replies = await replies_to(service.port, request("echo", {"a": 1}, id=request_id))
    assert replies == [{"jsonrpc": "2.0", "id": request_id, "result": {"a": 1}}]


@pytest.mark.parametrize("frame", [request("echo"), request("foobar"), [request("echo")] * 2])
async def test_notifications_get_no_reply(service, frame):
    assert await replies_to(service.port, frame) == []


async def test_a_batch_gets_one_array_without_its_notifications(service):
    batch = [request("echo", id=1), request("echo", {"n": 1}), 5, request("foobar", id=2)]
    (replies,) = await replies_to(service.port, batch)
    outcomes = [(reply["id"], reply.get("error", {}).get("code")) for reply in replies]
    assert outcomes == [(1, None), (None, -32600), (2, -32601)]
    assert {"n": 1} in service.echoed


async def test_a_slow_request_holds_up_no_other(service):
    async with agent(service.port) as client:
        _, held = await client.start("hold")
        assert await client.call("echo", n=1) == {"n": 1}
        service.release.set()
        assert await held == "released"


async def test_cancel_stops_that_request_on_that_connection_only(service):
    async with agent(service.port) as client, agent(service.port) as other:
        request_id, doomed = await client.start("hold")
        _, sibling = await client.start("hold")
        same_id, foreign = await other.start("hold")
        await eventually(lambda: service.holding == 3)
        assert same_id == request_id
        assert await client.call("cancel", id=request_id) == {"cancelled": True}
        with pytest.raises(RpcError) as raised:
            await doomed
        assert (raised.value.code, service.holding) == ("cancelled", 2)
        assert await client.call("cancel", id=request_id) == {"cancelled": False}
        service.release.set()
        assert [await sibling, await foreign, client.strays] == ["released", "released", []]


async def test_a_request_cancelled_before_it_began_is_answered(service):
    batch = [request("hold", id=1), request("cancel", {"id": 1})]
    connection = await open_socket(service.port)
    await connection.send(json.dumps(batch))
    (reply,) = json.loads(await connection.recv())
    assert reply["error"]["data"]["code"] == "cancelled"
    await connection.close()


async def test_a_disconnect_cancels_its_work(service):
    async with agent(service.port) as client:
        await client.start("hold")
        await eventually(lambda: service.holding)
        client.connection.transport.abort()
        await eventually(lambda: not service.holding and not service.server.clients)


async def test_a_full_connection_is_busy_while_status_and_others_are_served(service):
    async with agent(service.port) as client, agent(service.port) as other:
        held = [(await client.start("hold"))[1] for _ in range(session.MAX_UNANSWERED)]
        assert (await client.error("echo")).code == "busy"
        assert await client.call("status") == await other.call("echo") == {}
        service.release.set()
        await asyncio.gather(*held)
        assert await client.call("echo") == {}


async def test_waiting_frames_are_bounded_in_size_too(service, monkeypatch):
    monkeypatch.setattr(session, "MAX_BACKLOG", 15_000)
    async with agent(service.port) as client, agent(service.port) as other:
        _, held = await client.start("hold", html="x" * 10_000)
        await eventually(lambda: service.holding)
        assert (await other.error("echo", html="x" * 10_000)).code == "busy"
        service.release.set()
        await held
        assert await other.call("echo", html="x" * 10_000)


async def test_a_frame_past_the_limit_ends_the_connection_from_its_header_alone(service):
    connection = await open_socket(service.port)
    connection.transport.write(b"\x81\xff" + (server.MAX_FRAME + 1).to_bytes(8) + bytes(4))
    with pytest.raises(ConnectionClosed) as raised:
        await asyncio.wait_for(connection.recv(), 20)
    assert raised.value.rcvd.code == 1009


async def test_a_client_that_reads_nothing_is_dropped(service, monkeypatch):
    monkeypatch.setattr(session, "SEND_SECONDS", 0.05)
    connection = await open_socket(service.port)
    await eventually(lambda: service.server.clients)
    connection.transport.pause_reading()
    await connection.send(json.dumps(request("echo", {"text": "x" * 20_000_000}, id=1)))
    await eventually(lambda: not service.server.clients)
    connection.transport.abort()
    await connection.wait_closed()


async def test_a_fault_is_answered_and_logged_without_its_text(service, caplog):
    text = "from a page"
    async with agent(service.port) as client:
        error = await client.error("fail", text=text)
    assert (error.number, error.code) == (-32603, "internal")
    assert "KeyError in fail" in caplog.text
    assert text not in error.message + caplog.text


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
FIELDS = {"jsonrpc": st.just("2.0") | JSON, "method": st.text() | JSON, "params": JSON, "id": JSON}
MESSAGES = st.fixed_dictionaries({}, optional=FIELDS)


@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.text() | (MESSAGES | st.lists(MESSAGES | JSON, max_size=3)).map(json.dumps))
def test_whatever_a_frame_holds_its_replies_can_be_sent(text):
    frame = jsonrpc.parse_frame(text)
    replies = [
        jsonrpc.success(item.id, None) if isinstance(item, jsonrpc.Request) else item
        for item in frame.items
    ]
    sent = jsonrpc.encode(replies, is_batch=True).encode()
    assert json.loads(sent, parse_constant=pytest.fail) == json.loads(json.dumps(replies))
