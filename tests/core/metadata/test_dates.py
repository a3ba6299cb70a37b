import pytest

from clipdown.metadata.dates import find_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05T23:59:59Z", "2024/3/5", "20240305", "5 Mar 2024", "5th of March, 2024",
        "Mar. 5, 2024", "Tue Mar 05 10:00:00 UTC 2024", "5.3.2024", "05.03.24", "5 mars 2024",
        "5 de marzo de 2024", "5 марта 2024 г.", "2024年3月5日", "2024년 3월 5일", "2024. 3. 5.",
        "5 March 2024, changed 2025-01-01",
    ],
)  # fmt: skip
def test_the_ways_to_write_a_day(text):
    assert find_date(text) == "2024-03-05"


@pytest.mark.parametrize(
    ("text", "language", "day"),
    [
        ("03/05/2024", "en-US", "2024-03-05"),
        ("03/05/2024", "en-GB", "2024-05-03"),
        ("03/05/2024", "fr", "2024-05-03"),
        ("03/05/2024", None, None),
        ("13/05/2024", "en-US", "2024-05-13"),
        ("05/13/2024", "fr", "2024-05-13"),
    ],
)
def test_the_language_settles_only_what_is_ambiguous(text, language, day):
    assert find_date(text, language) == day


@pytest.mark.parametrize(
    "text", ["2024", "March 2024", "2024-02-30", "1970-01-01", "10.11.12.13", "5 ships 2024"]
)
def test_what_is_not_a_day(text):
    assert find_date(text) is None
