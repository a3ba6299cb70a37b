"""A fixed slice of the fuzzer's inputs, so that the parsers and the fuzzer both keep working."""

import random

import pytest

from tools import fuzz_messages as fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_mutated_input_is_handled_or_refused(target, monkeypatch):
    monkeypatch.setattr(fuzz, "SLOW_SECONDS", float("inf"))
    make, attempt = fuzz.TARGETS[target]
    chance = random.Random(0)
    assert {fuzz.finding(attempt, make(chance)) for _ in range(60)} == {None}
