"""What the two browsers' drivers share."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

PATIENCE = 45.0
ALL_SITES = "*://*/*"


class ScriptError(Exception):
    pass


def wait_until(condition, patience=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {patience:g} s in vain.")
        time.sleep(0.02)
    return value


def pattern_for(url):
    """The browser's name for the permission to reach a site."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.hostname}/*"


class Driver:
    """`home` is the host's CLIPDOWN_HOME. Without one, it gets its own, and a free port."""

    def __init__(self, folder, home=None, *, register=True):
        self.folder = Path(folder)
        self.profile = self.folder / "profile"
        self.profile.mkdir(parents=True, exist_ok=True)
        self.home = Path(home or self.folder / "clipdown")
        if not home:
            from tests.support.agents import move_port

            self.home.mkdir(exist_ok=True)
            move_port(self.home)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("XDG_", "DBUS_", "CLIPDOWN_")) and "proxy" not in name.lower()
        }
        self.environment = inherited | {
            "HOME": str(self.folder),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        self.process = None
        try:
            if register:
                self.register()
            self.start()
        except BaseException:
            self.close()
            raise

    def clipdown(self, *arguments):
        """Run the command line as this browser's user."""
        return subprocess.run(
            [sys.executable, "-m", "clipdown.native_host.cli", *map(str, arguments)],
            env=self.environment | {"CLIPDOWN_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout

    def click(self, tab):
        """Click the toolbar button, and return what the extension reports."""
        return self.reported(lambda: self.press_button(tab))

    def reported(self, action):
        """The button's tooltip once `action` has come to an end."""
        self.in_extension("await chrome.action.setBadgeText({text: ''})")
        action()
        return self.wait_for_report()

    def wait_for_report(self):
        badge = "return chrome.action.getBadgeText({})"
        wait_until(lambda: self.in_extension(badge) not in ("", "…"))
        return self.in_extension("return chrome.action.getTitle({})")

    def configure(self, **values):
        settings = json.dumps({"settings": {"version": 1, "values": values}})
        self.in_extension(f"await chrome.storage.local.set({settings})")

    def grant(self, url):
        """Let agents always read the site of `url`."""
        self.permit(pattern_for(url))
        self.in_extension(
            f"""const {{grants = {{version: 1, sites: {{}}}}}} = await chrome.storage.local.get();
            grants.sites[new URL({json.dumps(url)}).origin] = {{grantedAt: Date.now()}};
            await chrome.storage.local.set({{grants}})"""
        )

    def host_status(self):
        request = {"method": "host", "params": {"method": "status"}}
        return self.in_extension(f"return chrome.runtime.sendMessage({json.dumps(request)})")[
            "result"
        ]

    def wait_for_host(self):
        """Until the socket is up and a worker is warm."""
        wait_until(lambda: (status := self.host_status())["socket"] and status["warm"])

    def host_processes(self):
        hosts = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "clipdown.native_host.stdio" in child.cmdline():
                    hosts.append(child)
        return hosts

    def close(self):
        if not self.process:
            return
        if self.process.poll() is None:
            family = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            for child in family:
                with suppress(psutil.Error):
                    child.kill()
        self.process.wait()
        self.disconnect()
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
