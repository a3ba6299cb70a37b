"""The script that browsers start. Their PATH and environment are not the shell's."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from clipdown.folders import folder, private_folder
from clipdown.storage import storage_errors, write_atomically

_HOST_MODULE = "clipdown.native_host.stdio"


def launcher_path(platform: str) -> Path:
    return folder("data") / "host" / ("clipdown-host" + (".bat" if platform == "win32" else ""))


def write_launcher(platform: str) -> Path:
    path = launcher_path(platform)
    with storage_errors("write", path):
        private_folder("data", path.parent.name)
        write_atomically(path, os.fsencode(launcher_script(platform, sys.executable, _home())))
        path.chmod(0o700)
    return path


def launcher_script(platform: str, python: str, home: str | None) -> str:
    # -P keeps the browser's working folder off the import path.
    if platform == "win32":
        python, home = python.replace("%", "%%"), home and home.replace("%", "%%")
        lines = [
            "@echo off",
            "chcp 65001 <nul >nul",  # this file is UTF-8; without <nul, chcp eats the first frame
            *([f'set "CLIPDOWN_HOME={home}"'] if home else []),
            f'"{python}" -P -m {_HOST_MODULE} %*',
        ]
        return "\r\n".join(lines) + "\r\n"
    lines = [
        "#!/bin/sh",
        *([f"export CLIPDOWN_HOME={shlex.quote(home)}"] if home else []),
        f'exec {shlex.quote(python)} -P -m {_HOST_MODULE} "$@"',
    ]
    return "\n".join(lines) + "\n"


def install_command() -> str:
    """`clipdown install`, spelled so that it runs this very installation from any terminal."""
    script = shutil.which("clipdown", path=sysconfig.get_path("scripts"))
    words = [script] if script else [sys.executable, "-m", "clipdown.native_host.cli"]
    if sys.platform == "win32":
        return subprocess.list2cmdline([*words, "install"])
    setting = f"CLIPDOWN_HOME={shlex.quote(home)} " if (home := _home()) else ""
    return setting + shlex.join([*words, "install"])


def _home() -> str | None:
    return str(folder("config")) if os.environ.get("CLIPDOWN_HOME") else None
