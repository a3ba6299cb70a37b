"""NUL-terminated messages over the browser's pipe, in the shape of a websocket.

Threads do the reading and writing, as asyncio cannot watch such a pipe on Windows.
"""

import asyncio
import os
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

READ_SIZE = 1 << 20


class Pipe:
    def __init__(self, commands: int, replies: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._incoming: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._read, args=(replies,), daemon=True).start()
        threading.Thread(target=self._write, args=(commands,), daemon=True).start()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def put(self, message: str) -> None:
        self._outgoing.put(message.encode() + b"\0")

    async def send(self, message: str) -> None:
        self.put(message)

    async def recv(self) -> str:
        message = await self._incoming.get()
        if message is None:
            raise ConnectionResetError
        return message.decode(errors="replace")

    async def close(self) -> None:
        self._outgoing.put(None)

    def _write(self, descriptor: int) -> None:
        # A dead browser is reported by the reading side.
        with suppress(OSError), os.fdopen(descriptor, "wb") as pipe:
            for message in iter(self._outgoing.get, None):
                pipe.write(message)
                pipe.flush()

    def _read(self, descriptor: int) -> None:
        pieces: list[bytes] = []
        with suppress(OSError), os.fdopen(descriptor, "rb", buffering=0) as pipe:
            while chunk := pipe.read(READ_SIZE):
                *ends, rest = chunk.split(b"\0")
                for end in ends:
                    self._deliver(b"".join([*pieces, end]))
                    pieces.clear()
                pieces.append(rest)
        self._deliver(None)

    def _deliver(self, message: bytes | None) -> None:
        with suppress(RuntimeError):  # the loop has closed, so nobody is listening
            self._loop.call_soon_threadsafe(self._incoming.put_nowait, message)
