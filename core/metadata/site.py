"""What a site calls itself, and taking that name out of a title."""

import re
from itertools import chain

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
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\d?\.)?([^/:?#]+)", re.IGNORECASE)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def squeezed(text: str) -> str:
    """For comparing, whatever the case, spacing and punctuation."""
    return "".join(words_of(text))


class SiteNames:
    def __init__(self, stated: Statements, url: str | None) -> None:
        self._stated = [
            *stated.meta("og:site_name"),
            *stated.values(stated.site, "name"),
            *stated.values(stated.work + stated.page, "publisher"),
            *stated.meta("application-name", "citation_journal_title"),
        ][:MAX_NAMES]
        # Some templates state every page's title as the name of the site.
        titles = [
            title for title in stated.meta("og:title") if title.count(" ") >= MAX_SUFFIX_WORDS - 1
        ]
        self._stated = [name for name in self._stated if name not in titles]
        names = [SEPARATOR.split(name, 1)[0] for name in self._stated] + self._stated
        if host := _HOST.match(url or ""):
            labels = host[1].split(".")
            names += [
                host[1],
                *[label for label in labels[:-1] if len(label) > 3 or len(labels) < 3][-1:],
            ]
        self._names = {squeezed(name) for name in set(names)} - {""}
        self._title = stated.title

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
            return max(segments[:2], key=lambda segment: min(len(segment), 20))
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


def _looks_like_a_name(text: str) -> bool:
    """Short, and not "Part 2" or "a short history"."""
    words = text.split()
    return (
        0 < len(words) <= MAX_SUFFIX_WORDS
        and not words[-1].isdigit()
        and not (text[0].islower() and len(words) > 1)
    )
