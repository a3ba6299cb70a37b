"""Fits the tables behind the token estimate to the o200k tokenizer.

    uv run --group train python -m tools.train.tokens --corpus DIR

The text is a corpus's pages as Markdown, source code, words drawn by their frequency in some forty
languages (wordfreq by Robyn Speer, CC BY-SA 4.0), and, for the scripts that those lack, the first
half of the Universal Declaration of Human Rights. The benchmark uses none of it.
"""

import argparse
import random
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray
from tiktoken import Encoding

import clipdown
from clipdown.views.token_costs import FORMAT, PATH, RUNS, SLOTS, START, UNITS, slots
from tools.corpus import corpus_pages
from tools.tokenizer import NODE_MODULES, declaration, declaration_codes, tokenizer

# Words of each language. Chinese and Japanese have the most pairs of characters to learn.
WORDS = {"zh": 400_000, "ja": 300_000, "ko": 250_000, "en": 700_000}
WORDS |= dict.fromkeys(("ru", "hi", "ar", "de", "fr", "es", "pt", "vi", "fi"), 100_000)
OTHER_WORDS = 40_000
CLAUSE = 9  # words
PAGE_CHARACTERS = 5000
FILE_CHARACTERS = 6000
MAX_FILES = 150  # of each kind of code
ROUNDS = 7
STEP = 4  # units; coarser weights compress better
PRIOR_WEIGHT = 3  # a slot that is seen this often moves half way from its prior
SHARED_BYTES = 0.3  # what a character that was never seen saves, beside others, on its cost alone

_PUNCTUATION = {"zh": ("", "，", "。"), "ja": ("", "、", "。")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    corpus = parser.parse_args().corpus
    random.seed(0)
    text = "\n\n".join([*_pages(corpus), *_code(), *_sentences(), *_other_scripts()])
    tables = _fit(text, tokenizer("o200k_base"))
    np.savez_compressed(PATH.resolve(), format=FORMAT, tables=tables)
    print(f"Fitted on {len(text):,} characters; wrote {PATH.stat().st_size:,} bytes.")


def _excerpt(text: str, length: int) -> str:
    start = random.randrange(max(len(text) - length, 1))
    return text[start : start + length]


def _pages(corpus: Path) -> Iterator[str]:
    for number, page in enumerate(corpus_pages(corpus)):
        with suppress(clipdown.ClipdownError):
            document = clipdown.convert(page.read(), page.url, "main" if number % 4 else "page")
            yield _excerpt(document.markdown, PAGE_CHARACTERS)


def _code() -> Iterator[str]:
    library = Path(sysconfig.get_path("stdlib"))
    for folder, pattern in (
        (library, "*.py"),
        (NODE_MODULES, "*/**/*.js"),
        (NODE_MODULES, "*/**/*.json"),
    ):
        paths = sorted(path for path in folder.glob(pattern) if path.is_file())
        for path in random.sample(paths, min(len(paths), MAX_FILES)):
            yield _excerpt(path.read_text("utf-8", "replace"), FILE_CHARACTERS)


def _sentences() -> Iterator[str]:
    for language in sorted(wordfreq.available_languages("small")):
        frequencies = wordfreq.get_frequency_dict(language, "small")
        known = [word for word in frequencies if word.isalpha() or not word.isascii()]
        weights = [frequencies[word] for word in known]
        words = random.choices(known, weights, k=WORDS.get(language, OTHER_WORDS))
        space, comma, stop = _PUNCTUATION.get(language, (" ", ", ", ". "))
        clauses = [space.join(words[at : at + CLAUSE]) for at in range(0, len(words), CLAUSE)]
        pairs = zip(clauses[::2], clauses[1::2], strict=False)
        yield "".join(first.capitalize() + comma + second + stop for first, second in pairs)


def _other_scripts() -> Iterator[str]:
    for code in declaration_codes():
        first_half, _ = declaration(code)
        if sum(character > "\u052f" for character in first_half) > len(first_half) / 3:
            yield first_half


def _fit(text: str, encoding: Encoding) -> NDArray[np.int16]:
    """Each table in turn takes up what the others leave unexplained."""
    wanted = _token_starts(text, encoding)
    indices = slots(START + text)
    alone = [len(encoding.encode_ordinary(chr(code))) for code in range(SLOTS)]
    priors = [np.array(alone) - SHARED_BYTES, *np.zeros((len(RUNS), SLOTS))]
    tables = [prior.copy() for prior in priors]
    total = tables[0][indices[0]]
    for _ in range(ROUNDS):
        for table, prior, index in zip(tables, priors, indices, strict=True):
            errors = np.bincount(index, wanted - np.maximum(total, 1 / UNITS), SLOTS)
            step = errors + PRIOR_WEIGHT * (prior - table)
            step /= np.bincount(index, minlength=SLOTS) + PRIOR_WEIGHT
            table += step
            total += step[index]
    return (np.round(np.array(tables) * UNITS / STEP) * STEP).astype(np.int16)


def _token_starts(text: str, encoding: Encoding) -> NDArray[np.intp]:
    """How many tokens begin in each character."""
    lengths = np.array(list(map(len, encoding.decode_tokens_bytes(encoding.encode_ordinary(text)))))
    is_first_byte = np.frombuffer(text.encode(), np.uint8) & 0xC0 != 0x80
    character_at = np.cumsum(is_first_byte) - 1
    return np.bincount(character_at[np.cumsum(lengths) - lengths], minlength=len(text))


if __name__ == "__main__":
    main()
