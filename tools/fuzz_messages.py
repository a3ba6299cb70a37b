"""Feeds mutated input to the parsers of frames, requests and cursors. It opens no connection.

    uv run python -m tools.fuzz_messages --seconds 60

Any input may be refused with a ClipdownError. Another exception, or a long silence, is a finding.
"""

import argparse
import io
import json
import random
import re
import struct
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from clipdown import ClipdownError
from clipdown.models import Capture, Page
from clipdown.native_host.framing import encode_frames, read_messages
from clipdown.native_host.port_values import read_capture
from clipdown.native_host.websocket import jsonrpc
from clipdown.options import Options
from clipdown.pipeline import convert_capture, document_of
from clipdown.urls import parse_url
from clipdown.views import present

SLOW_SECONDS = 2.0  # of CPU, for inputs that are all a few kilobytes

URL = "https://example.com/a/b?c=d#one"
HTML = (
    "<title>Tides</title><article><h2 id=one>One</h2><p>The <a href=/m>moon</a> pulls the sea.</p>"
    f"<table><tr><th>Port<th>Height{'<tr><td>Dover<td>six metres' * 20}</table>"
    f"<h2>Two</h2><blockquote><ul><li><pre>{'h = tide(port)&#10;' * 30}</pre></ul></blockquote>"
    f"<h3>Three</h3><p>{'潮汐 is the rise and fall of the sea. ' * 30}</article>"
)
OPTIONS = {
    "scope": "page",
    "select": "article > h2, p:not(.a)[href^='x'], table tr:nth-child(2n+1)",
    "exclude": "#one",
    "section": "Two",
    "query": "moon sea",
    "max_tokens": 60,
    "outline": True,
    "front_matter": True,
    "explain": True,
    "links": False,
    "timeout": 1.5,
}
_ODD_VALUES = [None, True, 0, -1, 1, 2**64, 10**400, 0.5, float("nan"), float("inf"), "", [], {}]
_ODD_TEXT = [*"\0\ud800\udc80\ufeff\u202e²٣İß😀\n\t \"'\\%#?@:/[](){}*|.,-~>+=&", "::", "//", "%zz"]
_ODD_TEXT += ["xn--", "[::1", "9" * 5000, "(" * 2000, ":not(" * 500, "a " * 3000, "\\110000 "]
_ODD_NUMBERS = [0, 1, 2, 3, 0xFFFF, 2**31, 2**48 - 1]

Chance = random.Random


def mutated_text(chance: Chance, text: str) -> str:
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 0, 1, 4, 40))
        middle = chance.choice(("", text[start:end] * 2, *chance.sample(_ODD_TEXT, 3)))
        text = text[:start] + middle + text[end:]
    return text


def mutated(chance: Chance, value: Any) -> Any:
    """The JSON value with one part of it changed."""
    if chance.random() < 0.9:
        if isinstance(value, str):
            return mutated_text(chance, value)
        if value and isinstance(value, dict):
            key = chance.choice(list(value))
            rest = {name: item for name, item in value.items() if name != key}
            return rest if chance.random() < 0.1 else rest | {key: mutated(chance, value[key])}
        if value and isinstance(value, list):
            return [*value[1:], mutated(chance, value[0])]
    return chance.choice([*_ODD_VALUES, *_ODD_TEXT, [value], {"a": value}])


def some_options(chance: Chance) -> dict[str, Any]:
    return dict(chance.sample(sorted(OPTIONS.items()), chance.randint(1, 3)))


def make_stream(chance: Chance) -> bytes:
    messages = [{"part": '{"id":', "more": True}, {"part": "1}"}, {"id": 2, "method": "hello"}]
    texts = [json.dumps(mutated(chance, message)).encode() for message in messages]
    stream = bytearray().join(struct.pack("=I", len(text)) + text for text in texts)
    for _ in range(chance.randrange(3)):
        stream[chance.randrange(len(stream))] = chance.randrange(256)
    return bytes(stream[: chance.choice((None, chance.randrange(len(stream))))])


def try_stream(stream: bytes) -> None:
    for message in read_messages(io.BytesIO(stream)):
        if isinstance(message, dict):
            reply = {"result": message}
            (again,) = read_messages(io.BytesIO(b"".join(encode_frames(reply))))
            if json.dumps(again) != json.dumps(reply):
                raise AssertionError("a message changed on its way")


def make_capture(chance: Chance) -> Any:
    fields = {"text": HTML, "url": URL, "status": 200, "type": "text/html", "excerpt": False}
    return mutated(
        chance, fields | {"warnings": ["late"], "snapshot": {"html": "", "resources": {}}}
    )


def try_capture(fields: Any) -> None:
    if isinstance(fields, dict):
        _strict_json(json.dumps(document_of(read_capture(fields), Options()).to_dict()))


def make_frame(chance: Chance) -> str:
    request = {"jsonrpc": "2.0", "id": 1, "method": "read", "params": {"url": URL}}
    text = json.dumps(mutated(chance, chance.choice((request, [request, request]))))
    return mutated_text(chance, text) if chance.random() < 0.3 else text


def try_frame(text: str) -> None:
    items = jsonrpc.parse_frame(text).items
    replies = [item if isinstance(item, dict) else jsonrpc.success(item.id, 0) for item in items]
    _strict_json(jsonrpc.encode(replies, is_batch=True).encode())


def make_request(chance: Chance) -> Any:
    return mutated(chance, {"url": URL} | some_options(chance))


def try_request(params: Any) -> None:
    if isinstance(params, dict) and isinstance(url := params.get("url"), str):
        options = Options.parse({name: value for name, value in params.items() if name != "url"})
        with suppress(ClipdownError):
            parse_url(url)
        document_of(Capture(HTML, url), options)


@cache
def _page() -> Page:
    return convert_capture(Capture(HTML, URL), Options())


@cache
def _cursors() -> list[str]:
    cursors = []
    for view in ({}, {"section": "Two"}, {"query": "sea tide Dover"}, {"outline": True}):
        options = {"max_tokens": 15 if "outline" in view else 60} | view
        while cursor := present(_page(), Options.parse(options)).next_cursor:
            cursors.append(cursor)
            options["cursor"] = cursor
    return cursors


def make_cursor(chance: Chance) -> str:
    cursor = chance.choice(_cursors())
    if chance.random() < 0.2:
        return mutated_text(chance, cursor)
    # Most damage is caught by the format. A changed number gets past it.
    number = chance.choice(list(re.finditer(r"(?<=[.-])[0-9a-f]{1,12}\b", cursor)))
    near = abs(int(number[0], 16) + chance.randint(-9, 9))
    value = f"{chance.choice((near, chance.randrange(4000), *_ODD_NUMBERS)):x}"
    value += chance.choice(("", "", "", f"-{chance.randrange(4000):x}"))
    return cursor[: number.start()] + value + cursor[number.end() :]


def try_cursor(cursor: str) -> None:
    following = present(_page(), Options.parse({"cursor": cursor})).next_cursor
    if following == cursor:
        raise AssertionError("paging would never end")


def _strict_json(text: str | bytes) -> None:
    def refuse(constant: str) -> None:
        raise AssertionError(f"{constant} is not JSON")

    json.loads(text, parse_constant=refuse)


TARGETS: dict[str, tuple[Callable[[Chance], Any], Callable[[Any], None]]] = {
    "native frames": (make_stream, try_stream),
    "native captures": (make_capture, try_capture),
    "socket frames": (make_frame, try_frame),
    "requests": (make_request, try_request),
    "cursors": (make_cursor, try_cursor),
}


def finding(attempt: Callable[[Any], None], value: Any) -> str | None:
    start = time.process_time()
    try:
        with suppress(ClipdownError):
            attempt(value)
    except Exception as error:  # noqa: BLE001 - any other exception is what we look for
        frames = traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if "site-packages" not in frame.filename][-1]
        return f"{type(error).__name__} at {place.filename}:{place.lineno}"
    return "slow" if time.process_time() - start > SLOW_SECONDS else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    is_clean = True
    for name, (make, attempt) in TARGETS.items():
        chance, inputs, shortest = Chance(arguments.seed), 0, {}
        end = time.monotonic() + arguments.seconds / len(TARGETS)
        while time.monotonic() < end:
            inputs += 1
            if found := finding(attempt, value := make(chance)):
                shown = ascii(value).replace(ascii(HTML), "HTML")
                shortest[found] = min(shortest.get(found, shown), shown, key=len)
        print(f"{name}: {inputs} inputs, {len(shortest)} findings")
        for found, shown in shortest.items():
            print(f"  {found}\n    {shown:.300}")
        is_clean &= not shortest
    return 0 if is_clean else 1


if __name__ == "__main__":
    raise SystemExit(main())
