"""Turns a corpus's labels, which are plain text, into a label for each block of a page."""

import re
from collections import defaultdict

import numpy as np

from clipdown.extract.arrays import Floats
from clipdown.extract.layout import Layout

_SEED = 3  # words in a row that start a match
_COMMON = 30  # a seed that occurs more often than this says nothing about position
_NEAR = 12  # blocks


def block_words(layout: Layout) -> list[list[str]]:
    words: list[list[str]] = [[] for _ in range(len(layout))]
    for block, piece in zip(layout.piece_block.tolist(), layout.pieces, strict=True):
        words[block] += _words(piece)
    return words


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def label_by_text(blocks: list[list[str]], content: str) -> Floats:
    """The share of each block's words that are in `content`, each of whose words counts once."""
    page = [word for block in blocks for word in block]
    wanted = _words(content)
    lengths = np.array([len(block) for block in blocks])
    owner = np.repeat(np.arange(len(blocks)), lengths)
    found, source = np.zeros(len(page), bool), np.full(len(wanted), -1)
    for length, here, there in sorted(_matches(page, wanted), key=lambda match: -match[0]):
        free = ~found[here : here + length] & (source[there : there + length] < 0)
        if free.sum() >= _SEED:
            found[here : here + length] |= free
            source[there : there + length][free] = owner[here : here + length][free]
    labels = np.bincount(owner, found, len(blocks)) / np.maximum(lengths, 1)
    _label_short_blocks(blocks, wanted, source, labels)
    return labels


def _matches(page: list[str], wanted: list[str]) -> list[tuple[int, int, int]]:
    """Every longest run of words that the two share, as its length and its two starts."""
    seeds = defaultdict(list)
    for there in range(len(wanted) - _SEED + 1):
        seeds[tuple(wanted[there : there + _SEED])].append(there)
    matches = []
    reached: dict[int, int] = {}  # by offset between the two texts
    for here in range(len(page) - _SEED + 1):
        for there in seeds.get(tuple(page[here : here + _SEED]), [])[:_COMMON]:
            if reached.get(here - there, 0) > here:
                continue
            length, most = _SEED, min(len(page) - here, len(wanted) - there)
            while length < most and page[here + length] == wanted[there + length]:
                length += 1
            reached[here - there] = here + length
            matches.append((length, here, there))
    return matches


def _label_short_blocks(
    blocks: list[list[str]], wanted: list[str], source: np.ndarray, labels: Floats
) -> None:
    """Give unclaimed words to a block too short for a seed, if it is near their neighbours."""
    short = defaultdict(list)
    for index, block in enumerate(blocks):
        if 0 < len(block) < _SEED and not labels[index]:
            short[tuple(block)].append(index)
    claimed = (source >= 0).nonzero()[0]
    if not len(claimed):
        return
    for there in (source < 0).nonzero()[0].tolist():
        at = claimed.searchsorted(there)
        neighbours = source[claimed[max(at - 1, 0) : at + 1]]
        for length in range(_SEED - 1, 0, -1):
            candidates = short.get(tuple(wanted[there : there + length]))
            if not candidates or (source[there : there + length] >= 0).any():
                continue
            distance = np.abs(np.subtract.outer(candidates, neighbours)).min(axis=1)
            if distance.min() <= _NEAR:
                block = candidates.pop(int(distance.argmin()))
                labels[block], source[there : there + length] = 1, block


def label_by_snippets(layout: Layout, wanted: list[str], unwanted: list[str]) -> Floats:
    """1 or 0 for the blocks that the snippets decide, and NaN for the rest."""
    texts = ["".join(block) for block in block_words(layout)]
    page = "".join(texts)
    ends = np.cumsum([len(text) for text in texts])
    labels = np.full(len(texts), np.nan)
    for label, snippets in ((0, unwanted), (1, wanted)):
        for snippet in filter(None, ("".join(_words(snippet)) for snippet in snippets)):
            places = [match.span() for match in re.finditer(re.escape(snippet), page)]
            # Of several copies of a wanted snippet only one need be content.
            if len(places) == 1 or not label:
                for start, stop in places:
                    labels[ends.searchsorted(start, "right") : ends.searchsorted(stop) + 1] = label
    return labels
