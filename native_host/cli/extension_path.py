"""`clipdown extension-path`: print the folder to load, brought up to date."""

import argparse

from clipdown.native_host.cli.output import emit
from clipdown.native_host.install.extension import refresh_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--firefox", action="store_true", help="the folder for Firefox")


def run(arguments: argparse.Namespace) -> int:
    emit(f"{refresh_folder('firefox' if arguments.firefox else 'chromium')}\n")
    return 0
