"""Finding the Chrome, Chromium, Edge or Brave that is installed. Nothing is downloaded."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from clipdown.errors import BrowserUnavailableError

_COMMANDS = (
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
    "brave-browser",
    "brave",
)
# A native host inherits the browser's PATH, which may be shorter than the shell's.
_LINUX_PATHS = (
    "/opt/google/chrome/chrome",
    "/usr/bin/chromium",
    "/usr/bin/chromium-browser",
    "/snap/bin/chromium",
    "/opt/microsoft/msedge/msedge",
    "/opt/brave.com/brave/brave-browser",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PATHS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"BraveSoftware\Brave-Browser\Application\brave.exe",
)
_HOW_TO_GET = {
    "darwin": "Install Chrome, Chromium, Edge or Brave (`brew install --cask google-chrome`)",
    "win32": "Install Chrome, Chromium, Edge or Brave (`winget install Google.Chrome`)",
    "linux": "Install Chromium (`sudo apt install chromium`), Chrome, Edge or Brave",
}


def candidates(platform: str, environment: Mapping[str, str]) -> list[str]:
    """Commands and paths to try on a platform, best first."""
    if platform == "win32":
        roots = [environment[name] for name in _WINDOWS_ROOTS if name in environment]
        return [str(PureWindowsPath(root, path)) for path in _WINDOWS_PATHS for root in roots]
    if platform == "darwin":
        homes = ("/", environment.get("HOME", "/"))
        bundles = [
            str(PurePosixPath(home, "Applications", f"{app}.app", "Contents", "MacOS", app))
            for app in _MAC_APPS
            for home in homes
        ]
        return [*bundles, *_COMMANDS]
    return [*_COMMANDS, *_LINUX_PATHS]


def find_browser() -> Path:
    """The browser that `CLIPDOWN_BROWSER` names, or else the first one installed."""
    advice = _HOW_TO_GET.get(sys.platform, _HOW_TO_GET["linux"])
    if named := os.environ.get("CLIPDOWN_BROWSER"):
        path = Path(named).expanduser()
        if path.suffix == ".app":
            path = path / "Contents" / "MacOS" / path.stem
        if found := shutil.which(path):
            return Path(found).absolute()
        raise BrowserUnavailableError(
            f"CLIPDOWN_BROWSER is {named!r}, which is not a program that can be run. "
            f"{advice} and name its path, or unset the variable."
        )
    for candidate in candidates(sys.platform, os.environ):
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise BrowserUnavailableError(
        f"This page needs a browser, and none was found. {advice}, or set CLIPDOWN_BROWSER to "
        "the path of one. --mode static reads what the page holds without its scripts."
    )
