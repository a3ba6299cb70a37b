"""Politeness. Times are only ever checked from below, which load cannot upset."""

import threading
import time
from itertools import pairwise

import pytest

from clipdown.archive.crawl import hosts
from tests.support.crawls import article, outcomes
from tests.support.server import Reply

NAMES = [f"/{number}" for number in range(40)]


def timed(times, answer):
    def route(handler):
        times.append(time.monotonic())
        return answer(handler.path)

    return route


@pytest.mark.parametrize(("robots", "delay"), [("Crawl-delay: 0.1", 0), ("", 0.1)])
async def test_delays(server, run, robots, delay):
    times = []
    server.add(
        "/robots.txt", timed(times, lambda _: Reply(f"User-agent: *\n{robots}", type="text/plain"))
    )
    server.routes |= dict.fromkeys(
        ["/", *NAMES[:3]], timed(times, lambda path: article(path, *NAMES[:3]))
    )
    await run(delay=delay, max_pages=4)
    assert len(times) == 5
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.1


async def test_concurrency_is_bounded_and_used(server, run):
    together, inside, most = threading.Barrier(3), set(), []

    def route(handler):
        inside.add(handler.path)
        together.wait(60)
        server.closing.wait(0.02)
        most.append(len(inside))
        inside.remove(handler.path)
        return article(handler.path)

    server.routes |= {"/": article("Home", *NAMES[:9]), **dict.fromkeys(NAMES[:9], route)}
    assert (await run(concurrency=3)).pages == 10
    assert max(most) == 3


@pytest.mark.parametrize(
    ("status", "headers", "pause"), [(429, {"Retry-After": 1}, 1), (503, {}, 0.2)]
)
async def test_the_whole_host_waits_when_it_asks(server, run, monkeypatch, status, headers, pause):
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.2)
    times = []
    route = timed(
        times, lambda path: article(path) if times[1:] else Reply("Busy", status, headers)
    )
    server.routes |= {"/": article("Home", *NAMES[:3]), **dict.fromkeys(NAMES, route)}
    assert (await run(concurrency=1)).pages == 4
    assert times[1] - times[0] >= pause


async def test_one_page_that_stays_busy_does_not_end_the_crawl(server, run, out, monkeypatch):
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.01)
    server.routes |= {
        "/": article("Home", "/0", "/1"),
        "/0": Reply("Busy", 503),
        "/1": article("1"),
    }
    summary = await run()
    assert (summary.stopped, summary.pages, summary.errors) == ("complete", 2, {"http_error": 1})
    assert server.paths.count("/0") == hosts.MAX_ATTEMPTS


@pytest.mark.parametrize(
    "refusal",
    [
        Reply("No", 403),
        Reply("Checking", 503, {"cf-mitigated": "challenge"}),
        Reply("Later", 429, {"Retry-After": 86_400}),
        Reply("Later", 429, {"Retry-After": 0}),
    ],
)
async def test_a_host_that_keeps_refusing_is_left_alone(server, run, out, refusal):
    server.routes |= {"/": article("Home", *NAMES), **dict.fromkeys(NAMES, refusal)}
    summary = await run()
    asked = [path for path in server.paths if path in NAMES]
    assert len(asked) == len(set(asked)) <= hosts.MAX_REFUSALS + 4
    assert summary.stopped == "host_refusing"
    assert "left alone" in summary.warnings[0]
    assert outcomes(out, server.origin)[NAMES[-1]] == "host_refusing"
    assert "/sitemap.xml" not in server.paths


async def test_a_few_private_pages_are_no_ban(server, run):
    server.add("/", article("Home", *NAMES))
    for number, name in enumerate(NAMES):
        server.add(name, Reply("No", 403) if number % 2 else article(name))
    summary = await run()
    assert (summary.stopped, summary.pages) == ("complete", 21)


async def test_a_host_that_stops_answering(server, run, monkeypatch):
    monkeypatch.setattr("clipdown.sources.static.RETRY_PAUSES", ())
    server.routes |= {"/": article("Home", *NAMES), **dict.fromkeys(NAMES, lambda _: None)}
    assert (await run()).stopped == "host_unreachable"
