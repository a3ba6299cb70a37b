"""Undoes Content-Encoding within a size limit, and notices a stream that was cut off.

aiohttp's own decoding takes a truncated gzip stream for a whole one.
"""

import zlib
from typing import Protocol

import brotli

ACCEPT_ENCODING = "gzip, br"
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_GZIP_MAGIC = b"\x1f\x8b"


class Decoder(Protocol):
    finished: bool

    def feed(self, data: bytes, limit: int) -> bytes:
        """What `data` decodes to, stopping soon after `limit` bytes. Raises ValueError."""


class _Identity:
    finished = True

    def feed(self, data: bytes, limit: int) -> bytes:
        return data


class _Inflate:
    def __init__(self) -> None:
        self._stream: zlib._Decompress | None = None
        self.finished = True  # an empty body is a whole one

    def feed(self, data: bytes, limit: int) -> bytes:
        pieces = []
        while data and limit > 0:
            if self._stream is None:
                # Some servers send "deflate" without the zlib header.
                has_header = data[0] == _GZIP_MAGIC[0] or data[0] & 0x8F == zlib.DEFLATED
                self._stream = zlib.decompressobj(_GZIP_OR_ZLIB if has_header else -zlib.MAX_WBITS)
            elif self._stream.eof:
                if not _GZIP_MAGIC.startswith(data[:2]):
                    break  # padding, which browsers ignore
                self._stream = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                pieces.append(self._stream.decompress(data, limit))
            except zlib.error as error:
                raise ValueError("its compressed data is damaged") from error
            limit -= len(pieces[-1])
            data, self.finished = self._stream.unused_data, self._stream.eof
        return b"".join(pieces)


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()
        self.finished = True

    def feed(self, data: bytes, limit: int) -> bytes:
        try:
            decoded: bytes = self._stream.process(data, output_buffer_limit=limit)
        except brotli.error as error:
            raise ValueError("its compressed data is damaged") from error
        self.finished = self._stream.is_finished()
        return decoded


def decoder_for(content_encoding: str) -> Decoder:
    name = content_encoding.strip().lower()
    if name in ("gzip", "x-gzip", "deflate"):
        return _Inflate()
    if name == "br":
        return _Brotli()
    if name in ("zstd", "compress") or "," in name:
        raise ValueError(f"it is encoded as {name!r:.40}, which was not asked for")
    return _Identity()  # as browsers treat "identity", "none" and "utf-8"
