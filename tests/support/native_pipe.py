"""The real native host, with a script in the extension's place on its pipes."""

import asyncio
import itertools
import json
import os
import struct
import sys
from contextlib import asynccontextmanager, suppress

from clipdown.native_host.identity import chromium_origin


class NativePipe:
    """Every site is granted, and a tab at URL?N says `markerN.`. Messages must fit one frame."""

    def __init__(self, child):
        self.pid = child.pid
        self._child = child
        self._ids = itertools.count(1)
        self._replies = {}
        self.listening = asyncio.create_task(self._listen())

    async def ask(self, method, **params):
        """The whole reply, with its `result` or `error`."""
        request_id = next(self._ids)
        reply = self._replies[request_id] = asyncio.get_running_loop().create_future()
        self._send({"id": request_id, "method": method, "params": params})
        return await reply

    async def is_warm(self):
        return (await self.ask("status"))["result"]["warm"]

    def _send(self, message):
        body = json.dumps(message).encode()
        self._child.stdin.write(struct.pack("=I", len(body)) + body)

    async def _listen(self):
        with suppress(asyncio.IncompleteReadError):
            while True:
                (length,) = struct.unpack("=I", await self._child.stdout.readexactly(4))
                message = json.loads(await self._child.stdout.readexactly(length))
                if "method" in message:
                    result = _answer(message["method"], message["params"].get("url", ""))
                    self._send({"id": message["id"], "result": result})
                elif "cancel" not in message:
                    self._replies.pop(message["id"]).set_result(message)


def _answer(method, url):
    return {
        "tabs": [],
        "standing": {"open": True, "granted": True, "focused_at": 0, "grants": "all"},
        "capture": {"url": url, "text": f"<p>A tab shows marker{url.partition('?')[2]}.</p>"},
    }[method]


@asynccontextmanager
async def native_host(env=None):
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "clipdown.native_host.stdio", chromium_origin()),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | (env or {}),
    )
    pipe = NativePipe(child)
    try:
        await pipe.ask("hello", protocol=1, browser="Script")
        yield pipe
    finally:
        child.stdin.close()
        await child.wait()
        await pipe.listening
