"""Real clipdown processes and a real websocket client, for whatever tests the agents' side."""

import asyncio
import itertools
import json
import os
import random
import re
import socket
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.legacy.client import connect

from clipdown.secrets.token import load_token

CLIPDOWN = [sys.executable, "-m", "clipdown.native_host.cli"]
PATIENCE = 60  # seconds; only a failing test waits this long


def isolate(home):
    """For a tool: keep it off the person's settings, keyring and proxy, as every test is."""
    os.environ["CLIPDOWN_HOME"] = str(home)
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    os.environ["no_proxy"] = "127.0.0.1"


def free_port():
    """Below the ephemeral range, so that no outgoing connection takes it between two servers."""
    while True:
        port = random.SystemRandom().randrange(22_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def move_port(home, **settings):
    """Give the home's hub a free port, with any other settings, and return the port."""
    settings = {"port": free_port()} | settings
    lines = [f"{name} = {json.dumps(value)}\n" for name, value in settings.items()]
    (Path(home) / "settings.toml").write_text("".join(lines))
    return settings["port"]


def _leave_the_default_port(home):
    """Even a server on another port looks there for browsers, and it may be the person's own."""
    if not (Path(home) / "settings.toml").exists():
        move_port(home)


async def eventually(check):
    """The first true result of `check`, which may be async."""
    async with asyncio.timeout(PATIENCE):
        while True:
            result = check()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            await asyncio.sleep(0.02)


class RpcError(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.number, self.message, self.data = error["code"], error["message"], error["data"]
        self.code = self.data["code"]


class Agent:
    """A JSON-RPC client that shares no code with the server."""

    def __init__(self, connection):
        self.connection = connection
        self.strays = []  # replies that nobody waited for: repeated, or crossed
        self._ids = itertools.count(1)
        self._waiting = {}
        self.listening = asyncio.create_task(self._listen())

    async def start(self, method, /, **params):
        """Send a request; return its id and a future of its result."""
        request_id = next(self._ids)
        future = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        request = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        try:
            await self.connection.send(json.dumps(request))
        except ConnectionClosed:
            future.cancel()
            raise
        return request_id, future

    async def call(self, method, /, **params):
        return await (await self.start(method, **params))[1]

    async def error(self, method, /, **params):
        """The RpcError of a call that must fail."""
        try:
            result = await self.call(method, **params)
        except RpcError as error:
            return error
        raise AssertionError(f"{method} succeeded: {result!r:.300}")

    async def _listen(self):
        try:
            while True:
                reply = json.loads(await self.connection.recv())
                future = self._waiting.pop(reply["id"], None)
                if future is None:
                    self.strays.append(reply)
                elif future.done():
                    continue
                elif "error" in reply:
                    future.set_exception(RpcError(reply["error"]))
                else:
                    future.set_result(reply["result"])
        except ConnectionClosed as closed:
            for future in self._waiting.values():
                if not future.done():
                    future.set_exception(closed)
                    future.exception()  # a test need not await what it abandons


async def open_socket(port, token=None, *, wait=False, path="/", **headers):
    """A bare websocket. With `wait`, keep trying until a process serves the port."""
    headers = {"Authorization": f"Bearer {token or await load_token()}"} | headers
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                return await connect(
                    f"ws://127.0.0.1:{port}{path}",
                    extra_headers=headers,
                    max_size=None,
                    ping_interval=None,
                    close_timeout=1,
                    open_timeout=None,
                )
            except (OSError, InvalidHandshake):
                if not wait:
                    raise
                await asyncio.sleep(0.02)


@asynccontextmanager
async def agent(port, token=None, *, wait=True):
    """A client of the socket, with the token of the present CLIPDOWN_HOME unless one is given."""
    client = Agent(await open_socket(port, token, wait=wait))
    try:
        yield client
    finally:
        await client.connection.close()
        await client.listening


def _environment(changes):
    """Ours, with the changes; None removes a variable."""
    return {
        name: value for name, value in (os.environ | (changes or {})).items() if value is not None
    }


class Process:
    """A child whose stderr is collected as it comes."""

    def __init__(self, child):
        self.child, self.pid, self.stderr = child, child.pid, ""
        self._collecting = asyncio.create_task(self._collect())

    async def says(self, pattern):
        """Wait for `pattern` on stderr, and return the match."""
        await eventually(lambda: re.search(pattern, self.stderr) or self._collecting.done())
        match = re.search(pattern, self.stderr)
        assert match, self.stderr
        return match

    async def port(self):
        return int((await self.says(r"ws://127\.0\.0\.1:(\d+)/"))[1])

    async def ended(self):
        """The exit status."""
        async with asyncio.timeout(PATIENCE):
            await self._collecting
            return await self.child.wait()

    async def _collect(self):
        async for line in self.child.stderr:
            self.stderr += line.decode(errors="replace")


@asynccontextmanager
async def running(*command, env=None):
    child = await asyncio.create_subprocess_exec(
        *map(str, command),
        stdin=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env=_environment(env),
    )
    process = Process(child)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            child.terminate()
        try:
            await process.ended()
        except TimeoutError:
            child.kill()
            raise


def serving(*flags, env=None):
    """`async with serving("--port", 0) as process`, then `await process.port()`."""
    _leave_the_default_port(_environment(env)["CLIPDOWN_HOME"])
    return running(*CLIPDOWN, "serve", *flags, env=env)


async def run_clipdown(*arguments, stdin=b"", env=None):
    """The exit status, stdout and stderr of one command."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        *CLIPDOWN,
        *map(str, arguments),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=_environment(env),
    )
    stdout, stderr = await child.communicate(stdin)
    return child.returncode, stdout.decode(), stderr.decode()


@asynccontextmanager
async def hub_here(browser=None, **settings):
    """A hub in this process, once it serves or has joined. Quicker than `serving`."""
    from clipdown.native_host.hub import Hub

    _leave_the_default_port(os.environ["CLIPDOWN_HOME"])
    async with Hub(browser, **settings) as hub:
        await eventually(lambda: hub.state.role != "waiting")
        yield hub


def port_of(hub):
    return urlsplit(hub.state.address).port


def long_page(sections):
    """Section N has the id cN, the heading `Chapter N`, and alone has the word topicN."""
    sentence = "This sentence is about topic{0}, and it says its piece {1} at some length. "
    body = "".join(
        f"<h2 id='c{section}'>Chapter {section}</h2>"
        + "".join(f"<p>{sentence.format(section, piece) * 2}</p>" for piece in range(5))
        for section in range(sections)
    )
    return f"<title>Manual</title><article><h1>Manual</h1>{body}</article>"
