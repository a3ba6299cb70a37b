import io
import json
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clipdown.native_host import framing
from clipdown.native_host.framing import encode_frames, read_messages

AFTER = {"id": "after"}


def frame(body):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return struct.pack("=I", len(body)) + body


def read(*frames):
    messages = read_messages(io.BytesIO(b"".join(frames)))
    return [each if isinstance(each, dict) else each.code for each in messages]


@pytest.mark.parametrize("unit", ["a", "é", "語", "😀", '"', "\\", "\x01", "\ud83d"], ids=ascii)
def test_no_frame_is_over_the_browsers_limit_whatever_the_text(unit):
    message = {"id": 1, "result": unit * 1_100_000}
    frames = list(encode_frames(message))
    assert max(len(each) - 4 for each in frames) <= 1024 * 1024
    assert all(each[4:].decode() for each in frames)
    assert read(*frames) == [message]


@settings(deadline=None)
@given(st.text(), st.integers(1, 9))
def test_a_message_survives_being_cut_anywhere(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(framing, "PART_CHARACTERS", size)
        assert read(*encode_frames({"result": text})) == [{"result": text}]


@pytest.mark.parametrize(
    "bad",
    [b"", b"{", b"[1]", b"\xff\xfe\xfa", b"[" * 100_000, {"part": 1}, {"part": "{", "more": False}],
    ids=lambda bad: str(bad)[:20],
)
def test_a_malformed_frame_is_an_error_and_the_next_is_read(bad):
    assert read(frame(bad), frame(AFTER)) == ["invalid_request", AFTER]


@pytest.mark.parametrize("ending", [b"\x01\x00", frame(AFTER)[:-1]])
def test_input_that_ends_inside_a_frame_is_an_error(ending):
    assert read(frame(AFTER), ending) == [AFTER, "invalid_request"]


def test_a_message_of_too_many_parts_is_refused_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(framing, "MAX_MESSAGE_CHARACTERS", 10)
    parts = [frame({"part": "x" * 6, "more": more}) for more in (True, True, True, False)]
    assert read(*parts, frame({"part": "{}"})) == ["too_large", {}]
