"""The extension's own pages: preview, options and setup."""

import json
import shlex
import subprocess

from tests.e2e.extension.pages import article, chromium_only, picture
from tests.support.extension import Chromium, wait_until
from tests.support.server import Reply

RENDERED = "document.getElementById('rendered')"


def open_preview(browser, url):
    browser.press_shortcut(browser.open(url), "Alt+Shift+L")
    preview = browser.find("preview.html")
    preview.wait_for(f"{RENDERED}.childElementCount")
    return preview


def edit(preview, markdown):
    preview.run(
        f"""const source = document.getElementById("source");
        source.value = {json.dumps(markdown)};
        source.dispatchEvent(new Event("input"))"""
    )


def test_the_preview_switches_scope_keeps_edits_and_copies_them(browser, server, tmp_path):
    browser.configure(folder=str(tmp_path))
    preview = open_preview(browser, server.add("/", article()))
    assert preview.run(f"return {RENDERED}.querySelector('h1').textContent") == "How tides work"
    assert "Privacy policy" not in preview.run(f"return {RENDERED}.textContent")

    edit(preview, "# My own title\n\nWith **bold** H<sub>2</sub>O")
    preview.wait_for(f"{RENDERED}.querySelector('sub').textContent === '2'")
    preview.click("label:has([value=page])")
    preview.wait_for(f"{RENDERED}.textContent.includes('Privacy policy')")
    preview.click("label:has([value=main])")
    preview.wait_for(f"{RENDERED}.querySelector('strong').textContent === 'bold'")

    preview.click("#copy")
    wait_until(lambda: browser.clipboard().startswith("# My own title"))
    preview.click("#save")
    preview.wait_for("document.getElementById('status').textContent.startsWith('Saved')")
    assert (tmp_path / "How tides work.md").read_text().startswith("# My own title")


def test_in_the_preview_text_stays_text_and_pictures_wait_to_be_asked_for(browser, server):
    hostile = "<img src=/from-text onerror=alert(1)>"
    server.add("/chart.png", Reply(picture("red"), type="image/png"))
    escaped = hostile.replace("<", "&lt;")
    preview = open_preview(browser, server.add("/", article(escaped, f"<p>Quote: {escaped}")))
    assert f"Quote: {hostile}" in preview.run(f"return {RENDERED}.textContent")

    edit(
        preview,
        f"<iframe src={server.url('/raw')}></iframe>\n\n[link](javascript:alert(1)) "
        f"<img src={server.url('/raw')}> ![Chart]({server.url('/chart.png')})",
    )
    preview.wait_for(f"{RENDERED}.textContent.includes('Picture: Chart')")
    assert preview.run(f"return {RENDERED}.querySelectorAll('img, iframe, [href]').length") == 0
    assert "/chart.png" not in server.paths

    preview.click("#show-pictures")
    preview.wait_for(f"{RENDERED}.querySelector('img').naturalWidth === 320")
    assert not {"/raw", "/from-text"} & set(server.paths)
    preview.click("#copy")  # so that closing does not ask about the edits
    preview.wait_for("document.getElementById('status').textContent === 'Copied'")


@chromium_only
def test_the_preview_works_by_keyboard(browser, server):
    preview = open_preview(browser, server.add("/", article()))
    for key in ("Tab", "Tab", "ArrowRight", "Tab", "Tab", "Tab", "Tab"):
        preview.press(key)
    assert preview.run("return document.activeElement.id") == "source"
    preview.type("Typed words")
    preview.press("Ctrl+Enter")
    wait_until(lambda: "Typed words" in browser.clipboard())


@chromium_only
def test_the_options_work_by_keyboard_and_take_effect(browser, server, tmp_path):
    (tmp_path / "Vault").mkdir()
    options = browser.open(browser.origin + "ui/options.html")
    options.wait_for("document.getElementById('host').textContent.includes('is running')")
    for key in ("Tab", " ", "Tab", "Tab", "Tab"):
        options.press(key)
    options.type(str(tmp_path / "Va"))
    options.wait_for(f"folders.options[0].value === {json.dumps(str(tmp_path / 'Vault'))}")
    options.type("ult")
    options.press("Tab")
    options.type("{nope}")
    options.wait_for("fileName.ariaInvalid === 'true'")
    options.press("Ctrl+a")
    options.type("{host} note")
    options.wait_for("document.body.innerText.includes('For example: example.com note.md')")

    tab = browser.open(server.add("/", article()))
    browser.reported(lambda: browser.press_shortcut(tab, "Alt+Shift+D"))
    assert (tmp_path / "Vault/127.0.0.1 note.md").read_text().startswith("---\ntitle:")


def test_a_missing_or_mismatched_host_leads_to_the_command_that_fixes_it(tmp_path, server):
    def title_is(text):
        setup.wait_for(f"document.getElementById('title').textContent.includes('{text}')")

    def run_the_command():
        command = setup.run("return document.getElementById('command').textContent")
        shell = f"{command} --profile {shlex.quote(str(browser.profile))}"
        environment = browser.environment | {"PATH": "/usr/bin:/bin"}
        subprocess.run(shell, shell=True, check=True, env=environment, capture_output=True)

    with Chromium(tmp_path, register=False) as browser:
        browser.find("setup.html").close()  # opened by the installation itself
        tab = browser.open(server.add("/", article()))
        assert browser.click(tab).startswith("Not copied")
        setup = browser.find("setup.html")
        title_is("One more step")
        run_the_command()
        title_is("ready")

        launcher = browser.home / "data/host/clipdown-host"
        newer = "import clipdown.native_host.framing as f, clipdown.native_host.stdio as s"
        launcher.write_text(
            launcher.read_text().replace(
                "-m clipdown.native_host.stdio", f"-c '{newer}; f.PROTOCOL = 2; s.main()'"
            )
        )
        browser.host_processes()[0].kill()
        setup.run("location.reload()")
        title_is("do not match")
        run_the_command()
        title_is("ready")
        assert browser.click(tab).startswith("Copied")
