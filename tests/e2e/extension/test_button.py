"""A real click, the real host and the real clipboard."""

import re

import pytest

from tests.e2e.extension.pages import (
    BOT_CHECK,
    UNTOUCHED,
    article,
    chromium_only,
    sign_in,
    signed_in,
)
from tests.support.extension import wait_until
from tests.support.server import Reply

STRUCTURES = """<title>Parts</title>
<ol><li>one<li id=two>two <b>bold</b><li id=three>three<li>four</ol>
<table><tr><th>Port<th>Range<tr><td id=dover>Dover<td id=metres>6 m<tr><td>Nice<td>0.3 m</table>
<pre><code class=language-python>skipped = 0
<span id=code>if tide:\n    sail()</span>\nend()</code></pre>"""


def select(tab, first, last):
    tab.run(
        f"""const [first, last] = ["{first}", "{last}"].map((id) => document.getElementById(id));
        getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length)"""
    )


def test_a_click_copies_the_page_as_it_is_shown_and_signed_in(browser, server):
    script = """<p id=late></p><p style="display:none">Never shown</p><div id=widget></div>
    <input type=password value=hunter2><script>
    late.textContent = "This paragraph was written by a script after the page had loaded.";
    widget.attachShadow({mode: "closed"}).innerHTML = "<p>And this one is in a closed shadow root.";
    </script>"""
    sign_in(browser, server)
    tab = browser.open(server.add("/tides", signed_in(article(extra=script))))

    report = browser.click(tab)

    markdown = browser.clipboard()
    assert markdown.startswith("# How tides work\n\nThe Moon pulls")
    assert f"[two bulges]({server.url('/bulges')})" in markdown
    assert "written by a script" in markdown
    assert "in a closed shadow root" in markdown
    for absent in ("Never shown", "hunter2", "Privacy policy"):
        assert absent not in markdown
    assert re.fullmatch(r"Copied as Markdown\n\d+ words · about \d+ tokens", report)
    assert server.paths.count("/tides") == 1


def test_the_shortcut_copies_too(browser, server):
    tab = browser.open(server.add("/", article()))
    browser.reported(lambda: browser.press_shortcut(tab, "Alt+Shift+M"))
    assert browser.clipboard().startswith("# How tides work")


def test_the_notice_is_not_copied_by_a_second_click(browser, server):
    tab = browser.open(server.add("/", "<p>Only these words."))
    browser.click(tab)
    tab.wait_for("!!document.querySelector('clipdown-ui')")
    browser.click(tab)
    assert browser.clipboard().strip() == "Only these words."


@chromium_only
def test_the_notice_shows_despite_a_strict_content_security_policy(browser, server):
    policy = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    tab = browser.open(server.add("/", Reply("<p>Three short words", headers=policy)))
    browser.click(tab)
    assert "Copied as Markdown 3 words" in wait_until(tab.notice)


def test_a_selection_keeps_its_structure(browser, server):
    tab = browser.open(server.add("/", STRUCTURES))
    copied = {}
    for first, last in [("two", "three"), ("dover", "metres"), ("code", "code")]:
        select(tab, first, last)
        assert browser.click(tab).startswith("Copied the selection")
        copied[first] = browser.clipboard().strip()
    assert copied["two"] == "2. two **bold**\n3. three"
    assert "| Dover | 6 m |" in copied["dover"]
    assert "Nice" not in copied["dover"]
    assert copied["code"] == "```python\nif tide:\n    sail()\n```"


@pytest.mark.parametrize(
    ("markup", "selecting"),
    [
        (
            "<textarea id=it>not this, but these words</textarea>",
            "it.focus(); it.setSelectionRange(14, 25)",
        ),
        (
            "<iframe id=it srcdoc='<p>not this<p id=p>these words'></iframe>",
            """it.focus(); const page = it.contentDocument;
            page.getSelection().selectAllChildren(page.getElementById("p"))""",
        ),
        (
            "<div id=it><template shadowrootmode=open><p>not this<p>these words</template></div>",
            """const text = it.shadowRoot.lastChild.firstChild;
            getSelection().setBaseAndExtent(text, 0, text, text.length)""",
        ),
    ],
    ids=["field", "frame", "shadow"],
)
def test_a_selection_is_found_wherever_it_is(browser, server, markup, selecting):
    tab = browser.open(server.add("/", article(extra=markup)))
    tab.run(f"const it = document.getElementById('it'); {selecting}")
    browser.click(tab)
    assert browser.clipboard().strip() == "these words"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(BOT_CHECK), "This is a bot check (Anubis)"),
        (Reply("<p id=words>This site is not here.", 404), "This is an error page (HTTP 404)"),
    ],
    ids=["bot check", "error"],
)
def test_a_refusal_leaves_the_clipboard_alone_but_a_selection_is_copied(
    browser, server, reply, cause
):
    tab = browser.open(server.add("/", reply))
    assert browser.click(tab).startswith(f"Not copied\n{cause}")
    assert browser.clipboard() == UNTOUCHED

    select(tab, "words", "words")
    browser.click(tab)
    assert browser.clipboard().startswith("This site is")


def test_an_app_that_has_moved_on_from_an_error_status_is_copied(browser, server):
    page = article(extra="<script>history.pushState(null, '', '/found')</script>")
    browser.click(browser.open(server.add("/", Reply(page, 404))))
    assert browser.clipboard().startswith("# How tides work")


def test_a_markdown_file_is_copied_as_it_is(browser, server):
    text = "# Notes\n\n- *one*\n- two\n"
    browser.click(browser.open(server.add("/notes.md", Reply(text, type="text/plain"))))
    assert browser.clipboard() == text


def test_a_virtual_list_is_copied_whole_and_left_where_it_was(browser, server):
    rows = """<title>Log</title><div id=list style="height:400px;overflow:auto">
    <div id=space style="height:6000px;position:relative"></div></div><script>
    (list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 40);
      space.innerHTML = Array.from({length: Math.min(12, 150 - first)}, (_, i) => first + i).map(
        (row) => `<div style="position:absolute;height:40px;top:${row * 40}px">Entry ${row}.</div>`
      ).join("");
    })();
    list.scrollTop = 800</script>"""
    tab = browser.open(server.add("/", rows))
    tab.wait_for("document.body.textContent.includes('Entry 25.')")
    browser.click(tab)
    assert re.findall(r"Entry (\d+)", browser.clipboard()) == [str(row) for row in range(150)]
    assert tab.run("return document.getElementById('list').scrollTop") == 800


def test_a_page_of_the_browser_gets_a_plain_explanation(browser):
    tab = browser.open({"Chromium": "chrome://version", "Firefox": "about:license"}[browser.name])
    assert "one of the browser's own pages" in browser.click(tab)
    assert browser.clipboard() == UNTOUCHED
    popup = "(await chrome.runtime.getContexts({})).some((c) => /title=Not/.test(c.documentUrl))"
    wait_until(lambda: browser.in_extension(f"return {popup}"))
    wait_until(lambda: browser.in_extension("return await chrome.action.getPopup({}) === ''"))
    browser.close_popup()


def test_settings_shape_the_markdown(browser, server):
    browser.configure(frontMatter=True, links=False, images=False)
    page = article(extra="<p><img src=/chart.png alt=Chart width=400 height=300></p>")
    browser.click(browser.open(server.add("/", page)))
    markdown = browser.clipboard()
    assert re.match(r"---\ntitle: .?How tides work", markdown)
    assert "into two bulges that" in markdown
    assert "chart.png" not in markdown


def test_twenty_megabytes_go_in_and_several_come_back_in_any_script(browser, server):
    line = "Grüße Привет مرحبا 你好 नमस्ते 😀𝒳 " * 40
    paragraphs = "".join(f"<p>{number} {line}end</p>" for number in range(1000))
    # Bulk that reaches the host without costing the browser any layout.
    bulk = f'<script type="application/ld+json">"{"😀x" * 3_600_000}"</script>'
    browser.click(browser.open(server.add("/", f"{bulk}<article>{paragraphs}</article>")))
    markdown = browser.clipboard()
    assert len(markdown.encode()) > 2_000_000
    assert markdown.strip().split("\n\n") == [f"{number} {line}end" for number in range(1000)]


def test_a_host_that_dies_is_started_again(browser, server):
    tab = browser.open(server.add("/", article()))
    browser.host_status()
    [first] = browser.host_processes()
    first.kill()
    wait_until(lambda: [host for host in browser.host_processes() if host != first])
    browser.click(tab)
    assert browser.clipboard().startswith("# How tides work")


def test_no_site_is_accessible_without_asking(browser):
    held = browser.in_extension("return chrome.permissions.getAll()")
    assert [origin for origin in held["origins"] if "extension:" not in origin] == []
    assert not {"tabs", "cookies", "webRequest", "debugger"} & set(held["permissions"])
