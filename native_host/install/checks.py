"""What `clipdown doctor` finds out about the native host."""

import io
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from clipdown.native_host.framing import PROTOCOL, encode_frames, read_messages
from clipdown.native_host.identity import FIREFOX_ID, chromium_origin
from clipdown.native_host.install.browsers import System, Target, confined_browsers
from clipdown.native_host.install.registration import registered_launcher
from clipdown.version import VERSION

HOST_DEADLINE = 30.0
_REINSTALL = "Run `clipdown install`."
_PROBE_TEXT = "Grüße, 世界"


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    text: str


def host_findings(targets: list[Target]) -> list[Finding]:
    """Whether each browser would reach a working host. Each distinct host is started once."""
    launchers = {target: registered_launcher(target) for target in targets}
    if not any(launchers.values()):
        return [Finding("FAIL", f"Native host: not registered for any browser. {_REINSTALL}")]
    problems: dict[tuple[Path, str], str | None] = {}
    findings = []
    for target, launcher in launchers.items():
        subject = f"Native host for {target.browser}"
        if launcher is None:
            verdict: Literal["note", "FAIL"] = "FAIL" if target.manifest.exists() else "note"
            findings.append(Finding(verdict, f"{subject}: not registered. {_REINSTALL}"))
            continue
        if (key := (launcher, target.family)) not in problems:
            problems[key] = _probe(launcher, target)
        if problem := problems[key]:
            findings.append(Finding("FAIL", f"{subject}: {launcher} {problem}"))
        else:
            findings.append(Finding("ok", f"{subject}: started, and converted a page"))
    return findings


def confinement_findings(system: System) -> list[Finding]:
    return [
        Finding(
            "note",
            f"{browser} is installed as a {kind}, whose sandbox can keep it from starting the "
            f"native host. If the button cannot find the host there, install {browser} from its "
            "maker's .deb, .rpm or archive instead.",
        )
        for browser, kind in confined_browsers(system)
    ]


def _probe(launcher: Path, target: Target) -> str | None:
    """Start the host as the browser would, and say what is wrong with it, if anything."""
    firefox = target.family == "firefox"
    caller = [str(target.manifest), FIREFOX_ID] if firefox else [chromium_origin()]
    capture = {"text": f"<p>{_PROBE_TEXT}</p>", "excerpt": True}
    requests = [
        {"id": 1, "method": "hello", "params": {"protocol": PROTOCOL}},
        {"id": 2, "method": "convert", "params": {"capture": capture}},
    ]
    try:
        host = subprocess.run(
            [launcher, *caller],
            input=b"".join(frame for request in requests for frame in encode_frames(request)),
            capture_output=True,
            cwd=launcher.parent,
            timeout=HOST_DEADLINE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"did not answer within {HOST_DEADLINE:g} s. {_REINSTALL}"
    except OSError as error:
        return f"could not be started: {error.strerror}. {_REINSTALL}"
    if not host.stdout:
        said = host.stderr.decode(errors="replace").strip().splitlines()[-1:]
        return f"ended with status {host.returncode}: {''.join(said) or 'no reply'}. {_REINSTALL}"
    match list(read_messages(io.BytesIO(host.stdout))):
        case [{"result": {"version": version}}, *_] if version != VERSION:
            return f"is clipdown {version}, and this is {VERSION}. {_REINSTALL}"
        case [{"result": _}, {"result": {"markdown": str(markdown)}}] if _PROBE_TEXT in markdown:
            return None
        case [{"error": {"message": message}}, *_] | [_, {"error": {"message": message}}]:
            return f"answered: {message}"
    return f"wrote something other than frames, beginning {host.stdout[:40]!r}. {_REINSTALL}"
