"""How much a piece of Markdown holds, in any language."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING

from clipdown.models import Document
from clipdown.views import inline

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

IDEOGRAPHS = "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
UNSPACED_LETTERS = "\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"  # Thai to Khmer
LETTERS_PER_UNSPACED_WORD = 4

_WINDOW = 2**15  # characters that are costed at a time, so that memory stays small
_CHARACTERS_PER_TOKEN = 6  # more than most text has, so one window is usually enough
_IDEOGRAPHS = re.compile(f"[{IDEOGRAPHS}]+")
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]+")
_WIDE_SEPARATORS = re.compile("[\u3000-\u3004\u3008-\u3020\u30fb\uff01-\uff0f\uff1a-\uff20]")
_FENCED = re.compile(
    r"```(?<!````)(`*+)[^`\n]*+\n(?:[^`]++|(?!```\1)`++)*+`*+"
    r"|~~~(?<![^\s>]~~~)(~*+)[^\n~]*+\n(?:[^~]++|(?!~~~\2)~++)*+~*+"
)
_AUTOLINK = re.compile(r"<(?<!\\<)(?:https?|mailto):[^\s<>]++>")

# In UTF-8 the first byte tells letters from symbols well enough: E2 begins dashes, bullets and
# arrows, C2 the Latin-1 signs, F0 emoji.
_SPACES = b" \t\r\n|"
_NOT_LETTERS = bytes(
    byte
    for byte in range(256)
    if not (bytes([byte]).isalnum() or byte in _SPACES or byte in range(0xC3, 0xEF)) or byte == 0xE2
)
_WORD_SHAPE = bytes(ord(" " if byte in _SPACES else "a") for byte in range(256))


def measured(document: Document) -> Document:
    """The Document with its counts taken from its Markdown."""
    markdown = document.markdown
    prose = _FENCED.sub("", markdown) if "```" in markdown or "~~~" in markdown else markdown
    prose = inline.CODE.sub("", prose)
    images = len(inline.IMAGE.findall(prose))
    targets = prose.count("](") - prose.count("\\](")
    return replace(
        document,
        word_count=count_words(markdown),
        link_count=max(targets - images, 0) + len(_AUTOLINK.findall(prose)),
        image_count=images,
        tokens=estimate_tokens(markdown),
    )


def count_words(markdown: str) -> int:
    """Words as a word processor counts them: a Chinese or Japanese character is one."""
    text = inline.TARGET.sub("", markdown).replace("\xa0", " ")
    data = _utf8(text)
    words = 0
    for leads, script, letters_per_word in (
        (b"\xe3\xe4\xe5\xe6\xe7\xe8\xe9", _IDEOGRAPHS, 1),
        (b"\xe0\xe1", _UNSPACED, LETTERS_PER_UNSPACED_WORD),
    ):
        if any(lead in data for lead in leads):
            rest, runs = script.subn(" ", text)
            words += max(runs, (len(text) - len(rest) + runs) // letters_per_word)
            text = _WIDE_SEPARATORS.sub(" ", rest)
            data = _utf8(text)
    return words + (b" " + data.translate(_WORD_SHAPE, _NOT_LETTERS)).count(b" a")


def estimate_tokens(text: str) -> int:
    from clipdown.views.token_costs import UNITS

    return ceil(sum(int(costs.sum()) for costs in _costs(text, 0, len(text), _WINDOW)) / UNITS)


def fitting_end(text: str, start: int, stop: int, tokens: int) -> int:
    """The last offset up to `stop` that is within `tokens` of `start`."""
    from clipdown.views.token_costs import UNITS

    room, end = max(tokens, 0) * UNITS, start
    for costs in _costs(text, start, stop, min(_WINDOW, max(tokens, 1) * _CHARACTERS_PER_TOKEN)):
        totals = costs.cumsum()
        if totals[-1] > room:
            return end + int(totals.searchsorted(room, "right"))
        room, end = room - int(totals[-1]), end + len(costs)
    return end


def _costs(text: str, start: int, stop: int, window: int) -> "Iterator[NDArray[np.int16]]":
    from clipdown.views.token_costs import START, costs  # numpy is slow to load

    context = START
    for at in range(start, stop, window):
        piece = context + text[at : min(at + window, stop)]
        yield costs(piece)
        context = piece[-len(START) :]


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
