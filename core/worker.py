"""A worker process: answers pickled calls from its parent until the pipe closes."""

import gc
import os
import pickle
import queue
import signal
import struct
import threading
import traceback
from contextlib import suppress
from typing import Any

from clipdown.errors import ClipdownError
from clipdown.startup import start_lean

# A conversion makes many objects that live to its end; looking for cycles among them is wasted.
GC_THRESHOLD = 50_000
LENGTH = struct.Struct("<Q")
READY = b"+"
_YOUNG_GENERATIONS = 1  # what the last job made, without the long-lived memos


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


def _take_jobs(jobs: "queue.SimpleQueue[bytes]") -> None:
    """In a thread, to notice in the middle of a job that the parent is gone."""
    # Not `sys.stdin`, whose lock the interpreter would wait for as it exits.
    pipe = os.fdopen(0, "rb", closefd=False)
    while len(header := pipe.read(LENGTH.size)) == LENGTH.size:
        jobs.put(pipe.read(*LENGTH.unpack(header)))
    os._exit(0)


def _warm_up() -> None:
    """Load what a conversion loads, so that the first job's time is its own."""
    from clipdown.pipeline import convert

    convert("<title>Title</title><article><p>Some <a href=/>words</a>.</p></article>")


def serve() -> None:
    start_lean()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_take_jobs, args=(jobs,), daemon=True).start()
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # so that a stray print cannot corrupt an answer
        _warm_up()
        gc.freeze()
        gc.set_threshold(GC_THRESHOLD)
        answers.write(READY)
        while True:
            answers.flush()
            # Cycles keep whole trees alive, and the collector cannot see how large those are.
            gc.collect(_YOUNG_GENERATIONS)
            answers.write(_answer(jobs.get()))


if __name__ == "__main__":
    serve()
