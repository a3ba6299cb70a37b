"""Which browsers a person has, and where each one looks for a native host."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from clipdown.folders import folder
from clipdown.native_host.identity import HOST_NAME

Family = Literal["chromium", "firefox"]


@dataclass(frozen=True)
class System:
    platform: str = sys.platform
    home: Path = field(default_factory=Path.home)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)
    root: Path = Path("/")

    def path(self, variable: str, default: str) -> Path:
        """The folder that an environment variable names, or its default under the home."""
        return Path(self.environ.get(variable) or self.home / default)

    def which(self, command: str) -> str | None:
        return shutil.which(command, path=self.environ.get("PATH", ""))


@dataclass(frozen=True)
class Target:
    """A place where one browser reads our host manifest."""

    browser: str
    family: Family
    manifest: Path
    registry_keys: tuple[str, ...] = ()  # under HKEY_CURRENT_USER; each names the manifest


@dataclass(frozen=True)
class _Browser:
    name: str
    commands: tuple[str, ...]
    linux: tuple[str, ...]  # under the config folder: the release, then its other channels
    mac_app: str
    mac: str  # under Application Support
    windows: str  # under LOCALAPPDATA and Program Files
    vendor_key: str
    flatpak: str
    mac_hosts: str = ""  # when it reads another browser's folder
    family: Family = "chromium"


_CHROME_KEY = r"Google\Chrome"
_BROWSERS = (
    _Browser(
        "Chrome",
        commands=("google-chrome", "google-chrome-stable"),
        linux=("google-chrome", "google-chrome-beta", "google-chrome-unstable"),
        mac_app="Google Chrome",
        mac="Google/Chrome",
        windows="Google/Chrome",
        vendor_key=_CHROME_KEY,
        flatpak="com.google.Chrome",
    ),
    _Browser(
        "Chromium",
        commands=("chromium", "chromium-browser"),
        linux=("chromium",),
        mac_app="Chromium",
        mac="Chromium",
        windows="Chromium",
        vendor_key="Chromium",
        flatpak="org.chromium.Chromium",
    ),
    _Browser(
        "Edge",
        commands=("microsoft-edge", "microsoft-edge-stable"),
        linux=("microsoft-edge", "microsoft-edge-beta", "microsoft-edge-dev"),
        mac_app="Microsoft Edge",
        mac="Microsoft Edge",
        windows="Microsoft/Edge",
        vendor_key=r"Microsoft\Edge",
        flatpak="com.microsoft.Edge",
    ),
    _Browser(
        "Brave",
        commands=("brave-browser", "brave"),
        linux=("BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser-Beta"),
        mac_app="Brave Browser",
        mac="BraveSoftware/Brave-Browser",
        mac_hosts="Google/Chrome",
        windows="BraveSoftware/Brave-Browser",
        vendor_key=_CHROME_KEY,
        flatpak="com.brave.Browser",
    ),
    _Browser(
        "Vivaldi",
        commands=("vivaldi", "vivaldi-stable"),
        linux=("vivaldi", "vivaldi-snapshot"),
        mac_app="Vivaldi",
        mac="Vivaldi",
        windows="Vivaldi",
        vendor_key=_CHROME_KEY,
        flatpak="com.vivaldi.Vivaldi",
    ),
    _Browser(
        "Firefox",
        commands=("firefox", "firefox-esr"),
        linux=("mozilla/firefox",),
        mac_app="Firefox",
        mac="Firefox",
        mac_hosts="Mozilla",
        windows="Mozilla Firefox",
        vendor_key="Mozilla",
        flatpak="org.mozilla.firefox",
        family="firefox",
    ),
)
BROWSER_NAMES = tuple(browser.name for browser in _BROWSERS)
_MANIFEST = f"{HOST_NAME}.json"


def find_targets(system: System) -> list[Target]:
    """A target for each browser that is installed or has been run."""
    find = {"win32": _on_windows, "darwin": _on_mac}.get(system.platform, _on_linux)
    return [target for browser in _BROWSERS for target in find(browser, system)]


def profile_target(system: System, profile: Path) -> Target:
    """The target for a Chromium-family browser that is started with `--user-data-dir`."""
    name = f"the profile {profile}"
    if system.platform == "win32":  # where the registry alone counts, whatever the profile
        vendors = sorted({each.vendor_key for each in _BROWSERS if each.family == "chromium"})
        return _in_registry(name, "chromium", vendors)
    return Target(name, "chromium", profile / "NativeMessagingHosts" / _MANIFEST)


def confined_browsers(system: System) -> list[tuple[str, str]]:
    """Each browser that is installed as a Snap or a Flatpak, with the kind of package."""
    found = []
    flatpaks = (
        system.root / "var/lib/flatpak/app",
        system.path("XDG_DATA_HOME", ".local/share") / "flatpak/app",
    )
    for browser in _BROWSERS:
        if (system.root / "snap/bin" / browser.name.lower()).exists():
            found.append((browser.name, "Snap"))
        if any((apps / browser.flatpak).exists() for apps in flatpaks):
            found.append((browser.name, "Flatpak"))
    return found


def _on_linux(browser: _Browser, system: System) -> list[Target]:
    config = system.path("XDG_CONFIG_HOME", ".config")
    installed = any(map(system.which, browser.commands))
    channels = [
        config / channel
        for channel in browser.linux
        if (config / channel).is_dir() or (installed and channel == browser.linux[0])
    ]
    if browser.family == "firefox":
        # Hosts are read from ~/.mozilla even when the profiles are in the config folder.
        mozilla = system.home / ".mozilla"
        manifest = mozilla / "native-messaging-hosts" / _MANIFEST
        found = channels or (mozilla / "firefox").is_dir()
        return [Target(browser.name, "firefox", manifest)] if found else []
    return [
        Target(browser.name, "chromium", channel / "NativeMessagingHosts" / _MANIFEST)
        for channel in channels
    ]


def _on_mac(browser: _Browser, system: System) -> list[Target]:
    support = system.home / "Library/Application Support"
    signs = [
        base / "Applications" / f"{browser.mac_app}.app" for base in (system.root, system.home)
    ]
    if not any(sign.is_dir() for sign in [*signs, support / browser.mac]):
        return []
    hosts = support / (browser.mac_hosts or browser.mac) / "NativeMessagingHosts"
    return [Target(browser.name, browser.family, hosts / _MANIFEST)]


def _on_windows(browser: _Browser, system: System) -> list[Target]:
    bases = [system.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)")]
    signs = [Path(base, browser.windows) for base in bases if base]
    signs.append(system.path("LOCALAPPDATA", "AppData/Local") / browser.windows)
    if browser.family == "firefox":
        signs.append(system.path("APPDATA", "AppData/Roaming") / "Mozilla/Firefox")
    if not any(sign.is_dir() for sign in signs):
        return []
    return [_in_registry(browser.name, browser.family, [browser.vendor_key])]


def _in_registry(name: str, family: Family, vendors: list[str]) -> Target:
    keys = tuple(rf"Software\{vendor}\NativeMessagingHosts\{HOST_NAME}" for vendor in vendors)
    return Target(name, family, folder("data") / "host" / f"{family}.json", keys)
