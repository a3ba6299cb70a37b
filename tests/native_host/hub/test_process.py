"""Who serves the address, who takes over, and what is never said to a stranger."""

import asyncio
import os
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from clipdown.errors import BrowserUnavailableError
from clipdown.native_host.hub import Hub, process
from clipdown.secrets.peers import peer_key
from clipdown.secrets.token import load_token
from clipdown.sources.tab import HubTabs
from tests.support.agents import agent, eventually, hub_here, move_port, port_of, serving
from tests.support.scripted_browser import ScriptedBrowser, browser_process


async def test_when_the_server_is_killed_another_takes_over_and_status_follows(home):
    port = move_port(home)
    async with AsyncExitStack() as stack:
        first = await stack.enter_async_context(serving())
        await first.says("Serving")
        script = {"open": ["https://mail.test/"], "granted": ["mail.test"]}
        alive = {}
        for name in ("Work", "Home"):
            host = await stack.enter_async_context(browser_process(name, **script))
            alive[host.pid] = host
        for host in alive.values():
            await host.says("joined")
        alive[first.pid] = first

        while alive:
            async with agent(port) as client:

                async def settled(client=client):
                    status = await client.call("status")
                    return {status["pid"], *status["standby"]} == alive.keys() and status

                status = await eventually(settled)
                expected = {f"b{pid}" for pid in alive if pid != first.pid}
                assert {browser["id"] for browser in status["browsers"]} == expected
                assert {tab["id"] for tab in await client.call("tabs")} == {
                    f"{browser}:0" for browser in expected
                }
                assert (status["clients"], status["role"]) == (1, "serving")
                server = alive.pop(status["pid"])
                server.child.kill()
                await server.ended()


async def test_it_listens_on_loopback_only():
    import psutil

    async with hub_here(port=0) as hub:
        sockets = psutil.Process().net_connections()
        assert [each.laddr.ip for each in sockets if each.laddr.port == port_of(hub)] == [
            "127.0.0.1"
        ]


@asynccontextmanager
async def stranger(port, answer):
    """Holds the port, and yields all that it is told. `answer` gets each request."""
    heard = bytearray()

    async def attend(reader, writer):
        try:
            while request := await reader.read(65536):
                heard.extend(request)
                writer.write(await answer(request))
        finally:
            writer.close()

    async with await asyncio.start_server(attend, "127.0.0.1", port):
        yield heard


@pytest.mark.parametrize("proof", [b"", b"Clipdown-Proof: 00\r\n", b"Clipdown-Proof: \xff\r\n"])
async def test_a_stranger_on_the_port_gets_no_secret_and_is_outwaited(home, monkeypatch, proof):
    monkeypatch.setattr(process, "RETRY_SECONDS", 0.05)
    port = move_port(home)

    async def agree(_):
        return b"HTTP/1.1 204 No Content\r\n" + proof + b"\r\n"

    async with AsyncExitStack() as stack:
        async with stranger(port, agree) as heard:
            hub = await stack.enter_async_context(Hub(ScriptedBrowser("Work")))
            assert "does not answer as" in await eventually(lambda: hub.state.problem)
            with pytest.raises(BrowserUnavailableError, match=f"Port {port} is held"):
                await HubTabs().list()
        assert heard.startswith(b"GET /proof")
        assert (await load_token()).encode() not in heard
        assert peer_key().encode() not in heard
        await eventually(lambda: hub.state.role == "serving")


async def test_a_stranger_cannot_borrow_the_proof_of_a_real_server_on_another_port(home):
    port = move_port(home)
    async with hub_here(port=0) as real:

        async def relay(request):
            reader, writer = await asyncio.open_connection("127.0.0.1", port_of(real))
            writer.write(request.replace(b":%d" % port, b":%d" % port_of(real)))
            answer = await reader.readuntil(b"\r\n\r\n")
            writer.close()
            relayed.append(answer)
            return answer

        relayed = []
        async with stranger(port, relay) as heard:
            with pytest.raises(BrowserUnavailableError, match="is held"):
                await HubTabs().list()
    assert b"Clipdown-Proof" in relayed[0]
    assert (await load_token()).encode() not in heard


@pytest.mark.parametrize("flag", ["allow_private", "ignore_robots"])
async def test_a_process_with_wider_flags_does_not_stand_by_for_anothers_clients(home, flag):
    port = move_port(home)
    async with hub_here(), Hub(**{flag: ["wiki.test"]}) as wider, agent(port) as client:
        assert f"without {flag} for wiki.test" in await eventually(lambda: wider.state.problem)
        assert (await client.call("status"))[flag] == []


async def test_flags_end_with_their_process_and_whoever_joins_is_told_of_them(home, server):
    port = move_port(home)
    url = server.add("/", "<p>An internal page.</p>")
    async with AsyncExitStack() as stack:
        async with hub_here(allow_private=[server.host]), agent(port) as client:
            plain = await stack.enter_async_context(hub_here())
            assert plain.state.exemptions["allow_private"] == [server.host]
            assert (await client.call("status"))["allow_private"] == [server.host]
            await client.call("read", url=url)
        await eventually(lambda: plain.state.role == "serving")
        async with agent(port) as client:
            assert (await client.error("read", url=url)).code == "private_address"
            assert (await client.call("status"))["pid"] == os.getpid()
