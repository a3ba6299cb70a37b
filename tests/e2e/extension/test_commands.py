"""The context menu's commands."""

import pytest

from tests.e2e.extension.pages import (
    BOT_CHECK,
    UNTOUCHED,
    article,
    chromium_only,
    picture,
    sign_in,
    signed_in,
)
from tests.support.extension import ALL_SITES, pattern_for, wait_until
from tests.support.server import Reply, Server


def choose(browser, tab, item, selector="h1"):
    return browser.reported(lambda: browser.choose(tab, item, selector))


def test_the_whole_page(browser, server):
    choose(browser, browser.open(server.add("/", article())), "copy-page")
    assert "The Moon pulls" in browser.clipboard()
    assert "Privacy policy" in browser.clipboard()


def picking(browser, tab):
    browser.press_shortcut(tab, "Alt+Shift+K")
    tab.wait_for("document.querySelectorAll('clipdown-ui').length === 2")


def test_picking_an_element_by_mouse_does_not_click_it(browser, server):
    tab = browser.open(server.add("/", article()))
    picking(browser, tab)
    browser.reported(lambda: tab.click("#first a"))
    assert browser.clipboard().strip() == f"[two bulges]({server.url('/bulges')})"
    assert "/bulges" not in server.paths


def test_picking_by_keyboard_and_giving_up(browser, server):
    page = "<div><p style='height:95vh;margin:0'>Tall</div><div><p>Beside <i>it</i></div>"
    tab = browser.open(server.add("/", page))
    picking(browser, tab)
    tab.press("Escape")
    tab.wait_for("!document.querySelector('clipdown-ui')")
    assert browser.clipboard() == UNTOUCHED

    picking(browser, tab)
    tab.run("dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))")  # not the person
    tab.press("ArrowUp")
    tab.press("ArrowRight")
    browser.reported(lambda: tab.press("Enter"))
    assert browser.clipboard().strip() == "Beside *it*"


def test_a_linked_page_is_rendered_signed_in_and_closed_again(browser, server, other_server):
    app = """<title>App</title><div id=app>Loading…</div><script>
    fetch("/data").then((reply) => reply.text()).then((html) => app.innerHTML = html)</script>"""

    def slowly(_):
        other_server.closing.wait(1)
        return article("Linked")

    other_server.add("/data", signed_in(slowly))
    sign_in(browser, other_server)
    browser.accept_prompts_for(pattern_for(other_server.url()))
    tab = browser.open(server.add("/", f"<a href={other_server.add('/app', app)}>A link</a>"))

    assert choose(browser, tab, "copy-link", "a").startswith("Copied the linked page")

    assert "The Moon pulls" in browser.clipboard()
    wait_until(lambda: browser.urls() == [server.url()])


@chromium_only
def test_the_shortcut_for_a_link_asks_for_access_in_a_window(browser, server, other_server):
    url = other_server.add("/", article("Linked"))
    browser.accept_prompts_for(pattern_for(url))
    tab = browser.open(server.add("/", f"<a href={url}>A link</a>"))
    tab.press("Tab")
    browser.click(tab)  # for activeTab, as a command with no keys yet can only be dispatched

    def ask_and_allow():
        browser.worker.run(
            """const [tab] = await chrome.tabs.query({active: true, windowType: "normal"});
            chrome.commands.onCommand.dispatch("copy-link", tab)"""
        )
        browser.find("ask.html").click("#link button[value=these]")

    assert browser.reported(ask_and_allow).startswith("Copied the linked page")
    assert browser.clipboard().startswith("# Linked")


def test_a_linked_file_is_read_without_being_downloaded(browser, server):
    download = {"Content-Disposition": "attachment"}
    server.add("/notes.md", signed_in(Reply("# Notes\n", headers=download, type="text/markdown")))
    sign_in(browser, server)
    browser.accept_prompts_for(pattern_for(server.url()))
    choose(browser, browser.open(server.add("/", "<a href=/notes.md>Notes</a>")), "copy-link", "a")
    assert browser.clipboard() == "# Notes\n"
    assert list(browser.folder.glob("Downloads/*")) == []


@pytest.mark.parametrize("link", ["/guarded", "/hop"])
def test_a_linked_bot_check_is_not_waited_out(browser, server, link):
    server.add("/hop", "<p>Loading…<script>setTimeout(() => location = '/guarded', 500)</script>")
    solving = "<script>setTimeout(() => location = '/solved', 3000)</script><p>Loading…"
    server.add("/solved", article())
    server.add("/guarded", BOT_CHECK + solving)
    browser.accept_prompts_for(pattern_for(server.url()))
    tab = browser.open(server.add("/", f"<a href={link}>A link</a>"))
    assert "bot check" in choose(browser, tab, "copy-link", "a")
    assert browser.clipboard() == UNTOUCHED


def test_all_tabs_in_order_with_those_left_out_named(browser, server):
    browser.accept_prompts_for(ALL_SITES)
    browser.open(server.add("/one", article("First")))
    browser.open(server.add("/gone", Reply("<title>Gone</title>Nothing here", 404)))
    tab = browser.open(server.add("/two", article("Second")))

    report = choose(browser, tab, "copy-tabs")

    first, second = browser.clipboard().split("\n---\n\n")
    assert first.startswith("# First")
    assert first.endswith(f"Source: <{server.url('/one')}>\n")
    assert second.startswith("# Second")
    assert report.startswith("Copied 2 of 3 tabs")
    assert "Left out “Gone”: This is an error page" in report


def test_saving_never_overwrites_and_keeps_a_title_inside_the_folder(browser, server, tmp_path):
    vault = tmp_path / "vault"
    browser.configure(folder=str(vault), fileName="{host} {title}")
    tab = browser.open(server.add("/", article("../../Tides")))

    choose(browser, tab, "save")
    [first] = vault.iterdir()
    assert "The Moon pulls" in first.read_text()
    first.write_text("my own edits")
    report = browser.reported(lambda: browser.press_shortcut(tab, "Alt+Shift+D"))

    [second] = set(vault.iterdir()) - {first}
    assert first.name.startswith("127.0.0.1")
    assert first.read_text() == "my own edits"
    assert report == f"Saved\n{second}"
    assert browser.clipboard() == UNTOUCHED


def test_saving_pictures_that_are_behind_logins_here_and_elsewhere(browser, server, tmp_path):
    red, blue = picture("red"), picture("blue")
    with Server("localhost") as elsewhere:
        sources = [
            server.add("/red.png", signed_in(Reply(red, type="image/png"))),
            elsewhere.add("/blue.png", signed_in(Reply(blue, type="image/png"))),
            server.url("/missing.png"),
        ]
        sign_in(browser, server)
        sign_in(browser, elsewhere)
        images = "".join(f"<p><img src={url} alt=Chart width=320 height=200>" for url in sources)
        browser.configure(folder=str(tmp_path))
        browser.accept_prompts_for(pattern_for(elsewhere.url()))
        tab = browser.open(server.add("/", article(extra=images)))

        def save():
            browser.choose(tab, "save-pictures", "h1")
            question = browser.find("ask.html")
            assert elsewhere.host in question.wait_for("document.body.innerText")
            question.click("#pictures button[value=these]")

        report = browser.reported(save)

    assert report.startswith("Saved with 2 pictures")
    assert "1 picture could not be read" in report
    markdown = (tmp_path / "How tides work.md").read_text()
    assets = {path.read_bytes(): path.name for path in (tmp_path / "assets").iterdir()}
    assert f"(assets/{assets[red]})" in markdown
    assert f"(assets/{assets[blue]})" in markdown
    assert f"({server.url('/missing.png')})" in markdown
    wait_until(lambda: browser.urls() == [server.url()])
