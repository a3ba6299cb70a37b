"""Print the token that agents send to the websocket, or replace it."""

from argparse import ArgumentParser, Namespace

from clipdown.native_host.cli.output import emit, notice


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rotate", action="store_true", help="make a new token and end the old one's connections"
    )


async def run(arguments: Namespace) -> int:
    from clipdown.secrets.token import load_token, rotate_token, token_location

    if not arguments.rotate:
        emit(f"{await load_token()}\n")
        return 0
    emit(f"{await rotate_token()}\n")
    notice(f"The old token no longer works. The new one is in {await token_location()}.")
    return 0
