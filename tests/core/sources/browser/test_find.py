import pytest

from clipdown.errors import BrowserUnavailableError
from clipdown.sources.browser import find
from clipdown.sources.browser.find import candidates, find_browser
from tests.support.command import clipdown


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("linux", "brave-browser"),
        ("linux", "/snap/bin/chromium"),
        ("darwin", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("darwin", "/Users/a/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"),
        ("win32", r"C:\x86\Microsoft\Edge\Application\msedge.exe"),
        ("win32", r"C:\Local\Google\Chrome\Application\chrome.exe"),
    ],
)
def test_each_platform_has_its_own_places(platform, expected):
    environment = {"HOME": "/Users/a", "PROGRAMFILES(X86)": r"C:\x86", "LOCALAPPDATA": r"C:\Local"}
    assert expected in candidates(platform, environment)


def test_a_browser_on_the_path_is_found(tmp_path, monkeypatch):
    monkeypatch.delenv("CLIPDOWN_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    edge = program(tmp_path / "microsoft-edge")
    assert find_browser() == edge


@pytest.mark.parametrize("named", ["my browser", "Arc.app"])
def test_the_variable_names_a_program_or_a_bundle(tmp_path, monkeypatch, named):
    inside = "Arc.app/Contents/MacOS/Arc" if named == "Arc.app" else named
    monkeypatch.setenv("CLIPDOWN_BROWSER", str(tmp_path / named))
    expected = program(tmp_path / inside)
    assert find_browser() == expected


def test_with_none_installed_the_error_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.delenv("CLIPDOWN_BROWSER", raising=False)
    monkeypatch.setattr(find, "candidates", lambda *_: [str(tmp_path / "chromium")])
    with pytest.raises(BrowserUnavailableError, match=r"Install Chrom.*CLIPDOWN_BROWSER"):
        find_browser()


def test_the_command_fails_only_for_a_page_that_needs_the_browser(server, tmp_path):
    environment = {"CLIPDOWN_BROWSER": str(tmp_path / "missing")}
    shell = server.add("/app", "<div id=root></div><script src=app.js></script>")
    failed = clipdown(shell, "--json", env=environment)
    assert (failed.returncode, failed.json()["error"]["code"]) == (1, "browser_unavailable")
    assert clipdown(server.add("/", "<p>Closed today.</p>"), env=environment).returncode == 0
