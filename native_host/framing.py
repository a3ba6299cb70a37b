"""Native messaging frames, and the splitting of a long message into several of them."""

import json
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

from clipdown.errors import ClipdownError, InvalidRequestError, TooLargeError

Message = dict[str, Any]

PROTOCOL = 1

_LENGTH = struct.Struct("=I")  # browsers use the machine's own byte order
MAX_SENT_FRAME = 1024 * 1024  # one byte more, and the browser drops the port
MAX_RECEIVED_FRAME = 64 * 1024 * 1024  # Chromium never sends more
MAX_MESSAGE_CHARACTERS = 256 * 1024 * 1024
# A character of JSON text grows to at most 6 bytes when it is quoted again.
PART_CHARACTERS = MAX_SENT_FRAME // 7


class BrokenStreamError(InvalidRequestError):
    """The place where the next frame begins is lost, so nothing more can be read."""


def encode_frames(message: Message) -> Iterator[bytes]:
    """The frames that carry `message`. They must be written with no other frame between them."""
    text = _to_json(message)
    if len(text) <= PART_CHARACTERS:
        yield _frame(text)
        return
    for start in range(0, len(text), PART_CHARACTERS):
        end = start + PART_CHARACTERS
        yield _frame(_to_json({"part": text[start:end], "more": end < len(text)}))


def read_messages(stream: BinaryIO) -> Iterator[Message | ClipdownError]:
    """Each message until `stream` ends, or the error that stands in its place."""
    joiner = _Joiner()
    while header := stream.read(_LENGTH.size):
        try:
            message = joiner.add(_parse(_read_body(stream, header)))
        except BrokenStreamError as error:
            yield error
            return
        except ClipdownError as error:
            yield error
        else:
            if message is not None:
                yield message


class _Joiner:
    """Puts a split message together again."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._characters = 0

    def add(self, frame: Message) -> Message | None:
        if "part" not in frame:
            return frame
        part = frame["part"]
        if not isinstance(part, str):
            self._parts, self._characters = [], 0
            raise InvalidRequestError("A part must be a string. Send the message again.")
        self._characters += len(part)
        too_long = self._characters > MAX_MESSAGE_CHARACTERS
        if too_long:
            self._parts.clear()
        else:
            self._parts.append(part)
        if frame.get("more"):
            return None
        text, self._parts, self._characters = "".join(self._parts), [], 0
        if too_long:
            raise TooLargeError(
                f"A message may hold {MAX_MESSAGE_CHARACTERS:,} characters. Send less at a time."
            )
        return _parse(text)


def _read_body(stream: BinaryIO, header: bytes) -> bytes:
    if len(header) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if length > MAX_RECEIVED_FRAME:
            raise BrokenStreamError(
                f"A frame announced {length:,} bytes, and the limit is {MAX_RECEIVED_FRAME:,}. "
                "Connect again and split the message into parts."
            )
        if len(body := stream.read(length)) == length:
            return body
    raise BrokenStreamError("The input ended inside a frame. Connect again.")


def _parse(text: str | bytes) -> Message:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise InvalidRequestError("A frame must hold one JSON object in UTF-8. Send it again.")
    return message


def _to_json(message: Message) -> str:
    return json.dumps(message, ensure_ascii=False, separators=(",", ":"))


def _frame(text: str) -> bytes:
    # Half a surrogate pair has no UTF-8, but its backslash form is also its JSON escape.
    body = text.encode("utf-8", "backslashreplace")
    return _LENGTH.pack(len(body)) + body
