"""The `clipdown` process."""

import gc
import sys

from clipdown.native_host.cli.main import main
from clipdown.startup import start_lean


def run() -> int:
    start_lean()
    status = main()
    gc.freeze()  # spares Python a last search for cycles among all that was imported
    return status


if __name__ == "__main__":
    sys.exit(run())
