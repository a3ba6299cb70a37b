"""Knowing when a page is done."""

import base64
import hashlib

import pytest

from clipdown.errors import DeadlineError, EmptyError, InvalidRequestError
from tests.support.late_pages import LAST, LATE, page, serve_late, serve_routes
from tests.support.rendering import SHARED_LOOP, assert_in_order
from tests.support.server import Reply

pytestmark = SHARED_LOOP


@pytest.mark.parametrize("name", LATE)
async def test_late_content_is_waited_for_although_the_page_looks_finished(renderer, server, name):
    markdown = await renderer.markdown(serve_late(server, name, introduced=True))
    assert_in_order(markdown, LATE[name].content)


@pytest.mark.parametrize(
    "name", ["a timer", "a job that is polled", "a worker that computes", "a redirect by script"]
)
async def test_late_content_fills_an_empty_shell(renderer, server, name):
    assert LAST in await renderer.markdown(serve_late(server, name, introduced=False))


def websocket(server, messages):
    """A route that sends these messages, some way apart, and then stays open."""

    def route(handler):
        key = handler.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
        handler.wfile.write(
            b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept
        )
        for message in messages:
            handler.wfile.write(bytes([0x81, len(message)]) + message.encode())
            server.closing.wait(0.3)
        server.closing.wait()

    return route


NEVER_ENDING = {
    "a clock": "setInterval(() => line.textContent = new Date().toISOString(), 16)",
    "a ticker": "setInterval(() => line.textContent = Math.random().toString(36), 50)",
    "an animation": "(function draw(t) { line.style.height = `${t % 9}px`; "
    "requestAnimationFrame(draw) })(0)",
    "a carousel": "setInterval(() => line.textContent = 'Slide '.repeat(1 + n++ % 3 * 9), 300)",
    "polling": "setInterval(() => get(n++, 5), 40)",
    "a loop of short polls": "for (;;) await get('', 20)",
    "a long poll": "fetch('/api/poll')",
    "analytics": "fetch('/collect'); setInterval(() => navigator.sendBeacon('/b'), 500)",
    "a socket": "new WebSocket(`ws://${location.host}/socket`)",
    "a page that reloads itself": "setTimeout(() => location.reload(), 2000)",
    "an idle worker": "new Worker(URL.createObjectURL(new Blob(['setInterval(() => {}, 100)'])))",
}


@pytest.mark.parametrize("name", NEVER_ENDING)
async def test_what_never_ends_does_not_hold_the_page(renderer, server, name):
    serve_routes(server)
    for path in ("/api/poll", "/collect", "/b"):
        server.add(path, lambda _: server.closing.wait() and None)
    server.add("/socket", websocket(server, []))
    script = "add(''); let line = out.lastChild, n = 0; setTimeout(() => add(LAST), 1000);"
    assert LAST in await renderer.markdown(server.add("/", page("", script + NEVER_ENDING[name])))
    assert sum(path.startswith("/say") for path in server.paths) < 60


async def test_what_follows_an_unnamed_long_poll_is_still_waited_for(renderer, server):
    serve_routes(server)
    server.add("/updates", lambda _: server.closing.wait() and None)
    script = "fetch('/updates'); await sleep(5000); add(await get(LAST, 300))"
    document = await renderer.read(server.add("/", page(script=script)))
    assert LAST in document.markdown
    assert "had no answer" in document.warnings[0]  # it could as well have been a slow answer


async def test_a_page_that_replaces_built_ins_is_still_read(renderer, server):
    script = "globalThis.Promise = globalThis.Text = null; String.prototype.replace = null"
    assert "harbour master" in await renderer.markdown(server.add("/", page(script=script)))


async def test_content_from_a_socket_that_stays_open(renderer, server):
    parts = ["The first message.", "The second message.", "The third message."]
    server.add("/socket", websocket(server, parts))
    script = "new WebSocket(`ws://${location.host}/socket`).onmessage = ({data}) => add(data)"
    url = server.add("/", page(script=script, introduced=False))
    assert_in_order(await renderer.markdown(url), parts)


async def test_a_loading_sign_outlasts_the_patience_for_a_finished_page(renderer, server):
    serve_routes(server)
    script = "add('Loading comments…'); out.lastChild.textContent = await get(LAST, 3500)"
    assert LAST in await renderer.markdown(server.add("/", page(script=script)))


async def test_a_feed_that_does_not_fill_the_window_is_asked_for_more(renderer, server):
    script = """let n = 0; new IntersectionObserver(([{isIntersecting}]) => {
      if (isIntersecting && n < 4) add(`Post ${'i'.repeat(++n)}.`, document.querySelector('div'));
    }).observe(document.querySelector('hr'))"""
    assert "Post iiii." in await renderer.markdown(server.add("/", page("<div></div><hr>", script)))


async def test_the_url_is_the_one_that_the_page_moved_to(renderer, server):
    url = server.add("/", page("<a href=b>On</a>", "history.pushState(0, '', '/notes/a')"))
    document = await renderer.read(url)
    assert document.url == server.url("/notes/a")
    assert server.url("/notes/b") in document.markdown


async def test_wait_for_covers_what_nothing_announces(renderer, server):
    script = "await sleep(40000); out.attachShadow({mode: 'open'}).innerHTML = `<p id=late>${LAST}`"
    url = server.add("/", page(script=script))
    assert LAST not in await renderer.markdown(url)
    assert LAST in await renderer.markdown(url, wait_for="#late")


async def test_wait_for_names_a_selector_that_never_matches(renderer, server):
    with pytest.raises(DeadlineError, match="matched '#never'"):
        await renderer.read(server.add("/", page()), wait_for="#never", timeout=4)


async def test_wait_for_refuses_a_bad_selector_before_any_request(renderer, server):
    with pytest.raises(InvalidRequestError, match="not a CSS selector"):
        await renderer.read(server.add("/", page()), wait_for="p >>> [")
    assert server.paths == []


async def test_content_still_arriving_at_the_deadline_is_kept_and_reported(renderer, server):
    serve_routes(server)
    script = "for (let n = 0; ; n++) add(await get(`Line ${n}.`, 50))"
    document = await renderer.read(server.add("/", page(script=script)), timeout=5)
    assert "Line 1." in document.markdown
    assert "still loading when time ran out" in document.warnings[0]


async def test_content_without_end_is_kept_and_reported(renderer, server):
    url = server.add("/", page(script="setInterval(() => add('Another line.'), 5000)"))
    document = await renderer.read(url)
    assert document.markdown.count("Another line.") > 10
    assert "without end" in document.warnings[0]


async def test_a_spinner_is_never_returned_as_the_page(renderer, server):
    server.add("/api", Reply("", 500))
    url = server.add("/", page("Loading…", "fetch('/api')", introduced=False))
    with pytest.raises(EmptyError, match="only a loading sign"):
        await renderer.read(url)
