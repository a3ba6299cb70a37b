"""Small model-written pages, each with a fault that users report against such tools."""

import json
from pathlib import Path

import pytest

import clipdown
from tests.support.rendered import render, shown_text

LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line]


def check_xpath(page, xpath, count=None, text=None):
    matches = page.xpath(xpath)
    assert matches if count is None else len(matches) == count, xpath
    if text is not None:
        assert (matches[0] if isinstance(matches[0], str) else shown_text(matches[0])) == text


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    markdown = clipdown.convert(case["html"], case["url"], scope=case["scope"]).markdown
    print(case["why"], markdown, sep="\n")
    page = render(markdown)
    shown = shown_text(page)
    for expectation in case["expect"]:
        match expectation:
            case {"has": text}:
                assert text in shown
            case {"lacks": text}:
                assert text not in shown
            case {"once": text}:
                assert shown.count(text) == 1
            case {"markdown_has": text}:
                assert text in markdown
            case {"markdown_lacks": text}:
                assert text not in markdown
            case _:
                check_xpath(page, **expectation)
