"""`clipdown extension-zip`: build the zips for the Chrome Web Store and for Mozilla's."""

import argparse
from pathlib import Path
from typing import get_args

from clipdown.native_host.cli.output import emit
from clipdown.native_host.install.browsers import Family
from clipdown.native_host.install.extension import store_zip
from clipdown.storage import storage_errors, write_atomically
from clipdown.version import VERSION


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, default=Path(), help="where to write them"
    )


def run(arguments: argparse.Namespace) -> int:
    with storage_errors("write", arguments.output):
        arguments.output.mkdir(parents=True, exist_ok=True)
    for family in get_args(Family):
        path = arguments.output / f"clipdown-{VERSION}-{family}.zip"
        write_atomically(path, store_zip(family))
        emit(f"{path}\n")
    return 0
