"""Telling a name from the rest of a byline."""

import re
from itertools import takewhile

MAX_WORDS = 6
MAX_NAMES = 20

_BY = re.compile(
    r"(?:^|[|·•,–—-] ?|\d )"
    r"(?:(?:(?:written|posted|published|words|story|text|article|started|submitted|geschrieben|"
    r"verfasst|veröffentlicht|eingestellt|beitrag|écrit|publié|escrito) )?"
    r"(?:by|von|par|por|door)(?::| |$)|(?:authors?|autor(?:in|en|a|e)?|auteur|text|автор|作者|著者)"
    r" ?[:：]) ?",
    re.IGNORECASE,
)
_AFTER_THE_NAMES = re.compile(
    r" ?[|·•⋅(] ?| [-–—/] | (?:on|am|in|at|for|from|[Uu]pdated|[Pp]ublished|[Pp]osted|[Ll]ast)\b"
    r"|,? \d|(?:^|,? )(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)
_BETWEEN_NAMES = re.compile(r" ?[;,、] ?(?:and |& )?| (?:and|und|et|y|&) ", re.IGNORECASE)
_NOT_A_NAME = re.compile(
    r"www\.|@.*\.|[{}<>=?!:©]|\w\.\w+\.\w+\.\w|^[\W\d]*$|^\d+ |^[a-z]$"
    r"|\b(?:authors?|autor|auteur|datum|alles|posts?|articles?|artikel|beiträge|comments?|share|"
    r"follow|view|about|reviewed|edited|updated|published|posted|veröffentlicht|eingestellt|"
    r"login|log in|sign|profile|copyright|read more|min read)\b"
    r"|^(?:admin|administrator|unknown|null|none|undefined|by|user|guest|written|more|facebook|"
    r"twitter|linkedin|mon|tue|wed|thu|fri|sat)$",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|director|expert|manager|correspondent|"
    r"founder|specialist|head|officer|analyst|contributor|engineer|attorney)\b",
    re.IGNORECASE,
)
_PARTICLE = re.compile("v[ao]n|de[rnl]?|d[aiu]|l[ae]|bin|[ae]l|y|dos|ter|zu|of|the|[au]nd|et")


def after_by(text: str) -> str | None:
    """What follows the "by" of a byline. None if `text` is not one."""
    return text[lead.end() :] if (lead := _BY.search(text)) else None


def names_in(text: str) -> list[str]:
    """The names in text that is known to name authors."""
    if "://" in text:
        return []
    text = _AFTER_THE_NAMES.split(after_by(text) or text, 1)[0].strip(" ,:-")
    if _NOT_A_NAME.search(text.partition(",")[0]):
        return []
    first, *others = _BETWEEN_NAMES.split(text)
    if " " not in first:  # "Doe, Jane" or "Morgan & Morgan"
        first, others = text, []
    # A job is followed by an employer, not by another author.
    others = list(takewhile(lambda piece: not _ROLE.search(piece), others))
    names = [first, *(piece for piece in others if " " in piece and is_capitalised(piece))]
    return [
        name for name in names if len(name.split()) <= MAX_WORDS and not _NOT_A_NAME.search(name)
    ]


def is_capitalised(text: str) -> bool:
    """As a name is, and "by sending a pull request" is not."""
    return all(not word[0].islower() or _PARTICLE.fullmatch(word) for word in text.split())
