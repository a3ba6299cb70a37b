"""JSON-RPC 2.0 messages, with no I/O."""

import json
import math
from dataclasses import dataclass
from typing import Any, NoReturn

from clipdown.errors import ClipdownError, InvalidRequestError

MAX_BATCH = 1000

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
SERVER_ERROR = -32000
_NUMBERS = {"invalid_request": -32602, "internal": -32603, "cancelled": -32800}

Id = str | int | float | None
Reply = dict[str, Any]


class CancelledRequestError(ClipdownError):
    code = "cancelled"


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    params: dict[str, Any] | list[Any]
    id: Id
    is_notification: bool


@dataclass(frozen=True, slots=True)
class Frame:
    """What a frame asks for: each item is a request, or already the reply to a malformed one."""

    items: list[Request | Reply]
    is_batch: bool = False


def parse_frame(frame: str | bytes) -> Frame:
    if isinstance(frame, bytes):
        return Frame([rejection(None, PARSE_ERROR, "Send JSON in text frames, not binary ones.")])
    try:
        message = json.loads(frame, parse_constant=_not_json)
    except (ValueError, RecursionError):
        return Frame([rejection(None, PARSE_ERROR, "The frame is not JSON. Send one JSON value.")])
    if not isinstance(message, list):
        return Frame([_parse_request(message)])
    if not 0 < len(message) <= MAX_BATCH:
        return Frame([rejection(None, INVALID_REQUEST, f"Put 1 to {MAX_BATCH} calls in a batch.")])
    return Frame([_parse_request(item) for item in message], is_batch=True)


def success(request_id: Id, result: Any) -> Reply:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: Id, error: ClipdownError, number: int | None = None) -> Reply:
    number = number or _NUMBERS.get(error.code, SERVER_ERROR)
    described = {"code": number, "message": error.message, "data": error.to_dict()}
    return {"jsonrpc": "2.0", "id": request_id, "error": described}


def rejection(request_id: Id, number: int, message: str) -> Reply:
    return failure(request_id, InvalidRequestError(message), number)


def encode(replies: list[Reply], is_batch: bool) -> str:
    text = json.dumps(replies if is_batch else replies[0], ensure_ascii=False)
    # A frame is UTF-8, which has no lone surrogates; their escapes are valid JSON.
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def is_id(value: Any) -> bool:
    if type(value) is float:
        return math.isfinite(value)  # 1e999 is JSON, but could not be sent back
    return value is None or type(value) in (str, int)


def _parse_request(message: Any) -> Request | Reply:
    if not isinstance(message, dict) or not is_id(request_id := message.get("id")):
        return rejection(None, INVALID_REQUEST, "Send an object whose id is a string or a number.")
    method, params = message.get("method"), message.get("params")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        return rejection(request_id, INVALID_REQUEST, 'Give "jsonrpc": "2.0" and a method name.')
    if not isinstance(params, dict | list | None):
        return rejection(request_id, INVALID_REQUEST, "Give params as an object.")
    return Request(method, params or {}, request_id, is_notification="id" not in message)


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)
