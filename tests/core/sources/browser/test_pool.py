"""Warm, isolated, and alive after whatever a page or the system does to the browser."""

import asyncio
import io
import os
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from PIL import Image

from clipdown import errors
from clipdown.policy.addresses import HostList
from clipdown.policy.gate import Gate
from clipdown.sources.browser import Browser, screenshot_of
from clipdown.sources.browser.launch import arguments
from clipdown.sources.browser.profile import PREFIX, Profile, remove_stale_profiles
from tests.support.command import COMMAND
from tests.support.late_pages import LAST, page
from tests.support.rendering import SHARED_LOOP, TIMEOUT, browser_processes

pytestmark = SHARED_LOOP


@pytest.fixture
def profiles(monkeypatch):
    """A temporary folder of this test's own. Short, as Chromium makes a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


def make_browser(**limits):
    ours = HostList(["127.0.0.1"])
    return Browser(Gate(ours, ours, fetch_rules=None), **limits)


async def html_of(browser, url, seconds=TIMEOUT):
    deadline = asyncio.get_running_loop().time() + seconds
    return (await browser.render(url, deadline=deadline)).body


async def until(condition):
    async with asyncio.timeout(TIMEOUT):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def main_process(profiles):
    found = browser_processes(profiles)
    return next(process for process in found if process.info["ppid"] == os.getpid())


def hanging_page(server):
    server.add("/never", lambda _: server.closing.wait() and None)
    return server.add("/hangs", page(script="fetch('/never')", introduced=False))


async def test_one_browser_starts_on_need_and_goes_when_idle(server, profiles):
    url = server.add("/", page())
    browser = make_browser(idle_seconds=1)
    try:
        assert list(profiles.iterdir()) == []
        await html_of(browser, url)
        first = main_process(profiles)
        await html_of(browser, url)
        assert main_process(profiles) == first
        ports = [each.net_connections() for each in browser_processes(profiles)]
        assert not [port for own in ports for port in own if port.status == psutil.CONN_LISTEN]
        await until(lambda: not browser_processes(profiles) and not list(profiles.iterdir()))
        assert "harbour master" in await html_of(browser, url)
    finally:
        await browser.aclose()
    assert list(profiles.iterdir()) == []


async def test_no_read_sees_what_another_stored(renderer, server):
    script = """add(`Found: [${document.cookie}${localStorage.mark ?? ''}]`);
    document.cookie = 'mark=1; max-age=99'; localStorage.mark = 1"""
    url = server.add("/", page(script=script))
    for _ in range(2):
        assert "Found: []" in (await renderer.page(url)).capture.body


async def test_the_pages_open_at_once_are_bounded(server):
    release = threading.Event()
    server.add("/slow", lambda _: release.wait(TIMEOUT) and page())
    browser = make_browser(max_pages=2)
    reads = [asyncio.create_task(html_of(browser, server.url(f"/slow?{n}"))) for n in range(3)]
    try:
        await until(lambda: len(server.requests) == 2)
        with pytest.raises(errors.BusyError):
            await html_of(browser, server.url("/slow"), seconds=0.5)
        assert len(server.requests) == 2
        release.set()
        assert all("harbour master" in html for html in await asyncio.gather(*reads))
    finally:
        release.set()
        await browser.aclose()


async def test_dialogs_are_dismissed(renderer, server):
    server.add("/next", f"<p>{LAST}</p><iframe srcdoc='<script>alert(1)</script>'></iframe>")
    script = """onbeforeunload = (event) => event.preventDefault(); alert('Hello'); print();
    if (!confirm('Agree?') && prompt('Name?') === null) location.href = '/next'"""
    assert LAST in await renderer.markdown(server.add("/", page(script=script)))


async def test_a_page_that_loops_for_ever_costs_only_its_own_read(renderer, server):
    with pytest.raises(errors.DeadlineError, match="may loop for ever"):
        await renderer.read(server.add("/loops", page(script="for (;;);")), timeout=4)
    assert "harbour master" in await renderer.markdown(server.add("/", page()))


async def test_a_frame_that_loops_for_ever_is_left_out(renderer, server, other_server):
    other_server.add("/", "<p>Spinning.</p><script>for (;;);</script>")
    frame = f"<iframe src=http://localhost:{other_server.port}/></iframe>"
    document = await renderer.read(server.add("/", page(frame)))
    assert "harbour master" in document.markdown
    assert "did not answer" in document.warnings[0]


async def test_a_crash_or_a_kill_costs_only_the_read_under_way(server, profiles):
    def kill_renderers():
        for process in browser_processes(profiles):
            if "--type=renderer" in " ".join(process.info["cmdline"]):
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def kill_browser():
        main_process(profiles).kill()

    browser, url = make_browser(), server.add("/", page())
    try:
        for kill, message in ((kill_renderers, "page crashed"), (kill_browser, "browser stopped")):
            server.requests.clear()
            read = asyncio.create_task(html_of(browser, hanging_page(server)))
            await until(lambda: "/never" in server.paths)
            kill()
            with pytest.raises(errors.ClipdownError, match=message):
                await read
            assert "harbour master" in await html_of(browser, url)
            await asyncio.sleep(0.5)  # now it is the page that is kept ready that is hit
            kill()
            assert "harbour master" in await html_of(browser, url)
    finally:
        await browser.aclose()
    await until(lambda: not browser_processes(profiles))


async def test_a_cancelled_read_leaves_the_browser_usable(renderer, server):
    read = asyncio.create_task(renderer.read(hanging_page(server)))
    await until(lambda: "/never" in server.paths)
    read.cancel()
    await asyncio.wait([read])
    assert "harbour master" in await renderer.markdown(server.add("/", page()))


async def test_when_we_are_killed_the_browser_exits_and_its_profile_goes_later(server, profiles):
    command = [*COMMAND, hanging_page(server), "--mode", "browser", "--timeout", str(TIMEOUT)]
    ours = await asyncio.create_subprocess_exec(*command, stdout=subprocess.DEVNULL)
    try:
        await until(lambda: "/never" in server.paths)
        (stale,) = profiles.glob(f"{PREFIX}*")
        remove_stale_profiles()
        assert stale.exists()
        assert browser_processes(profiles)
    finally:
        ours.kill()
        await ours.wait()
    await until(lambda: not browser_processes(profiles))
    in_use, browser = Profile(), make_browser()
    try:
        await html_of(browser, server.add("/", page()))
    finally:
        await browser.aclose()
    assert list(profiles.glob(f"{PREFIX}*")) == [in_use.path]
    in_use.remove()


async def test_a_browser_that_fails_to_start_is_quoted(server, tmp_path, profiles, monkeypatch):
    broken = tmp_path / "chrome"
    broken.write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 1\n")
    broken.chmod(0o755)
    monkeypatch.setenv("CLIPDOWN_BROWSER", str(broken))
    browser = make_browser()
    try:
        with pytest.raises(errors.BrowserUnavailableError, match=r"libnss3\.so is missing"):
            await html_of(browser, server.url())
        monkeypatch.delenv("CLIPDOWN_BROWSER")
        assert "harbour master" in await html_of(browser, server.add("/", page()))
    finally:
        await browser.aclose()
    assert list(profiles.iterdir()) == []


async def test_only_root_goes_without_the_sandbox():
    assert "--no-sandbox" in arguments(Path("p"), as_root=True)
    assert "--no-sandbox" not in arguments(Path("p"), as_root=False)


async def test_a_saved_page_is_pictured_with_no_connection(server):
    html = f"<body style='background: teal'><img src={server.url('/a.png')}>"
    picture = Image.open(io.BytesIO(await screenshot_of(html))).convert("RGB")
    assert picture.getpixel((600, 400)) == (0, 128, 128)
    assert server.requests == []
