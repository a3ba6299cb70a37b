"""The browser's process. It talks over a pipe, so it opens no port and exits when we do."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from clipdown.errors import BrowserUnavailableError
from clipdown.sources.browser.profile import Profile, remove_stale_profiles
from clipdown.version import USER_AGENT

LAST_WORDS = 400  # characters of a failed browser's output that its error quotes

_DISABLED_FEATURES = (
    # The toolbar's own web pages, which nearly double the cost of a new context.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    "SpareRendererForSitePerProcess",  # a process that a context would hardly ever use
    # Requests that no page asked for.
    "AutofillServerCommunication",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    # Documents that appear without a navigation that we could judge.
    "BackForwardCache",
    "Prerender2",
)
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-breakpad",
    "--hide-scrollbars",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    f"--user-agent={USER_AGENT}",
    # Several pages are open at once, and none may be slowed as a background tab.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    # Every connection is a page's and goes through its guard, which alone resolves names.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def arguments(profile: Path, *, as_root: bool) -> list[str]:
    # Chromium refuses to start as root with its sandbox on.
    return [*_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if as_root else [])]


class Process:
    """A running browser. `commands` and `replies` are descriptors for the caller to close."""

    def __init__(self, executable: Path) -> None:
        remove_stale_profiles()
        try:
            self._profile = Profile()
        except OSError as error:
            raise BrowserUnavailableError(
                f"The browser's profile could not be made: {error}. Check the temporary folder."
            ) from error
        self._log = self._profile.path / "output.log"
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        command = [str(executable), *arguments(self._profile.path, as_root=as_root)]
        its_input, self.commands = os.pipe()
        self.replies, its_output = os.pipe()
        try:
            with self._log.open("wb") as log:
                self._process = _spawn(command, its_input, its_output, log.fileno())
        except OSError as error:
            os.close(self.commands)
            os.close(self.replies)
            self._profile.remove()
            raise unavailable(executable, str(error)) from error
        finally:
            os.close(its_input)
            os.close(its_output)

    def last_words(self) -> str:
        text = self._log.read_text(errors="replace") if self._log.exists() else ""
        return " ".join(text.split())[-LAST_WORDS:]

    def stop(self) -> None:
        """End the browser and its children, and remove the profile. Nothing in it needs saving."""
        if sys.platform == "win32":
            self._process.kill()  # its children are in a job that ends with it
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._profile.remove()


def unavailable(executable: Path, cause: str) -> BrowserUnavailableError:
    return BrowserUnavailableError(
        f"{executable} did not start ({cause}). Repair it, or set CLIPDOWN_BROWSER to the path "
        "of a current Chrome, Chromium, Edge or Brave."
    )


def _spawn(command: list[str], reads: int, writes: int, log: int) -> subprocess.Popen[bytes]:
    """Our own stdin and stdout may carry a protocol, so the browser inherits neither."""
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(descriptor) for descriptor in (reads, writes)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.Popen(
            [*command, "--remote-debugging-io-pipes={},{}".format(*handles)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
        )
    # Chromium wants the pipe as descriptors 3 and 4, and `subprocess` only places 0 to 2.
    return subprocess.Popen(
        ["/bin/sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 </dev/null 1>&2', *command],
        stdin=reads,
        stdout=writes,
        stderr=log,
        start_new_session=True,
    )
