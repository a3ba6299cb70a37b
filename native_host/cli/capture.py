"""`clipdown capture URL -o DIR`"""

import argparse
from pathlib import Path

from clipdown.native_host.cli.arguments import (
    add_access_options,
    add_read_options,
    make_reader,
    read_options,
)
from clipdown.native_host.cli.output import emit_json, notice

MAX_LISTED_FAILURES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write"
    )
    parser.add_argument(
        "--json",
        action="store_true",
        help="print the Document, with the folder and what is missing",
    )
    add_read_options(parser, views=False, without=("--front-matter",))
    add_access_options(parser)


async def run(arguments: argparse.Namespace) -> int:
    from clipdown.archive.capture import capture

    async with make_reader(arguments, [arguments.url], cache="off") as reader:
        saved = await capture(reader, arguments.url, arguments.output, **read_options(arguments))
    for warning in saved.document.warnings:
        notice(f"clipdown: warning: {warning}")
    for url, cause in list(saved.failed.items())[:MAX_LISTED_FAILURES]:
        notice(f"clipdown: warning: {url} was not saved. {cause}")
    words = saved.document.word_count
    missing = f"; {len(saved.failed)} missing, listed in capture.json" if saved.failed else ""
    notice(f"Saved to {saved.folder}: {words:,} words, {saved.assets} in assets{missing}.")
    if arguments.json:
        emit_json(saved.document.to_dict() | {"folder": str(saved.folder), "failed": saved.failed})
    return 0
