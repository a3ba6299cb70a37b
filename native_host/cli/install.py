"""`clipdown install`: register the native host, and say how to load the extension."""

import argparse
from pathlib import Path

from clipdown.errors import BrowserUnavailableError
from clipdown.native_host.cli.output import emit
from clipdown.native_host.install.browsers import (
    BROWSER_NAMES,
    Family,
    System,
    find_targets,
    profile_target,
)
from clipdown.native_host.install.checks import confinement_findings
from clipdown.native_host.install.extension import refresh_folder
from clipdown.native_host.install.launcher import write_launcher
from clipdown.native_host.install.registration import register

_LOADING: dict[Family, str] = {
    "chromium": """
Now load the extension in a Chromium-family browser (or reload it, after an upgrade):
  1. Open chrome://extensions and turn on Developer mode.
  2. Choose "Load unpacked" and paste this folder's path:
     {folder}
  3. Pin clipdown to the toolbar, from the puzzle-piece menu.
""",
    "firefox": """
Now load the extension in Firefox:
  1. Open about:debugging#/runtime/this-firefox.
  2. Choose "Load Temporary Add-on" and pick this file:
     {manifest}
  It stays until Firefox restarts. A permanent install needs an add-on signed by Mozilla, or
  Firefox ESR, Developer Edition or Nightly with xpinstall.signatures.required set to false:
  `clipdown extension-zip` builds the file for both.
""",
}


def add_profile_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        metavar="DIR",
        type=lambda text: Path(text).expanduser().resolve(),
        help="only this Chromium --user-data-dir",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_profile_option(parser)


def run(arguments: argparse.Namespace) -> int:
    system = System()
    if arguments.profile:
        targets, cautions = [profile_target(system, arguments.profile)], []
    else:
        targets = find_targets(system)
        cautions = [finding.text for finding in confinement_findings(system)]
    if not targets:
        advice = " ".join(cautions) or "Install one, or name a profile with --profile DIR."
        raise BrowserUnavailableError(f"Found none of {', '.join(BROWSER_NAMES)}. {advice}")
    launcher = write_launcher(system.platform)
    for target in targets:
        register(target, launcher)
        emit(f"Registered the native host for {target.browser}: {target.manifest}\n")
    for family, steps in _LOADING.items():
        if any(target.family == family for target in targets):
            folder = refresh_folder(family)
            emit(steps.format(folder=folder, manifest=folder / "manifest.json"))
    for caution in cautions:
        emit(f"\n{caution}\n")
    return 0
