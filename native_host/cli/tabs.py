"""List your open tabs on the sites that you have granted."""

from argparse import ArgumentParser, Namespace

from clipdown.native_host.cli.output import emit, emit_json, notice


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print them as a JSON array")


async def run(arguments: Namespace) -> int:
    from clipdown.sources.tab import HubTabs

    tabs = await HubTabs().list()
    if arguments.json:
        emit_json(tabs)
    elif not tabs:
        notice("No open tab is on a granted site. `clipdown URL --mode tab` asks for a site.")
    else:
        for tab in tabs:
            emit("\t".join(_cell(tab[name]) for name in ("id", "browser", "url", "title")) + "\n")
    return 0


def _cell(text: str) -> str:
    """A page chooses its title, which must not break the row or command the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
