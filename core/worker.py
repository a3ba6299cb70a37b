"""A worker process: answers pickled calls from its parent until the pipe closes."""

import os
import pickle
import signal
import struct
import sys
import traceback
from contextlib import suppress
from typing import Any

from clipdown.errors import ClipdownError

LENGTH = struct.Struct("<Q")


def frame(value: Any) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def _answer(job: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(job)
        return frame((True, function(*arguments)))
    except Exception as error:  # noqa: BLE001 (raised again in the parent)
        if not isinstance(error, ClipdownError):
            error.add_note(traceback.format_exc())
        return frame((False, error))


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    jobs = sys.stdin.buffer
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # so that a stray print cannot corrupt an answer
        while len(header := jobs.read(LENGTH.size)) == LENGTH.size:
            answers.write(_answer(jobs.read(*LENGTH.unpack(header))))
            answers.flush()


if __name__ == "__main__":
    serve()
