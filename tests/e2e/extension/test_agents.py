"""Agents and the person's tabs, through the real websocket."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from clipdown.settings import load_settings
from tests.e2e.extension.pages import BOT_CHECK, article, chromium_only, picture, sign_in, signed_in
from tests.support.agents import agent, eventually, move_port, run_clipdown
from tests.support.apps import CONTENT, serve_app
from tests.support.extension import ALL_SITES, Chromium, pattern_for, wait_until
from tests.support.server import Reply, Server

SECRET = "<title>Payroll</title><p>The secret salary figures, in a paragraph of their own.</p>"


@asynccontextmanager
async def connected(browsers=1):
    async with agent(load_settings().port) as client:

        async def all_have_joined():
            return len((await client.call("status"))["browsers"]) == browsers

        await eventually(all_have_joined)
        yield client


@pytest.fixture
async def client(browser, home, monkeypatch):
    monkeypatch.setenv("CLIPDOWN_HOME", str(browser.home))
    browser.wait_for_host()
    async with connected() as client:
        yield client


def read(client, url, **options):
    return client.call("read", url=url, mode="tab", **options)


def refusal(client, url, **options):
    """Briefly, since a request with no grant waits for the person's answer."""
    return client.error("read", url=url, mode="tab", **{"timeout": 0.4} | options)


def answer(browser, url, choice):
    browser.accept_prompts_for(pattern_for(url))
    question = browser.find("ask.html")
    question.wait_for(f"document.body.innerText.includes({json.dumps(url)})")
    question.click(f"#agent button[value={choice}]")
    wait_until(lambda: not asking(browser))


def asking(browser):
    return any("ask.html" in url for url in browser.urls())


async def test_always_lets_an_agent_list_and_read_until_it_is_revoked(
    browser, client, server, other_server
):
    sign_in(browser, server)
    url = server.add("/tides", signed_in(article()))
    browser.open(other_server.add("/payroll", SECRET))
    browser.open(url)
    assert await client.call("tabs") == []
    assert (await refusal(client, url)).code == "consent_required"

    answer(browser, url, "always")

    document = await read(client, url)
    assert (document["source"], document["title"]) == ("tab", "How tides work")
    assert server.paths.count("/tides") == 1
    # The other server's tab is covered by the same browser permission, but not by the grant.
    [listed] = await client.call("tabs")
    assert (listed["url"], listed["title"]) == (url, "How tides work")
    assert listed["browser"] == browser.name
    assert "How tides work" in (await read(client, url, tab=listed["id"], outline=True))["markdown"]

    options = browser.open(browser.origin + "ui/options.html")
    options.wait_for(f"document.getElementById('reads').innerText.includes({json.dumps(url)})")
    # These fill in late and move the button, so that a click aimed at it could miss.
    for name in ("folder-result", "fileName-result", "shortcuts"):
        options.wait_for(f"document.getElementById('{name}').innerText")
    options.wait_for("document.getElementById('host').innerText.includes('is running')")
    options.click(f"#grants button[aria-label='Revoke {server.origin}']")
    options.wait_for("!document.querySelector('#grants li')")

    assert await client.call("tabs") == []
    assert (await refusal(client, url, outline=True)).code == "consent_required"  # no kept copy
    permitted = f"return chrome.permissions.contains({{origins: ['{pattern_for(url)}']}})"
    wait_until(lambda: not browser.in_extension(permitted))


@chromium_only
async def test_once_is_one_read_of_the_address_that_was_shown(browser, client, server):
    url, other = server.add("/tides", article()), server.add("/payroll", SECRET)
    assert (await refusal(client, url)).code == "consent_required"
    assert server.paths == []
    answer(browser, url, "once")

    assert await client.call("tabs") == []
    assert (await refusal(client, other)).code == "consent_required"
    assert (await read(client, url))["title"] == "How tides work"
    assert (await refusal(client, url)).code == "consent_required"
    assert "/payroll" not in server.paths


@chromium_only
async def test_a_prompt_yes_answers_the_waiting_request(browser, client, server):
    url = server.add("/", article())
    browser.accept_prompts_for(pattern_for(url))
    _, reply = await client.start("read", url=url, mode="tab")
    answer(browser, url, "once")
    assert (await reply)["title"] == "How tides work"


@chromium_only
@pytest.mark.parametrize("how", ["no", "closing"])
async def test_no_is_final_for_a_while(browser, client, server, how):
    url = server.add("/", SECRET)
    _, reply = await client.start("read", url=url, mode="tab")
    if how == "no":
        answer(browser, url, "no")
    else:
        browser.find("ask.html").close()
    await asyncio.wait([reply])
    assert reply.exception().code == "consent_required"
    assert "said no" in (await refusal(client, server.url("/another"))).message
    assert not asking(browser)
    assert server.paths == []


@chromium_only
async def test_an_agent_cannot_bury_the_person_in_windows(browser, client):
    urls = [f"https://site{number % 5}.invalid/{number}" for number in range(10)]
    errors = await asyncio.gather(*(refusal(client, url) for url in urls))
    assert {error.code for error in errors} == {"consent_required"}
    wait_until(lambda: len(browser.urls()) >= 3)
    assert len(browser.urls()) == 3


@chromium_only
async def test_neither_all_sites_access_nor_a_foreign_record_is_a_grant(browser, client, server):
    browser.permit(ALL_SITES)
    grants = {"version": 2, "sites": {server.origin: {"grantedAt": 1}}}
    browser.in_extension(f"await chrome.storage.local.set({json.dumps({'grants': grants})})")
    browser.open(url := server.add("/", SECRET))
    assert await client.call("tabs") == []
    assert (await refusal(client, url)).code == "consent_required"


@chromium_only
async def test_the_switch_in_the_options_suspends_every_grant(browser, client, server):
    browser.open(url := server.add("/", SECRET))
    browser.grant(url)
    browser.configure(agents=False)
    assert await client.call("tabs") == []
    assert "turned off" in (await refusal(client, url)).message
    assert not asking(browser)


async def test_a_background_tab_is_shown_read_and_closed(browser, client, server):
    app = """<title>App</title><p>This app is about to write its report, in a moment.</p><script>
    setTimeout(() => document.body.innerHTML = "<p id=done>The finished report.", 900)</script>"""
    browser.grant(url := server.add("/", app))

    document = await read(client, url, wait_for="#done")

    assert "The finished report." in document["markdown"]
    wait_until(lambda: browser.urls() == [])
    title = browser.in_extension("return chrome.action.getTitle({})")
    assert title == f"An agent is reading {server.origin}"


@chromium_only
async def test_a_ticker_does_not_keep_a_background_tab_from_being_done(browser, client, server):
    ticker = """<p id=news></p><script>const channel = new MessageChannel();
    channel.port1.onmessage = () => {  // as timers hardly run in a background tab
      news.textContent = "Headline" + "!".repeat(Date.now() / 70 % 3);
      channel.port2.postMessage(0);
    };
    channel.port2.postMessage(0)</script>"""
    browser.grant(url := server.add("/", article(extra=ticker)))
    assert (await read(client, url))["warnings"] == []


@chromium_only
async def test_a_read_shows_in_the_tab(browser, client, server):
    tab = browser.open(url := server.add("/", article()))
    browser.grant(url)
    assert "agent" not in (await read(client, url))["markdown"]
    assert "An agent is reading this page" in wait_until(tab.notice)


@chromium_only
async def test_an_anchor_finds_the_open_tab_but_a_route_does_not(browser, client, server):
    route = "<p id=view></p><script>view.textContent = 'The view is ' + location.hash</script>"
    browser.grant(url := server.add("/", article(extra=route)))
    browser.open(url + "#first")
    await read(client, url)
    assert server.paths.count("/") == 1
    assert "The view is #/sent" in (await read(client, url + "#/sent"))["markdown"]


@chromium_only
@pytest.mark.parametrize("app", ["react", "docsify"])
async def test_a_real_app_in_a_background_tab_comes_out_whole(browser, client, server, app):
    browser.grant(url := serve_app(server, app))
    markdown = (await read(client, url))["markdown"]
    assert [phrase for phrase in CONTENT[app] if phrase not in markdown] == []


@chromium_only
async def test_a_file_that_redirects_off_the_granted_site_is_refused(
    browser, client, server, other_server
):
    target = other_server.add("/payroll.txt", Reply("The secret figures", type="text/plain"))
    browser.grant(url := server.add("/file.txt", Reply(status=302, headers={"Location": target})))
    assert (await refusal(client, url, timeout=30)).code == "consent_required"


@pytest.mark.parametrize("how", ["http", "script"])
async def test_a_redirect_off_the_granted_site_is_refused_unnamed(
    browser, client, server, other_server, how
):
    target = other_server.add("/payroll?key=abc123", SECRET)
    hop = {
        "http": Reply(status=302, headers={"Location": target}),
        "script": f"Loading…<script>setTimeout(() => location = '{target}', 200)</script>",
    }
    browser.grant(url := server.add("/", hop[how]))

    error = await refusal(client, url, timeout=30)

    assert error.code == "consent_required"
    assert "abc123" not in json.dumps(error.data) + error.message
    wait_until(lambda: browser.urls() == [])
    browser.grant(target)
    assert (await read(client, url))["url"] == target


async def test_a_frame_is_read_only_if_its_own_site_is_granted(browser, client):
    # Relaxing document.domain lets the two pages reach into each other, despite their ports.
    shared = "<script>document.domain = document.domain</script>"
    relaxed = {"Origin-Agent-Cluster": "?0"}
    with Server("localhost") as site, Server("localhost") as sibling, Server() as stranger:
        sources = [
            site.add("/own", Reply(f"{shared}<p>Words from its own frame.", headers=relaxed)),
            sibling.add("/", Reply(f"{shared}<p>Words from a sibling.", headers=relaxed)),
            stranger.add("/", "<p>Words from a stranger."),
        ]
        frames = "".join(f"<iframe src={source}></iframe>" for source in sources)
        url = site.add("/", Reply(shared + article(extra=frames), headers=relaxed))
        browser.permit(ALL_SITES)
        browser.grant(url)
        browser.open(url)

        before = (await read(client, url, scope="page"))["markdown"]
        browser.grant(stranger.url())
        after = (await read(client, url, scope="page"))["markdown"]

    assert "its own frame" in before
    assert "a sibling" not in before + after
    assert "a stranger" not in before
    assert "a stranger" in after


@chromium_only
async def test_revoking_stops_a_read_that_is_under_way(browser, client, server):
    browser.permit(ALL_SITES)
    browser.grant(url := server.add("/", SECRET))
    _, reply = await client.start("read", url=url, mode="tab", wait_for="#now")
    tab = browser.find(url)
    browser.in_extension(f"await (await import('/shared/grants.js')).revoke('{server.origin}')")
    tab.run("document.body.id = 'now'")
    await asyncio.wait([reply])
    assert reply.exception().code == "consent_required"


@chromium_only
def test_a_page_that_arrives_in_place_of_the_granted_one_refuses_to_be_read(browser, server):
    browser.permit(ALL_SITES)
    browser.open(server.add("/", SECRET))
    code = browser.in_extension(
        """const {glance} = await import("/background/capture.js");
        const [tab] = await chrome.tabs.query({active: true});
        const request = {target: "page", origins: ["https://granted.invalid"]};
        return glance(tab, request).catch((failure) => failure.code)"""
    )
    assert code == "navigated"


@chromium_only
async def test_cancelling_closes_the_background_tab(browser, client, server):
    browser.grant(url := server.add("/", article()))
    request, reply = await client.start("read", url=url, mode="tab", wait_for="#never")
    wait_until(lambda: browser.urls() == [url])
    await client.call("cancel", id=request)
    await asyncio.wait([reply])
    assert reply.exception().code == "cancelled"
    wait_until(lambda: browser.urls() == [])


@chromium_only
@pytest.mark.parametrize(
    ("page", "options", "code"),
    [
        (BOT_CHECK, {}, "blocked"),
        (Reply("<p>No such page", 404), {}, "http_error"),
        (lambda handler: None, {}, "network"),
        (article(), {"wait_for": "#never", "timeout": 2}, "timeout"),
        (article(), {"wait_for": "p >>"}, "invalid_request"),
    ],
    ids=["bot check", "404", "no answer", "never appears", "bad selector"],
)
async def test_failures_have_their_codes(browser, client, server, page, options, code):
    browser.grant(url := server.add("/", page))
    assert (await refusal(client, url, **{"timeout": 30} | options)).code == code
    wait_until(lambda: browser.urls() == [])


@chromium_only
async def test_a_capture_takes_its_pictures_from_the_browser(browser, client, server, tmp_path):
    red = picture("red")
    server.add("/red.png", signed_in(Reply(red, type="image/png")))
    page = article(extra="<p><img src=/red.png alt=Chart width=320 height=200>")
    sign_in(browser, server)
    browser.grant(url := server.add("/", signed_in(page)))

    status, _, stderr = await run_clipdown("capture", url, "--mode", "tab", "-o", tmp_path / "kept")

    assert status == 0, stderr
    assert [path.read_bytes() for path in (tmp_path / "kept/assets").glob("*.png")] == [red]
    assert "](assets/" in (tmp_path / "kept/index.md").read_text()


async def test_two_profiles_share_one_address_and_one_outlives_the_other(
    home, tmp_path, server, other_server
):
    move_port(home)
    work_url = server.add("/", signed_in(article("At work")))
    own_url = other_server.add("/", signed_in(article("At home")))
    with Chromium(tmp_path / "work", home) as work, Chromium(tmp_path / "own", home) as own:
        for browser, site in [(work, server), (own, other_server)]:
            sign_in(browser, site)
            browser.grant(site.url())
            browser.open(site.url())
        async with connected(browsers=2) as client:
            assert {tab["url"] for tab in await client.call("tabs")} == {work_url, own_url}
            assert (await read(client, work_url))["title"] == "At work"
            assert (await read(client, own_url))["title"] == "At home"
            serving = (await client.call("status"))["pid"]

        first, second = (work, own) if work.host_processes()[0].pid == serving else (own, work)
        [host] = first.host_processes()
        first.process.kill()  # the browser alone: its host has to notice
        wait_until(lambda: not host.is_running() or host.status() == "zombie")

        async with connected(browsers=1) as client:
            [tab] = await client.call("tabs")
            assert tab["url"] == (own_url if second is own else work_url)
            assert (await read(client, tab["url"]))["source"] == "tab"
