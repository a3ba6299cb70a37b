"""Installs what the checks need, then runs them all. Needs only Python 3.11 or newer.

Arguments go to pytest, and then only the tests run: `python3 tools/check.py tests/core -x`.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
UV_REQUIREMENT = "uv>=0.14,<0.15"
# Debian's package, and the programs or files of which any one shows that it is not needed.
SYSTEM_PACKAGES = {
    "chromium": ("chromium", "chromium-browser"),
    "firefox-esr": ("firefox-esr", "firefox"),
    "gnome-keyring": ("gnome-keyring-daemon",),
    "dbus": ("dbus-run-session",),
    "python3-doc": ("/usr/share/doc/python3/html/index.html",),
    "nodejs": ("node",),
    "npm": ("npm",),
}


def run(*command: str | Path) -> None:
    print("$", *command, flush=True)
    program = shutil.which(command[0]) or command[0]
    if status := subprocess.run([program, *command[1:]], cwd=ROOT).returncode:
        sys.exit(status)


def install_system_packages() -> None:
    missing = [
        package
        for package, signs in SYSTEM_PACKAGES.items()
        if not any(Path(sign).exists() if "/" in sign else shutil.which(sign) for sign in signs)
    ]
    if not missing:
        return
    names = ", ".join(missing)
    if not shutil.which("apt-get"):
        sys.exit(f"The tests drive real programs. Install these (Debian's names) first: {names}.")
    print(f"The tests need {names}. Installing them with the system's package manager, apt-get.")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0:
        apt.insert(0, "sudo")
    run(*apt, "update")
    run(*apt, "install", "-y", "--no-install-recommends", *missing)


def install_python_packages() -> Path:
    """Makes .venv from the lock file, with a private uv, and returns its scripts' folder."""
    tools = ROOT / ".tools"
    if not shutil.which(tools / SCRIPTS / "uv"):
        venv.create(tools, with_pip=True)
        run(tools / SCRIPTS / "python", "-m", "pip", "install", "-q", UV_REQUIREMENT)
    os.environ.pop("VIRTUAL_ENV", None)
    run(tools / SCRIPTS / "uv", "sync", "-q", "--frozen", "--inexact", "--python", sys.executable)
    os.environ["PATH"] += os.pathsep + str(tools / SCRIPTS)  # the packaging tests build with uv
    return ROOT / ".venv" / SCRIPTS


def install_node_packages() -> None:
    installed = ROOT / "node_modules" / ".package-lock.json"
    if (
        not installed.exists()
        or installed.stat().st_mtime < (ROOT / "package-lock.json").stat().st_mtime
    ):
        run("npm", "ci", "--silent", "--ignore-scripts")


def main(pytest_arguments: list[str]) -> None:
    # The tests start hundreds of processes, and each would compile all that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install_system_packages()
    scripts = install_python_packages()
    install_node_packages()
    if not pytest_arguments:
        run(scripts / "ruff", "check")
        run(scripts / "ruff", "format", "--check")
        run(scripts / "mypy")
        run("npm", "run", "--silent", "check")
    run(scripts / "pytest", *(pytest_arguments or ["-q", "-n", "2", "--dist", "loadfile"]))


if __name__ == "__main__":
    main(sys.argv[1:])
