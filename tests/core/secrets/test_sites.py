import subprocess
import sys

import pytest

from clipdown.errors import InvalidRequestError, StorageError
from clipdown.secrets import site_headers
from clipdown.secrets.sites import basic_header, forget_site, keep_site, kept_sites, origin_of
from tests.support.keyrings import MemoryKeyring, using

KEY = {"X-Key": "hunter2"}


@pytest.fixture
def ring():
    with using(MemoryKeyring()) as backend:
        yield backend


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("Example.com", "https://example.com"),
        ("https://example.com:443/docs?x", "https://example.com"),
        ("http://example.com:443", "http://example.com:443"),
        ("bücher.example:8443", "https://xn--bcher-kva.example:8443"),
        ("http://[::1]:80", "http://[::1]"),
        ("https://me:pw@example.com", "https://example.com"),
    ],
)
def test_an_origin_has_one_spelling(typed, origin):
    assert origin_of(typed) == origin


@pytest.mark.parametrize("typed", ["", "ftp://example.com", "*.example.com", "example.com:x"])
def test_what_is_no_origin_is_refused(typed):
    with pytest.raises(InvalidRequestError):
        origin_of(typed)


async def test_headers_go_to_the_exact_origin_only(ring):
    await keep_site("example.com", KEY, agents=True)
    assert await site_headers("https://example.com", for_agent=True) == KEY
    for other in ("http://example.com", "https://example.com:8443", "https://www.example.com"):
        assert await site_headers(other, for_agent=False) == {}


async def test_agents_get_them_only_where_the_person_said_so(ring):
    await keep_site("example.com", KEY, agents=False)
    assert await site_headers("https://example.com", for_agent=False) == KEY
    assert await site_headers("https://example.com", for_agent=True) == {}


async def test_replacing_and_forgetting_take_effect_at_once_and_leave_nothing(ring):
    await keep_site("example.com", KEY, agents=True)
    await site_headers("https://example.com", for_agent=True)
    await keep_site("example.com", {"X-Key": "new"}, agents=True)
    assert await site_headers("https://example.com", for_agent=True) == {"X-Key": "new"}
    assert await forget_site("example.com")
    assert await site_headers("https://example.com", for_agent=True) == {}
    assert (ring.entries, kept_sites()) == ({}, [])


async def test_with_no_keyring_nothing_is_kept(home):
    with pytest.raises(StorageError, match="kept nowhere else"):
        await keep_site("example.com", KEY, agents=False)
    assert not [path for path in home.rglob("*") if path.is_file()]


async def test_a_lost_keyring_is_an_error_and_not_a_read_without_the_login():
    with using(MemoryKeyring()):
        await keep_site("example.com", KEY, agents=False)
    with pytest.raises(StorageError, match=r"auth remove https://example\.com"):
        await site_headers("https://example.com", for_agent=False)
    assert not await forget_site("example.com")
    assert await site_headers("https://example.com", for_agent=False) == {}


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Key: hunter2": "x"},
        {"X-Key": "hunter2\r\nHost: elsewhere"},
        {"X-Key": ""},
        {"User-Agent": "hunter2"},
        {"host": "hunter2"},
    ],
)
async def test_bad_headers_are_refused_without_being_quoted(ring, headers):
    with pytest.raises(InvalidRequestError) as raised:
        await keep_site("example.com", headers, agents=False)
    assert "hunter2" not in raised.value.message


def test_basic_credentials_follow_rfc_7617():
    assert basic_header("test", "123£") == {"Authorization": "Basic dGVzdDoxMjPCow=="}


def test_a_site_without_credentials_does_not_load_the_keyring():
    program = (
        "import asyncio, sys; from clipdown.secrets import site_headers;"
        "asyncio.run(site_headers('https://example.com', for_agent=False));"
        "sys.exit('keyring' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
