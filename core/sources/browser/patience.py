"""How long to wait for what, given how finished a page looks. Pure.

A slow answer and a long poll are alike until one of them ends. What tells them apart is the page:
one that shows nothing yet is waited for without limit, and one that looks whole only briefly.
"""

import math
from dataclasses import dataclass
from typing import Literal

Look = Literal["waiting", "empty", "loading", "sparse", "full"]

# Each request has its own patience, but a chain of them that adds no text has only this many.
CHAIN = 2.5


@dataclass(frozen=True, slots=True)
class Patience:
    """In seconds since the page's text last grew."""

    finished: bool
    idle: float  # with nothing in sight that could bring content
    request: float  # for the site's own requests, and for a busy worker
    foreign: float  # for requests to other sites
    background: float  # for what is named like analytics or a long poll
    socket: float  # for a socket that has brought no content
    polling: float  # for a poller that is told "not yet"
    working: float  # for scripts that never leave the page idle
    timers: float  # of the page's own time, which is run ahead


_NOTHING_YET = Patience(False, 1.5, math.inf, math.inf, 10, 10, math.inf, 10, 60)
PATIENCE: dict[Look, Patience] = {
    "waiting": _NOTHING_YET,  # a loading sign and little else
    "empty": _NOTHING_YET,
    "loading": Patience(False, 0.5, 15, 8, 3, 3, 8, 3, 20),  # a loading sign beside content
    "sparse": Patience(True, 0, 8, 4, 0, 1, 0, 2, 8),  # a few words, or an empty named box
    "full": Patience(True, 0, 3, 1.5, 0, 0.3, 0, 1.5, 6),
}
