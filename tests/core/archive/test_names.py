from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clipdown.archive.names import MAX_NAME_BYTES, folded, is_safe_name, safe_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Rain gauges", "Rain gauges"),
        ("../../etc/passwd", "etc-passwd"),
        ("C:\\Windows\\x", "C-Windows-x"),
        ("What? Why*", "What- Why"),
        ("..", "page"),
        (".bashrc", "bashrc"),
        ("-rf", "rf"),
        ("ends in a dot. ", "ends in a dot"),
        ("CON", "CON_"),
        ("nul.tar.gz", "nul_.tar.gz"),
        ("com¹", "com¹_"),
        ("console", "console"),
        ("two\nlines\x1b[0m\u202e", "two lines[0m"),
        ("Cafe\u0301 潮", "Café 潮"),
        ("潮" * 100, "潮" * 40),
    ],
)
def test_safe_name(text, name):
    assert safe_name(text) == name


@given(st.text(st.characters() | st.sampled_from("./\\: \ud800")))
def test_any_text_is_one_name_on_every_system(text):
    name = safe_name(text)
    assert is_safe_name(name)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert len(name.encode()) <= MAX_NAME_BYTES + 1
    assert name[-1] not in ". "


@pytest.mark.parametrize(("one", "other"), [("API", "api"), ("é", "E\u0301"), ("ı", "I")])
def test_names_that_some_system_confuses(one, other):
    assert folded(one) == folded(other)
