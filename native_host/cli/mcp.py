"""Serve MCP over stdin and stdout."""

import signal
from argparse import ArgumentParser, Namespace

from clipdown.native_host.cli.arguments import add_access_options


def configure(parser: ArgumentParser) -> None:
    add_access_options(parser)


async def run(arguments: Namespace) -> int:
    from clipdown.native_host.mcp.server import serve_stdio

    # The SDK reads stdin in a thread that cannot be interrupted. Our children end when we do.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    await serve_stdio(arguments.allow_private, arguments.ignore_robots)
    return 0
