"""The names that GitHub gives to headings, for use as fragments."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")


def slug_of(title: str) -> str:
    """The fragment that GitHub gives to the first heading with this title."""
    return _NOT_IN_SLUG.sub(_if_combining, title.lower()).replace(" ", "-")


def _if_combining(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0]).startswith("M") else ""


def slugs(titles: Iterable[str]) -> Iterator[str]:
    """The slug of each title, numbered where it repeats."""
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for title in titles:
        slug = first = slug_of(title)
        while slug in taken:
            repeats[first] += 1
            slug = f"{first}-{repeats[first]}"
        taken.add(slug)
        yield slug
