"""Each system's places, on a folder tree that stands in for it."""

import json
import sys
from types import SimpleNamespace

import pytest

from clipdown.native_host.install.browsers import System, find_targets, profile_target
from clipdown.native_host.install.checks import confinement_findings
from clipdown.native_host.install.launcher import launcher_script, write_launcher
from clipdown.native_host.install.registration import register, registered_launcher, unregister

SUPPORT = "home/Library/Application Support"


def system_with(root, platform, *folders, **environ):
    for folder in folders:
        (root / folder).mkdir(parents=True)
    paths = {name: str(root / value) for name, value in environ.items()}
    return System(platform, root / "home", paths, root)


@pytest.mark.parametrize(
    ("platform", "sign", "browser", "hosts"),
    [
        ("linux", "home/.config/google-chrome", "Chrome", None),
        ("linux", "home/.config/google-chrome-beta", "Chrome", None),
        ("linux", "home/.config/chromium", "Chromium", None),
        ("linux", "home/.config/microsoft-edge", "Edge", None),
        ("linux", "home/.config/BraveSoftware/Brave-Browser", "Brave", None),
        ("linux", "home/.config/vivaldi", "Vivaldi", None),
        ("linux", "home/.mozilla/firefox", "Firefox", "home/.mozilla/native-messaging-hosts"),
        (
            "linux",
            "home/.config/mozilla/firefox",
            "Firefox",
            "home/.mozilla/native-messaging-hosts",
        ),
        ("darwin", f"{SUPPORT}/Google/Chrome", "Chrome", None),
        ("darwin", f"{SUPPORT}/Microsoft Edge", "Edge", None),
        (
            "darwin",
            "Applications/Vivaldi.app",
            "Vivaldi",
            f"{SUPPORT}/Vivaldi/NativeMessagingHosts",
        ),
        (
            "darwin",
            "Applications/Firefox.app",
            "Firefox",
            f"{SUPPORT}/Mozilla/NativeMessagingHosts",
        ),
        (
            "darwin",
            "home/Applications/Brave Browser.app",
            "Brave",
            f"{SUPPORT}/Google/Chrome/NativeMessagingHosts",
        ),
    ],
)
def test_where_a_browser_looks(tmp_path, platform, sign, browser, hosts):
    [target] = find_targets(system_with(tmp_path, platform, sign))
    assert target.browser == browser
    hosts = hosts or f"{sign}/NativeMessagingHosts"
    assert target.manifest == tmp_path / hosts / "clipdown.host.json"


def test_a_browser_that_was_never_run_is_found_on_the_path(tmp_path):
    system = system_with(tmp_path, "linux", "bin", PATH="bin", XDG_CONFIG_HOME="settings")
    (tmp_path / "bin/google-chrome-stable").touch(0o755)
    [target] = find_targets(system)
    assert target.manifest.parent == tmp_path / "settings/google-chrome/NativeMessagingHosts"


def test_snaps_and_flatpaks_are_named(tmp_path):
    folders = ("snap/bin/firefox", "home/.local/share/flatpak/app/com.brave.Browser")
    brave, firefox = confinement_findings(system_with(tmp_path, "linux", *folders))
    assert brave.text.startswith("Brave is installed as a Flatpak")
    assert firefox.text.startswith("Firefox is installed as a Snap")


@pytest.fixture
def registry(monkeypatch):
    keys = {}

    def query(_, key):
        if key not in keys:
            raise FileNotFoundError(key)
        return keys[key]

    winreg = SimpleNamespace(
        HKEY_CURRENT_USER=None,
        REG_SZ=1,
        QueryValue=query,
        SetValue=lambda _, key, kind, value: keys.update({key: value}),
        DeleteKey=lambda _, key: keys.pop(key),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    return keys


def test_windows_gets_a_registry_key_for_each_browser(tmp_path, registry):
    folders = ("local/BraveSoftware/Brave-Browser", "x86/Microsoft/Edge", "x86/Mozilla Firefox")
    environ = {"LOCALAPPDATA": "local", "PROGRAMFILES(X86)": "x86"}
    system = system_with(tmp_path, "win32", *folders, **environ)
    targets, launcher = find_targets(system), write_launcher("win32")

    for target in targets:
        register(target, launcher)

    tail = r"\NativeMessagingHosts\clipdown.host"
    vendors = {key.removeprefix("Software\\").removesuffix(tail) for key in registry}
    assert vendors == {r"Google\Chrome", r"Microsoft\Edge", "Mozilla"}
    assert [registered_launcher(target) for target in targets] == [launcher] * 3
    assert "allowed_extensions" in json.loads(targets[-1].manifest.read_text())
    assert len(profile_target(system, tmp_path).registry_keys) == 3

    assert all(unregister(target, launcher) for target in targets)
    assert registry == {}


def test_the_windows_launcher_prints_nothing_and_keeps_odd_paths():
    lines = launcher_script("win32", r"C:\100% Zoë\python.exe", r"D:\a&b").split("\r\n")
    assert lines[0] == "@echo off"
    assert r'set "CLIPDOWN_HOME=D:\a&b"' in lines
    assert lines[-2].startswith(r'"C:\100%% Zoë\python.exe" ')
