"""`clipdown capture --mode tab`, and its page opened in the same browser."""

from tests.e2e.extension.pages import sign_in, signed_in
from tests.support.command import clipdown
from tests.support.exhibit import picture, png, serve_exhibit


def test_a_tab_is_kept_with_the_pictures_behind_its_login(browser, tmp_path, server, other_server):
    url = serve_exhibit(server, other_server)
    server.add("/img/red.png", signed_in(picture("red")))
    sign_in(browser, server)
    browser.grant(url)
    browser.wait_for_host()
    tab = browser.open(url)
    tab.wait_for("document.querySelector('#blob').naturalWidth")
    home = {"CLIPDOWN_HOME": str(browser.home)}
    done = clipdown("capture", url, "-o", tmp_path, "--mode", "tab", "--timeout", 90, env=home)
    assert done.returncode == 0, done.stderr
    assert png("red") in {path.read_bytes() for path in (tmp_path / "assets").iterdir()}
    assert (tmp_path / "screenshot.png").exists()
    assert "secret" not in (tmp_path / "page.html").read_text()

    copy = browser.open((tmp_path / "page.html").as_uri())
    copy.wait_for("document.querySelector('img').naturalWidth === 120")
    copy.wait_for("[...document.fonts].some((font) => font.status === 'loaded')")
    for selector, color in (
        (".injected", "255, 215, 0"),
        (".adopted", "221, 160, 221"),
        ("tide-card", "135, 206, 235"),
    ):
        shown = copy.run(
            f"return getComputedStyle(document.querySelector('{selector}')).backgroundColor"
        )
        assert shown == f"rgb({color})"
