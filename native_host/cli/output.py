"""The result goes to stdout as UTF-8, whatever the locale; everything else goes to stderr."""

import os
import re
import sys
from typing import Any

from clipdown.errors import ClipdownError, InvalidRequestError, RefusedError, StorageError

FAILED, WRONG_USAGE, REFUSED, INTERRUPTED = 1, 2, 3, 130
# C0 and C1 controls drive terminals, and bidirectional overrides disguise text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def emit(text: str) -> None:
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        # Otherwise Python tries the same write again as it exits, and prints that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise StorageError(f"Could not write the output: {error.strerror}.") from error


def as_json(value: Any) -> str:
    """One line of JSON."""
    import json

    line = json.dumps(value, ensure_ascii=False)
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def emit_json(value: Any) -> None:
    emit(as_json(value))


def notice(message: str) -> None:
    """Tell the person something. The message may quote a page or a server."""
    print(_CONTROLS.sub("", message), file=sys.stderr)


def exit_status(error: ClipdownError) -> int:
    if isinstance(error, RefusedError):
        return REFUSED
    return WRONG_USAGE if isinstance(error, InvalidRequestError) else FAILED
