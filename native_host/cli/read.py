"""`clipdown read`: pages as Markdown."""

import argparse
import gc
from collections.abc import Awaitable

from clipdown.errors import InvalidRequestError
from clipdown.native_host.cli.arguments import add_access_options, add_read_options, read_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] INPUT..."
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a URL, a file, a capture folder, - for standard input, or sample: for a demo page",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write here; a folder for several inputs"
    )
    parser.add_argument("--json", action="store_true", help="print the whole Document as JSON")
    parser.add_argument("--url", metavar="BASE", help="where a file or standard input came from")
    add_read_options(parser)
    add_access_options(parser)


def run(arguments: argparse.Namespace) -> int | Awaitable[int]:
    from clipdown.native_host.cli.inputs import STDIN, is_url, read_local
    from clipdown.native_host.cli.results import Results
    from clipdown.options import Options

    options = Options.parse(read_options(arguments))
    inputs: list[str] = arguments.inputs
    urls = [typed for typed in inputs if is_url(typed)]
    if urls and arguments.url:
        raise InvalidRequestError(
            "--url gives the address of a file or of standard input, not of a URL."
        )
    if len(urls) < len(inputs) and (options.mode in ("browser", "tab") or options.wait_for):
        raise InvalidRequestError(
            "A file is converted as it is: its scripts are never run. To render it, serve its "
            "folder (python -m http.server) and give that URL."
        )
    if len(inputs) > 1 and (STDIN in inputs or options.cursor):
        raise InvalidRequestError("Standard input and --cursor each go with a single input.")
    if arguments.url:
        from clipdown.urls import parse_url

        arguments.url = str(parse_url(arguments.url))
    results = Results(inputs, arguments.output, as_json=arguments.json)
    if urls or len(inputs) > 1:
        from clipdown.native_host.cli.batch import read_all

        return read_all(arguments, urls, options, results)
    gc.disable()  # one page, then the process ends: a search for cycles would free nothing in time
    try:
        results.add(inputs[0], read_local(inputs[0], arguments.url, options))
    finally:
        gc.enable()
    return results.status
