"""Run the agents' websocket, with no browser needed."""

import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from clipdown.errors import InvalidRequestError, NetworkError
from clipdown.native_host.cli.arguments import add_access_options
from clipdown.native_host.cli.output import notice

if TYPE_CHECKING:
    from clipdown.native_host.hub import State

_PORTS = range(65536)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        metavar="N",
        help="listen here, not on the port that browsers share; 0 takes any free one",
    )
    add_access_options(parser)


async def run(arguments: Namespace) -> int:
    import asyncio

    from clipdown.native_host.hub import Hub

    if arguments.port is not None and arguments.port not in _PORTS:
        raise InvalidRequestError("--port must be a number from 0 to 65535.")
    states: asyncio.Queue[State | None] = asyncio.Queue()
    with suppress(NotImplementedError):  # on Windows, where only Ctrl-C can be caught
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, states.put_nowait, None)
    async with Hub(
        port=arguments.port,
        allow_private=arguments.allow_private,
        ignore_robots=arguments.ignore_robots,
        on_change=states.put_nowait,
    ):
        while state := await states.get():
            if state.problem:
                raise NetworkError(state.problem)
            notice(_describe(state))
    return 0


def _describe(state: "State") -> str:
    lines = [
        f"Serving {state.address} (`clipdown token` prints the token)."
        if state.role == "serving"
        else f"Process {state.server_pid} serves {state.address} already. Standing by to take over."
    ]
    lines += [
        f"Every agent there has {name} for: {', '.join(hosts)}"
        for name, hosts in state.exemptions.items()
        if hosts
    ]
    return "\n".join(lines)
