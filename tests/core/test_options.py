from dataclasses import fields

import pytest

from clipdown import InvalidRequestError
from clipdown.options import Options, ReadOptions


def test_the_keyword_type_names_every_option():
    assert set(ReadOptions.__annotations__) == {field.name for field in fields(Options)}


def test_null_and_empty_mean_the_default():
    assert Options.parse({field.name: None for field in fields(Options)}) == Options()
    assert Options.parse({"select": "", "links": False}) == Options(links=False)


@pytest.mark.parametrize(
    "given",
    [
        {"proxy": "http://a"},
        {"allow_private": ["127.0.0.1"]},
        {"mode": "fast"},
        {"scope": ["main"]},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"timeout": True},
        {"links": "no"},
        {"max_tokens": 1.5},
        {"select": 3},
        {"wait_for": "p", "mode": "static"},
        {"tab": "1"},
    ],
    ids=str,
)
def test_a_wrong_option_is_named(given):
    with pytest.raises(InvalidRequestError, match=next(iter(given))):
        Options.parse(given)
