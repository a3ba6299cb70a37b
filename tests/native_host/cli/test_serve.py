"""`clipdown serve` and `clipdown token` as processes, with Python's and Node's clients."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import psutil

from clipdown.settings import DEFAULT_PORT
from tests.support.agents import agent, eventually, hub_here, move_port, run_clipdown, serving

README = Path(__file__).parents[3] / "README.md"
NODE_CLIENT = Path(__file__).with_name("node_client.mjs")


async def test_clients_read_until_the_token_is_rotated_and_nothing_outlives_the_server(server):
    url = server.add("/", "<title>Tides</title><p>The moon pulls the sea, 潮汐 🌊.</p>")
    async with serving("--port", 0, "--allow-private", server.host) as process:
        port = await process.port()
        await process.says(f"allow_private for: {server.host}")
        _, printed, complaint = await run_clipdown("token")
        token = printed.removesuffix("\n")
        assert (token.isalnum(), complaint) == (True, "")

        node = await asyncio.create_subprocess_exec(
            *("node", NODE_CLIENT, str(port), url),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        seen = json.loads((await node.communicate(token.encode()))[0])
        assert seen["refusals"] == {"no token": 401, "web page": 403, "foreign host": 403}
        read, failed = seen["replies"]
        assert "潮汐 🌊" in read["result"]["markdown"]
        assert failed["error"]["data"]["code"] == "http_error"

        async with agent(port, token) as client:
            assert (await client.call("status"))["pid"] == process.pid
            rotated = (await run_clipdown("token", "--rotate"))[1].strip()
            await eventually(client.listening.done)
        async with agent(port, rotated) as client:
            assert (await client.call("read", url=url))["title"] == "Tides"
            children = psutil.Process(process.pid).children(recursive=True)
            arguments = " ".join(word for child in children for word in child.cmdline())
            process.child.terminate()
            assert await process.ended() == 0
            await client.listening
            assert client.connection.close_code == 1001
    assert children
    assert not [child for child in children if child.is_running()]
    assert not [secret for secret in (token, rotated) if secret in process.stderr + arguments]
    assert "Traceback" not in process.stderr


async def test_it_stands_by_and_takes_over_but_not_with_wider_flags(home):
    port = move_port(home)
    async with hub_here() as hub:
        status, _, message = await run_clipdown("serve", "--allow-private", "wiki.test")
        assert (status, "--port" in message) == (1, True)
        async with serving() as process:
            await process.says("Standing by")
            await hub.__aexit__()
            await process.says(f"Serving ws://127.0.0.1:{port}/")


async def test_another_programs_port_and_a_wrong_one_are_named(server):
    status, _, message = await run_clipdown("serve", "--port", server.port)
    assert (status, f"Port {server.port} is held" in message) == (1, True)
    assert not [request for request in server.requests if "authorization" in request.headers]
    assert (await run_clipdown("serve", "--port", 70000))[0] == 2


async def test_the_readmes_example_prints_a_page(home, server):
    blocks = re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), re.DOTALL)
    (example,) = [block for block in blocks if "websockets" in block]
    assert len(example.splitlines()) <= 10
    port = move_port(home, allow_private=[server.host])
    url = server.add("/", "<title>Tides</title><p>The moon pulls the sea.</p>")
    for theirs, ours in ((f":{DEFAULT_PORT}/", f":{port}/"), ("https://example.com/", url)):
        assert theirs in example
        example = example.replace(theirs, ours)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    async with hub_here():
        script = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", example),
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PATH": path},
        )
        assert (await script.communicate())[0].split() == b"# Tides The moon pulls the sea.".split()
