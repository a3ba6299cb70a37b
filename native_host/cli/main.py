"""Finds the command, runs it, and turns its outcome into an exit status."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from clipdown.errors import ClipdownError, InvalidRequestError
from clipdown.native_host.cli.output import (
    INTERRUPTED,
    WRONG_USAGE,
    emit,
    emit_json,
    exit_status,
    notice,
)
from clipdown.version import VERSION

COMMANDS = {
    "read": "print a URL, a file or standard input as Markdown (the default)",
    "capture": "keep a page in a folder that opens offline",
    "crawl": "mirror a site as Markdown files and chunks",
    "install": "register the native host with your browsers",
    "uninstall": "undo install",
    "doctor": "check the installation",
    "extension-path": "print the extension's folder, to load it in a browser",
    "extension-zip": "build the extension's zips for the two stores",
    "serve": "run the agents' websocket with no browser",
    "mcp": "serve MCP over standard input and output",
    "tabs": "list the open tabs that agents may read",
    "token": "print or rotate the agents' token",
    "auth": "keep a site's credentials in the keyring",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InvalidRequestError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        try:
            return _run(words)
        except ClipdownError as error:
            notice(f"clipdown: {error.code}: {error.message}")
            if "--json" in words:
                emit_json({"error": error.to_dict()})
            return exit_status(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return 0  # the reader, such as `head`, has all that it wanted


def _run(words: list[str]) -> int:
    if words[:1] == ["--version"]:
        emit(f"clipdown {VERSION}\n")
        return 0
    name = words[0] if words and words[0] in COMMANDS else None
    command = import_module(f"{__package__}.{(name or 'read').replace('-', '_')}")
    listing = "\n".join(f"  {other:16}{summary}" for other, summary in COMMANDS.items())
    parser = _Parser(
        prog=f"clipdown {name}" if name else "clipdown",
        description=COMMANDS[name] if name else "Turn a web page into Markdown.",
        epilog=None if name else f"commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    if not words:
        parser.print_help(sys.stderr)
        return WRONG_USAGE
    parse = parser.parse_intermixed_args if name in (None, "read", "crawl") else parser.parse_args
    outcome = command.run(parse(words[1:] if name else words))
    if isinstance(outcome, int):
        return outcome
    import asyncio

    status: int = asyncio.run(outcome)
    return status
