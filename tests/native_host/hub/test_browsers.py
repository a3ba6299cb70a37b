"""Tabs reach agents, the command line and Python from the right browser, in any process."""

import asyncio
import json

import pytest

import clipdown
from clipdown.errors import BrowserUnavailableError, DeadlineError, InvalidRequestError
from clipdown.native_host.hub import browsers
from clipdown.options import Options
from clipdown.sources import tab
from clipdown.sources.tab import HubTabs
from tests.support.agents import agent, eventually, hub_here, move_port, port_of, run_clipdown
from tests.support.scripted_browser import SNAPSHOT, ScriptedBrowser, browser_process
from tests.support.server import Reply

MAIL, WIKI, BANK = "https://mail.test/", "https://wiki.test/", "https://bank.test/"


def among(*profiles):
    several = browsers.Browsers()
    for pid, profile in enumerate(profiles):
        several.add(pid, profile)
    return several


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"open": [MAIL], "focused_at": 9}, {"granted": ["mail.test"]}),
        ({"granted": ["mail.test"], "focused_at": 9}, {"granted": ["mail.test"], "open": [MAIL]}),
        ({"granted": ["mail.test"]}, {"granted": ["mail.test"], "focused_at": 9}),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
async def test_a_grant_then_an_open_tab_then_focus_picks_the_profile(first, second, order):
    profiles = [ScriptedBrowser("Passed", **first), ScriptedBrowser("Chosen", **second)]
    assert "Chosen" in (await among(*profiles[::order]).capture(MAIL, Options())).body
    assert profiles[0].captures == 0


async def test_a_named_tab_is_never_read_from_another_profile():
    several = among(ScriptedBrowser("Work", granted=["mail.test"]))
    with pytest.raises(InvalidRequestError, match="List the tabs again"):
        await several.capture(MAIL, Options(mode="tab", tab="b7:0"))


async def test_a_frozen_browser_hides_no_other_and_meets_a_deadline(monkeypatch):
    monkeypatch.setattr(browsers, "ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(tab, "CONSENT_SECONDS", 0)
    frozen = ScriptedBrowser("Frozen")
    frozen.list = asyncio.Event().wait
    several = among(frozen, ScriptedBrowser("Work", [MAIL], ["mail.test"]))
    async with asyncio.timeout(20):
        assert [listed["browser"] for listed in await several.list()] == ["Work"]
        with pytest.raises(BrowserUnavailableError, match="does not answer"):
            await among(frozen).list()
        with pytest.raises(DeadlineError):
            await several.capture(f"{MAIL}never", Options(timeout=0.05))


async def test_two_profiles_in_two_processes_through_one_address(home):
    port = move_port(home)
    work = ScriptedBrowser("Work", [MAIL, BANK], ["mail.test"], focused_at=9)
    script = {"open": [BANK, MAIL, WIKI], "granted": ["mail.test", "wiki.test"]}
    async with hub_here(work), browser_process("Home", **script) as process, agent(port) as client:
        await process.says("joined")
        tabs = {(tab["browser"], tab["url"]): tab["id"] for tab in await client.call("tabs")}
        assert tabs.keys() == {("Work", MAIL), ("Home", MAIL), ("Home", WIKI)}

        async def seen(url, **options):
            return (await client.call("read", url=url, mode="tab", **options))["markdown"]

        assert "Seen by Work" in await seen(MAIL)
        assert "Seen by Home in tab 1" in await seen(MAIL, tab=tabs["Home", MAIL])
        assert "Seen by Home" in await seen(WIKI)
        refusal = await client.error("read", url=BANK, mode="tab", tab=f"b{process.pid}")
        assert (refusal.code, refusal.message) == ("consent_required", "Home asks first.")

        capture = await HubTabs().capture(WIKI, Options(), snapshot=True)
        assert (capture.snapshot, capture.private, capture.source) == (SNAPSHOT, True, "tab")

        # A caller that gives up closes the background tab, two processes away.
        waiting = asyncio.create_task(HubTabs().capture(f"{WIKI}never", Options(timeout=600)))
        await process.says("capturing")
        waiting.cancel()
        await process.says("tab closed")

        _, orphan = await client.start("read", url=f"{WIKI}never", mode="tab")
        await process.says(r"(?s)tab closed.*capturing")
        process.child.kill()
        await eventually(orphan.done)
        assert orphan.exception().code == "browser_unavailable"
        status = await client.call("status")
        assert ([each["name"] for each in status["browsers"]], status["standby"]) == (["Work"], [])


async def test_the_command_line_python_and_a_server_apart_reach_the_tabs(home):
    move_port(home)
    work = ScriptedBrowser("Work", [MAIL, BANK], ["mail.test"])
    async with hub_here(work), hub_here(port=0) as apart, agent(port_of(apart)) as client:
        assert "Seen by Work" in (await client.call("read", url=MAIL, mode="tab"))["markdown"]
        assert [each["name"] for each in (await client.call("status"))["browsers"]] == ["Work"]
        async with clipdown.Reader() as reader:
            assert (await reader.read(MAIL, mode="tab")).source == "tab"
        assert "Seen by Work" in (await run_clipdown(MAIL, "--mode", "tab"))[1]
        (listed,) = json.loads((await run_clipdown("tabs", "--json"))[1])
        assert (await run_clipdown("tabs"))[1] == f"{listed['id']}\tWork\t{MAIL}\tTab 0\n"
    files = [path for path in home.rglob("*") if path.is_file()]
    assert {path.parent.name for path in files} == {home.name, "secrets"}  # no cached copy


async def test_a_kept_copy_of_a_tab_does_not_outlive_its_grant(home):
    port = move_port(home)
    work = ScriptedBrowser("Work", [MAIL], ["mail.test"])
    async with hub_here(work), agent(port) as client:
        for _ in range(2):
            await client.call("read", url=MAIL, mode="tab", outline=True)
        assert work.captures == 1
        work.granted.clear()
        refusal = await client.error("read", url=MAIL, mode="tab", outline=True)
        assert refusal.code == "consent_required"


async def test_auto_never_turns_to_the_users_session(home, server):
    port = move_port(home, allow_private=[server.host])
    url = server.add("/", Reply("Log in first", 401))
    work = ScriptedBrowser("Work", [url], ["127.0.0.1"])
    async with hub_here(work), agent(port) as client:
        await client.call("read", url=url, mode="tab", outline=True)
        assert (await client.error("read", url=url, outline=True)).code == "blocked"
    assert work.captures == 1


async def test_with_no_browser_the_error_says_how_to_get_one(home):
    move_port(home)
    with pytest.raises(BrowserUnavailableError, match=r"nothing serves.*clipdown install"):
        await HubTabs().list()
    assert not (home / "data").exists()
    async with hub_here():
        with pytest.raises(BrowserUnavailableError, match="clipdown install"):
            await HubTabs().capture(MAIL, Options())
    with pytest.raises(BrowserUnavailableError, match="nothing serves"):
        await HubTabs().list()
