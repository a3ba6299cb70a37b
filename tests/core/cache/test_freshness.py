from email.utils import formatdate

import pytest

from clipdown.cache.freshness import fresh_for, renewed, validators

NOW = 1_800_000_000


def at(seconds):
    return formatdate(NOW + seconds, usegmt=True)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 0),
        ({"last-modified": at(-(10**8))}, 0),
        ({"cache-control": "Private, Max-Age=60"}, 60),
        ({"cache-control": 'max-age="60"'}, 60),
        ({"cache-control": "max-age=60, max-age=5"}, 5),
        ({"cache-control": "s-maxage=60"}, 0),
        ({"cache-control": "max-age=-1"}, 0),
        ({"cache-control": "max-age=²"}, 0),
        ({"cache-control": "max-age=60, no-cache"}, 0),
        ({"cache-control": "max-age=60, no-store"}, 0),
        ({"cache-control": "max-age=60", "vary": "*"}, 0),
        ({"cache-control": "max-age=60", "age": "45"}, 15),
        ({"cache-control": "max-age=60", "date": at(-50)}, 10),
        ({"cache-control": "max-age=60", "expires": at(-1)}, 60),
        ({"expires": at(30)}, 30),
        ({"expires": at(1030), "date": at(1000)}, 30),
        ({"expires": "0"}, 0),
    ],
)
def test_lifetime(headers, seconds):
    assert fresh_for(headers, NOW) == seconds


def test_validators():
    headers = {"etag": '"a"', "last-modified": at(0)}
    assert validators(headers) == {"if-none-match": '"a"', "if-modified-since": at(0)}
    assert validators(headers | {"cache-control": "no-store"}) == {}


def test_a_304_renews_the_lifetime_but_not_the_type():
    kept = {"content-type": "text/html", "cache-control": "max-age=9", "age": "9", "date": at(-9)}
    headers = renewed(kept, {"content-type": "text/plain"})
    assert (headers["content-type"], fresh_for(headers, NOW)) == ("text/html", 9)
