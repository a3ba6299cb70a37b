"""Scoring passages against a query in any language: BM25, with no stemmer or word list."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import NamedTuple

from clipdown.views import inline
from clipdown.views.size import IDEOGRAPHS, UNSPACED_LETTERS

MAX_WORDS = 48  # of a query; each is a pass over the document
SATURATION = 1.2  # BM25's k1
LENGTH_PENALTY = 0.6  # BM25's b
HEADING_WEIGHT = 2.0
ANCESTOR_WEIGHT = 0.3
SHORTEST_STEM = 4
LONGEST_ENDING = 3  # "installing" finds "installation", "установки" finds "установка"
SHORTEST_INFIX = 6  # "steuer" is found in "Umsatzsteuer"; "art" is not found in "start"

# Accents, and the optional vowel marks of Hebrew and Arabic.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\\\\*`]")
# Korean has spaces, but joins its particles to its words.
_UNSPACED = re.compile(f"([{IDEOGRAPHS}{UNSPACED_LETTERS}\uac00-\ud7a3]+)")
_ALPHABETIC = re.compile(f"[{UNSPACED_LETTERS}]")
_WORD_CHARACTER = rf"[^\W_{IDEOGRAPHS}{UNSPACED_LETTERS}\uac00-\ud7a3]"


class Candidate(NamedTuple):
    text: str
    heading: str
    ancestors: str


def scores(candidates: list[Candidate], query: str) -> list[float]:
    """How well each candidate matches: 0 where nothing in the query occurs."""
    texts = [_folded(inline.TARGET.sub("]", candidate.text)) for candidate in candidates]
    titles = {title: _folded(title) for candidate in candidates for title in candidate[1:]}
    mean_length = sum(map(len, texts)) / max(len(texts), 1) or 1
    totals = [0.0] * len(texts)
    for pattern, weight in _terms(_folded(query)).items():
        find = re.compile(pattern).findall
        in_title = {title: bool(find(folded)) for title, folded in titles.items()}
        counts = [
            len(find(text)) + HEADING_WEIGHT * in_title[candidate.heading]
            for text, candidate in zip(texts, candidates, strict=True)
        ]
        holders = sum(count > 0 for count in counts)
        rarity = log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
        for index, count in enumerate(counts):
            if count := count + ANCESTOR_WEIGHT * in_title[candidates[index].ancestors]:
                length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * len(texts[index]) / mean_length
                totals[index] += weight * rarity * count / (count + SATURATION * length)
    return totals


def _folded(text: str) -> str:
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def _terms(query: str) -> dict[str, float]:
    """Patterns, each with its weight. Each begins with a literal, which `re` finds quickly."""
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in query)
    words = _UNSPACED.sub(r" \1 ", spaced).split()[:MAX_WORDS]
    terms: dict[str, float] = {}
    for word in words:
        terms |= _grams(word) if _UNSPACED.match(word) else _forms(word)
    for first, second in pairwise(words):
        terms[rf"{_at_word_start(first)}[\W_]{{1,3}}{second}"] = 0.4
    for name in query.split()[:MAX_WORDS]:  # "c++", "os.path.join", "--force"
        if (symbol := name.rstrip(".,;:!?")) and symbol not in words:
            terms[re.escape(symbol)] = 1.0
    return terms


def _forms(word: str) -> Iterator[tuple[str, float]]:
    exact = rf"{_at_word_start(word)}(?!{_WORD_CHARACTER})"
    if len(word) < SHORTEST_STEM - 1 or word.isdigit():
        yield exact, 0.6
        return
    yield exact, 0.4
    stem = word[: max(SHORTEST_STEM, len(word) - LONGEST_ENDING)]
    if len(word) <= SHORTEST_STEM + 1 and word.endswith("s"):
        stem = word[: max(SHORTEST_STEM - 1, len(word) - 1)]
    yield rf"{_at_word_start(stem)}{_WORD_CHARACTER}{{0,6}}+(?!{_WORD_CHARACTER})", 0.7
    # Arabic and Hebrew join articles and prepositions to the front of a word.
    if len(word) >= SHORTEST_INFIX or unicodedata.bidirectional(word[0]) in ("R", "AL"):
        yield word.removeprefix("ال") or word, 0.3


def _grams(run: str) -> Iterator[tuple[str, float]]:
    """Where words are not marked, any two characters (or three letters) may be one."""
    run = run[:MAX_WORDS]
    size = 3 if _ALPHABETIC.match(run) else 2
    for start in range(max(len(run) - size, 0) + 1):
        yield run[start : start + size], 0.7


def _at_word_start(word: str) -> str:
    return rf"{word}(?<!{_WORD_CHARACTER}{word})"
