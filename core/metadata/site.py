"""What a site calls itself, and taking that name out of a title."""

import re
from itertools import chain, islice

from clipdown.metadata.statements import Statements

SHORTEST_NAME = 4  # letters; a shorter name is found inside too many words
MAX_TAGLINE = 20  # letters beside the name, as in "The Example Blog"
MAX_SUFFIX_WORDS = 4
MAX_NAMES = 8

# Chinese titles put no spaces around their hyphens and underscores.
SEPARATOR = re.compile(
    r"( (?:[-–—·•»«›‹>/~→∙⋆・:]|::|--|//) | ?[|｜]+ ?|[-_](?<=[\u3000-\u9fff\uff00-\uffef].))"
)
_BAR = re.compile(" [|｜] |｜")
_WORD = re.compile(r"[^\W_\u3040-\u9fff]+|[\u3040-\u9fff]")
_REGISTRY = re.compile(r"com?|org?|net?|ac|edu|go[vb]?|\d+")
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\d?\.)?([^/:?#]+)", re.IGNORECASE)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def squeezed(text: str) -> str:
    """For comparing, whatever the case, spacing and punctuation."""
    return "".join(words_of(text))


class SiteNames:
    def __init__(self, stated: Statements, url: str | None) -> None:
        self._title = stated.title
        self._stated = _stated_names(stated)
        without_taglines = [SEPARATOR.split(name, 1)[0] for name in self._stated]
        names = {*self._stated, *without_taglines, *_host_names(url)}
        self._names = set(map(squeezed, names)) - {""}

    def is_just(self, text: str) -> bool:
        return squeezed(text) in self._names

    def _is_in(self, segment: str) -> bool:
        text = squeezed(segment)
        return text in self._names or any(
            (len(name) >= SHORTEST_NAME and name in text and len(text) < len(name) + MAX_TAGLINE)
            or (len(text) >= SHORTEST_NAME and name.startswith(text))
            for name in self._names
        )

    def removed_from(self, title: str) -> str:
        pieces = SEPARATOR.split(title)  # the segments, with the separators between them
        if len(pieces) == 1:
            return title
        if self.is_just(pieces[0]):
            return "".join(pieces[2:]) or pieces[0]
        for index in range(2, len(pieces), 2):
            if self._is_in(pieces[index]):
                return "".join(pieces[: index - 1]) or title
        return "".join(pieces[2:]) if self._is_in(pieces[0]) and pieces[2] else title

    def removed_from_heading(self, text: str) -> str:
        """A heading's own words are trusted more: only the very name, at its end, goes."""
        pieces = SEPARATOR.split(text)
        is_suffixed = len(pieces) > 1 and pieces[0] and self.is_just(pieces[-1])
        return "".join(pieces[:-2]) if is_suffixed else text

    def guessed_off(self, title: str, stated_titles: list[str]) -> str:
        """A title that no heading bears out, less what can only be a section's or a site's name."""
        if len(segments := _BAR.split(title)) > 1:
            first, second, *_ = segments  # "Local News | Ferry runs aground off the point"
            is_section = len(second.split()) > max(MAX_SUFFIX_WORDS, 2 * len(first.split()))
            return second if is_section or not first else first
        pieces = SEPARATOR.split(title)
        is_untouched = stated_titles == [self._title] == [title]
        if is_untouched and len(pieces) > 1 and _looks_like_a_name(pieces[-1]):
            return "".join(pieces[:-2]) or title
        return title

    def name(self, headline: str | None) -> str | None:
        """As the page states it, or as its `title` has it beside the headline."""
        if self._stated:
            first = SEPARATOR.split(self._stated[0], 1)[0]
            return first or self._stated[0]
        segments = SEPARATOR.split(self._title)[::2]
        ends = [end for end in (segments[-1], segments[0]) if end not in (headline or "")]
        if len(segments) < 2:
            return None
        is_beside = bool(headline) and squeezed(headline or "") in squeezed(self._title)
        names = chain(filter(self._is_in, ends), filter(_looks_like_a_name, ends * is_beside))
        return next(names, None)


def _stated_names(stated: Statements) -> list[str]:
    names = chain(
        stated.meta("og:site_name"),
        stated.values(stated.site, "name"),
        stated.values(stated.work + stated.page, "publisher"),
        stated.meta("application-name", "citation_journal_title"),
    )
    # Some templates state each page's title as the name of the site.
    title = next(stated.meta("og:title"), "")
    is_headline = len(title.split()) >= MAX_SUFFIX_WORDS
    return [
        name for name in islice(names, MAX_NAMES) if not (is_headline and name.startswith(title))
    ]


def _host_names(url: str | None) -> list[str]:
    """`news.example.co.uk` may call itself that, or `Example`."""
    if not (host := _HOST.match(url or "")):
        return []
    labels = [label for label in host[1].split(".")[:-1] if not _REGISTRY.fullmatch(label)]
    return [host[1], *labels[-1:]]


def _looks_like_a_name(text: str) -> bool:
    """Short, and not "Part 2" or "a short history"."""
    words = text.split()
    return (
        0 < len(words) <= MAX_SUFFIX_WORDS
        and not words[-1].isdigit()
        and not (text[0].islower() and len(words) > 1)
    )
