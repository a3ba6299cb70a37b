"""The process that the browser starts. It lives as long as the extension's port."""

import os
import sys
from typing import BinaryIO


def main() -> int:
    # First of all, so that nothing imported later can print into the frames.
    incoming, outgoing = claim_pipes()

    from clipdown.native_host.identity import is_our_extension

    if not is_our_extension(sys.argv[1:]):
        print("Only the clipdown extension may start this. Try `clipdown doctor`.", file=sys.stderr)
        return 2

    from clipdown.startup import start_lean

    start_lean()

    import asyncio

    from clipdown.native_host.host import serve_browser
    from clipdown.native_host.log import log_to_file
    from clipdown.native_host.port import Port

    log_to_file()
    asyncio.new_event_loop().run_until_complete(serve_browser(Port(incoming, outgoing)))
    # An ordinary exit would wait for any thread that is stuck in a conversion or the keyring.
    os._exit(0)


def claim_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the browser's pipes out of reach of `print`, of C libraries and of child processes."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123 (pathlib is not imported yet)
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    return incoming, outgoing


if __name__ == "__main__":
    sys.exit(main())
