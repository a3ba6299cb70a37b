"""Measures the text of every block at once, in any script."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np

from clipdown.extract.arrays import Bools, Floats, Ints, firsts, spread
from clipdown.extract.hashing import bucket, hash_runs
from clipdown.extract.layout import TAGS, Layout

WORD_BUCKETS = 1 << 18

_OTHER, _SPACE, _STOP, _COMMA, _COLON, _CURRENCY, _DIGIT, _UPPER, _LETTER, _IDEOGRAPH = range(10)
_KINDS = 10
_INWARD, _JUMP, _OUTWARD, _LINK_KINDS = range(1, 5)
_PUNCTUATION = {_STOP: ".!?。！？।؟։።", _COMMA: ",;、，；،", _COLON: ":："}
# Scripts with no spaces between words: Thai and Lao, Myanmar, Khmer, kana, Han.
_UNSPACED = (
    (0x0E00, 0x0F00),
    (0x1000, 0x10A0),
    (0x1780, 0x1800),
    (0x3040, 0x3100),
    (0x3400, 0xA000),
    (0xF900, 0xFB00),
)
_WORDS_PER_IDEOGRAPH = 0.5
# Past the Latin, Greek and Cyrillic letters, case and kinds of punctuation matter little.
_FINELY_SORTED = 0x0530
_SYMBOLS = ((0x2000, 0x2C00), (0x3000, 0x3040), (0xD800, 0xF900), (0xFE00, 0xFF10), (0xFFF0, None))


@dataclass(frozen=True, slots=True)
class Text:
    """Counts by block, and the page's words as hashes."""

    count: Ints  # of hashed words: in a script with no spaces, each character is one
    words: Floats
    links: Floats  # how many
    linked: Floats  # words in links
    jumps: Floats  # words in links to this very page
    outward: Floats  # words in links to other sites
    letters: Floats
    capitals: Floats
    digits: Floats
    stops: Floats
    commas: Floats
    prices: Floats
    symbols: Floats
    ending: Ints  # the kind of the last character
    first_copy: Ints  # the first block with the same words, in whatever order
    word_hash: Ints  # by word
    word_block: Ints  # by word

    @property
    def ends_sentence(self) -> Bools:
        return np.equal(self.ending, _STOP)

    @property
    def ends_in_colon(self) -> Bools:
        return np.equal(self.ending, _COLON)

    def share_among(self, other: str | None) -> Floats:
        """The share of each block's pairs of neighbouring words that are also in `other`."""
        size = len(self.words)
        if not other:
            return np.zeros(size)
        known = np.zeros(WORD_BUCKETS, bool)
        known[_pairs(hash_words(other))] = True
        found = known[_pairs(self.word_hash)] & (self.word_block[1:] == self.word_block[:-1])
        shared = np.bincount(self.word_block[1:][found], minlength=size)
        return shared / np.maximum(self.count - 1, 1)


def _pairs(words: Ints) -> Ints:
    return (words[:-1] * 31 + words[1:]) & (WORD_BUCKETS - 1)


def measure_text(layout: Layout, url: str | None) -> Text:
    size = len(layout)
    codes, kinds = _characters(" ".join(layout.pieces))
    lengths = np.fromiter(map(len, layout.pieces), int, len(layout.pieces)) + 1
    ends = lengths.cumsum()
    block_length = np.add.reduceat(lengths, layout.first_piece)
    slots = np.repeat(np.arange(size) * _KINDS, block_length) + kinds
    counts = np.bincount(slots, minlength=size * _KINDS).reshape(size, _KINDS).T.astype(float)

    starts, hashes = _words(codes, kinds)
    word_piece = np.bincount(starts.searchsorted(ends), minlength=len(starts) + 1)[:-1].cumsum()
    word_block = layout.piece_block[word_piece]
    weight = np.where(kinds[starts] == _IDEOGRAPH, _WORDS_PER_IDEOGRAPH, 1.0)
    piece_words = np.bincount(word_piece, weight, len(ends))
    link_kind, links = _links(layout, url)
    slots = layout.piece_block * _LINK_KINDS + link_kind
    by_link = np.bincount(slots, piece_words, size * _LINK_KINDS).reshape(size, _LINK_KINDS).T
    return Text(
        count=np.bincount(word_block, minlength=size),
        words=by_link.sum(axis=0),
        links=links,
        linked=by_link[_INWARD:].sum(axis=0),
        jumps=by_link[_JUMP],
        outward=by_link[_OUTWARD],
        letters=counts[_UPPER:].sum(axis=0),
        capitals=counts[_UPPER],
        digits=counts[_DIGIT],
        stops=counts[_STOP],
        commas=counts[_COMMA],
        prices=counts[_CURRENCY],
        symbols=counts[_OTHER] + counts[_COLON],
        ending=kinds[block_length.cumsum() - 2],
        first_copy=firsts(np.bincount(word_block, hashes, size)),
        word_hash=bucket(hashes, WORD_BUCKETS),
        word_block=word_block,
    )


def _links(layout: Layout, url: str | None) -> tuple[Ints, Floats]:
    """The kind of link that each piece of text is in, or 0; and the links in each block."""
    tour = layout.tour
    links = (tour.tag == TAGS["a"]).nonzero()[0]
    host = "".join((url or "").split("/")[2:3]).removeprefix("www.")
    kinds = [_link_kind(tour.elements[node].get(b"href"), host) for node in links.tolist()]
    by_step = spread(tour.enter[links], tour.leave[links], len(layout.run), np.array(kinds))
    first, stop = layout.piece_step.searchsorted([tour.enter[links], tour.leave[links]])
    counts = np.bincount(layout.piece_block[first[stop > first]], minlength=len(layout))
    return np.minimum(by_step[layout.piece_step].astype(int), _OUTWARD), counts.astype(float)


def _link_kind(address: str | None, host: str) -> int:
    if address is None:
        return 0
    if address[:1] == "#":
        return _JUMP
    return _OUTWARD if "//" in address and host not in address else _INWARD


def hash_words(text: str) -> Ints:
    return bucket(_words(*_characters(text))[1], WORD_BUCKETS)


def _characters(text: str) -> tuple[Ints, Ints]:
    codes = np.frombuffer(f"{text} ".encode("utf-32-le", "replace"), "<u4")
    return codes, _kind_table().take(codes, mode="clip")


def _words(codes: Ints, kinds: Ints) -> tuple[Ints, Ints]:
    """Where each word starts, and a 32-bit hash of it that ignores case."""
    in_word, alone = kinds >= _DIGIT, kinds == _IDEOGRAPH
    opens = in_word.copy()
    opens[1:] &= ~in_word[:-1] | alone[1:] | alone[:-1]
    return hash_runs(codes | (kinds == _UPPER).view(np.uint8) << 5, in_word, opens)


@cache
def _kind_table() -> Ints:
    table = np.full(0x10000, _LETTER, np.uint8)
    by_category = {"Lu": _UPPER, "Nd": _DIGIT, "Sc": _CURRENCY, "Zs": _SPACE, "Cc": _SPACE}
    table[:_FINELY_SORTED] = [
        by_category.get(category, _LETTER if category[0] in "LM" else _OTHER)
        for category in map(unicodedata.category, map(chr, range(_FINELY_SORTED)))
    ]
    for first, stop in _SYMBOLS:
        table[first:stop] = _OTHER
    for first, stop in _UNSPACED:
        table[first:stop] = _IDEOGRAPH
    table[0x20A0:0x20C1] = table[0xFFE5] = _CURRENCY
    for kind, marks in _PUNCTUATION.items():
        table[list(map(ord, marks))] = kind
    return table
