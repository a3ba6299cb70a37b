"""The cache as a Reader and the command line use it, against a real server."""

import itertools
import time
from types import SimpleNamespace

import pytest

from clipdown import Reader
from clipdown.cache import pages
from clipdown.errors import (
    ConsentRequiredError,
    InvalidRequestError,
    PrivateAddressError,
    RobotsDisallowedError,
)
from clipdown.models import Capture
from clipdown.policy.gate import Gate
from tests.support.command import clipdown
from tests.support.server import Reply

LOCAL = ["127.0.0.1"]
FRESH = {"Cache-Control": "max-age=600"}


def edition(number):
    text = "<p>In edition{} the <a href=/f>ferry</a> came in late, on day {} of week {}.</p>"
    sections = "".join(
        f"<h2 id=part{n}>Part {n}</h2>" + "".join(text.format(number, day, n) for day in range(5))
        for n in range(4)
    )
    return f"<title>News</title><article><h1 id=top>News</h1>{sections}</article>"


def changing(server, headers=None, path="/news"):
    """A page that is different each time it is fetched."""
    numbers = itertools.count(1)
    return server.add(path, lambda _: Reply(edition(next(numbers)), headers=headers or {}))


def fetches(server):
    return [request for request in server.requests if request.path == "/news"]


def files(home):
    return list(home.glob("cache/pages/*"))


@pytest.fixture
async def keeping():
    async with Reader(allow_private=LOCAL) as reader:
        yield reader


@pytest.fixture
def later(monkeypatch):
    def move(seconds):
        monkeypatch.setattr(pages, "time", SimpleNamespace(time=lambda: time.time() + seconds))

    return move


@pytest.mark.parametrize("headers", [{}, {"Cache-Control": "no-store"}])
async def test_every_view_works_on_one_copy(server, keeping, headers):
    url = changing(server, headers)
    first = await keeping.read(url, max_tokens=80)
    for options in ({"cursor": first.next_cursor}, {"section": "Part 2"}, {"query": "ferry"}):
        assert "edition1" in (await keeping.read(url, **options)).markdown
    assert "Part 3" in (await keeping.read(url, outline=True)).markdown
    assert (await keeping.read(url + "#part2")).markdown.startswith("## Part 2")
    assert "](" not in (await keeping.read(url, section="Part 2", links=False)).markdown
    assert len(fetches(server)) == 1


@pytest.mark.parametrize(
    ("fragment", "options"), [("", {}), ("", {"max_tokens": 80}), ("#top", {})]
)
async def test_a_plain_read_of_a_page_with_no_lifetime_is_never_stale(
    server, keeping, fragment, options
):
    url = changing(server) + fragment
    await keeping.read(url, **options)
    assert "edition2" in (await keeping.read(url, **options)).markdown


async def test_a_lifetime_is_honoured_until_it_ends(server, keeping, later):
    url = changing(server, FRESH)
    await keeping.read(url)
    assert "edition1" in (await keeping.read(url)).markdown
    later(601)
    assert "edition2" in (await keeping.read(url)).markdown


async def test_a_view_does_not_look_into_an_old_copy(server, keeping, later):
    url = changing(server)
    await keeping.read(url)
    later(pages.VIEW_SECONDS + 1)
    assert "edition2" in (await keeping.read(url, section="Part 1")).markdown


async def test_fresh_fetches_unconditionally_and_replaces_the_copy(server, keeping):
    url = changing(server, FRESH | {"ETag": '"a"'})
    await keeping.read(url)
    assert "edition2" in (await keeping.read(url, fresh=True)).markdown
    assert "if-none-match" not in fetches(server)[1].headers
    assert "edition2" in (await keeping.read(url)).markdown


@pytest.mark.parametrize(
    ("name", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
async def test_a_validator_saves_the_body_and_a_304_can_give_a_lifetime(
    server, keeping, name, condition
):
    value = "Sat, 01 Jan 2022 00:00:00 GMT"

    def answer(request):
        is_current = request.headers.get(condition) == value
        return (
            Reply(status=304, headers=FRESH)
            if is_current
            else Reply(edition(1), headers={name: value})
        )

    url = server.add("/news", answer)
    documents = [await keeping.read(url) for _ in range(3)]
    assert [request.headers.get(condition.lower()) for request in fetches(server)] == [None, value]
    assert {(d.markdown, d.http_status) for d in documents} == {(documents[0].markdown, 200)}


async def test_a_lifetime_does_not_cover_the_redirect_that_led_to_it(server, keeping):
    server.add("/1", Reply(edition(1), headers=FRESH))
    server.add("/2", Reply(edition(2), headers=FRESH))
    url = server.add("/latest", Reply(status=302, headers={"Location": "/1"}))
    await keeping.read(url)
    server.add("/latest", Reply(status=302, headers={"Location": "/2"}))
    assert "edition2" in (await keeping.read(url)).markdown


async def test_other_options_never_get_a_copys_old_conversion(server, keeping):
    url = changing(server, FRESH)
    whole = await keeping.read(url)
    assert (await keeping.read(url, select="#part1")).markdown == "## Part 1\n"
    assert (await keeping.read(url)).word_count == whole.word_count


async def test_a_cursor_outlasts_a_newer_read_and_needs_no_other_option(server, keeping, later):
    url = changing(server)
    first = await keeping.read(url, max_tokens=80, links=False)
    await keeping.read(url, max_tokens=80)
    later(10 * pages.VIEW_SECONDS)
    second = await keeping.read(url, cursor=first.next_cursor)
    assert "edition1 the ferry" in second.markdown


async def test_a_cursor_without_its_copy_goes_on_only_if_the_page_is_the_same(
    server, reader, keeping
):
    same, changed = server.add("/same", edition(1)), changing(server)
    cursor = (await reader.read(same, max_tokens=80)).next_cursor
    assert "edition1" in (await keeping.read(same, cursor=cursor)).markdown
    cursor = (await reader.read(changed, max_tokens=80)).next_cursor
    with pytest.raises(InvalidRequestError, match="expired"):
        await keeping.read(changed, cursor=cursor)


def test_a_cursor_works_across_runs_of_the_command_with_one_fetch(server, home):
    url = changing(server, {"Set-Cookie": "session=secret"})
    first = clipdown(url, "--max-tokens", 200, "--json").json()
    rest = clipdown(url, "--cursor", first["next_cursor"], "--max-tokens", 9999, "--json").json()
    assert (first["markdown"] + rest["markdown"]).count("edition1") == 20
    assert len(fetches(server)) == 1
    assert not any(b"secret" in path.read_bytes() for path in files(home))


def test_a_cursor_works_on_standard_input_that_is_given_again():
    first = clipdown("-", "--max-tokens", 200, "--json", stdin=edition(1)).json()
    rest = clipdown("-", "--cursor", first["next_cursor"], "--max-tokens", 9999, stdin=edition(1))
    assert (first["markdown"] + rest.stdout).count("edition1") == 20


async def on_disk(url, settings, **options):
    async with Reader(cache="disk", **settings) as reader:
        return await reader.read(url, **options)


async def test_a_private_address_on_disk_does_not_reach_a_reader_that_may_not_go_there(server):
    url = changing(server, FRESH)
    cursor = (await on_disk(url, {"allow_private": LOCAL}, max_tokens=80)).next_cursor
    assert "edition1" in (await on_disk(url, {"allow_private": LOCAL})).markdown
    for options in ({}, {"cursor": cursor}, {"outline": True}):
        with pytest.raises(PrivateAddressError):
            await on_disk(url, {}, **options)


async def test_a_page_read_despite_robots_txt_does_not_reach_a_reader_that_obeys_it(server):
    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /", type="text/plain"))
    url = changing(server, FRESH)
    exempt = {"allow_private": LOCAL, "ignore_robots": LOCAL}
    cursor = (await on_disk(url, exempt, max_tokens=80)).next_cursor
    for options in ({}, {"cursor": cursor}):
        with pytest.raises(RobotsDisallowedError):
            await on_disk(url, {"allow_private": LOCAL}, **options)


async def test_no_store_is_never_on_disk_and_removes_what_was(server, home):
    await on_disk(changing(server), {"allow_private": LOCAL})
    assert files(home)
    url = changing(server, {"Cache-Control": "no-store"})
    await on_disk(url, {"allow_private": LOCAL}, max_tokens=80)
    assert files(home) == []


async def test_what_credentials_read_is_not_on_disk_and_goes_with_them(server, home, monkeypatch):
    credentials = {"Authorization": "Bearer x"}

    async def kept_credentials(*_):
        return dict(credentials)

    monkeypatch.setattr(Gate, "credentials", kept_credentials)
    url = changing(server, FRESH)
    async with Reader(allow_private=LOCAL, cache="disk") as reader:
        first = await reader.read(url, max_tokens=80)
        assert "edition1" in (await reader.read(url, cursor=first.next_cursor)).markdown
        assert files(home) == []
        credentials.clear()
        assert "edition2" in (await reader.read(url, section="Part 1")).markdown
        with pytest.raises(InvalidRequestError, match="expired"):
            await reader.read(url, cursor=first.next_cursor)


class Tabs:
    """A browser in which the person can grant and revoke."""

    def __init__(self):
        self.standing = "this site, and its frame's"
        self.answer = "no"
        self.captures = 0

    async def grants(self, url, options):
        return self.standing

    async def capture(self, url, options, *, snapshot=False):
        if self.standing is None and self.answer == "no":
            raise ConsentRequiredError("Not granted.")
        if self.standing is None and self.answer == "always":
            self.standing = "this site"
        self.captures += 1
        headers = {"cache-control": "max-age=600"}
        return Capture(edition(100 + self.captures), url, "tab", 200, headers, private=True)


async def test_a_tabs_copy_stays_in_memory_and_in_its_mode_and_ends_with_its_grant(server, home):
    url, tabs = changing(server), Tabs()
    async with Reader(allow_private=LOCAL, tabs=tabs, cache="disk") as reader:
        cursor = (await reader.read(url, mode="tab", max_tokens=80)).next_cursor
        assert "edition101" in (await reader.read(url, mode="tab", cursor=cursor)).markdown
        assert files(home) == []
        with pytest.raises(InvalidRequestError, match="expired"):
            await reader.read(url, cursor=cursor)
        assert "edition102" in (await reader.read(url, mode="tab")).markdown

        tabs.standing = "this site"
        assert "edition103" in (await reader.read(url, mode="tab", query="ferry")).markdown
        tabs.standing = None
        for options in ({"cursor": cursor}, {"outline": True}):
            with pytest.raises(ConsentRequiredError):
                await reader.read(url, mode="tab", **options)


@pytest.mark.parametrize(("answer", "captures"), [("always", 1), ("once", 2)])
async def test_consent_for_once_leaves_no_copy(answer, captures):
    tabs = Tabs()
    tabs.standing, tabs.answer = None, answer
    async with Reader(tabs=tabs) as reader:
        for _ in range(2):
            await reader.read("https://example.com/", mode="tab", outline=True)
    assert tabs.captures == captures


async def test_an_apps_routes_are_different_pages():
    async with Reader(tabs=Tabs()) as reader:
        await reader.read("https://example.com/#inbox", mode="tab")
        sent = await reader.read("https://example.com/#sent", mode="tab", section="Part 1")
        assert "edition102" in sent.markdown
