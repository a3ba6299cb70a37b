"""`clipdown uninstall`: undo what `clipdown install` did."""

import argparse
import shutil

from clipdown.native_host.cli.install import add_profile_option
from clipdown.native_host.cli.output import emit
from clipdown.native_host.install.browsers import System, profile_target
from clipdown.native_host.install.extension import extension_folder
from clipdown.native_host.install.launcher import launcher_path
from clipdown.native_host.install.registration import known_targets, recorded_targets, unregister
from clipdown.storage import storage_errors


def configure(parser: argparse.ArgumentParser) -> None:
    add_profile_option(parser)


def run(arguments: argparse.Namespace) -> int:
    system = System()
    launcher = launcher_path(system.platform)
    profile = arguments.profile
    targets = [profile_target(system, profile)] if profile else known_targets(system)
    removed = [target for target in targets if unregister(target, launcher)]
    for target in removed:
        emit(f"Removed the native host for {target.browser}: {target.manifest}\n")
    if not recorded_targets():
        for folder in (launcher.parent, extension_folder("chromium").parent):
            if folder.exists():
                with storage_errors("remove", folder):
                    shutil.rmtree(folder)
    if removed:
        emit("Now remove the extension on the browser's own extensions page.\n")
    else:
        emit("The native host was not registered.\n")
    return 0
