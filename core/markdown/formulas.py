"""Writes TeX between dollars, so that a renderer without math still shows it as harmless text.

TeX cannot take backslash escapes, but it ignores spaces, and a space undoes a tag or a link.
"""

import re

from clipdown.markdown.characters import clean_text
from clipdown.markdown.escaping import FORMULA, escape_block_starts

_COMMENT = re.compile(r"(?<!\\)%.*\n")
_BEFORE_MARKUP = re.compile(
    r"<(?=[!?]|/?[A-Za-z][A-Za-z0-9-]*(?:[\s/>]|$)|[^\s<>]{1,64}[:@])|\](?=\(|:)|\[(?=\^)"
)
_BARE_DOLLAR = re.compile(r"(?<!\\)\$")


def inline_formula(tex: str) -> str:
    tex = " ".join(_harmless(tex).split())
    if len(_BARE_DOLLAR.findall(tex)) % 2:
        tex = _BARE_DOLLAR.sub(r"\\$", tex)
    if tex.endswith("\\") and not tex.endswith("\\\\"):  # what is left of a trailing `\ `
        tex += ","
    return f"{FORMULA}${tex}$" if tex else ""


def display_formula(tex: str) -> str:
    lines: list[list[str]] = [[]]
    for line in filter(None, map(str.strip, _harmless(tex).splitlines())):
        if escape_block_starts(line) == line:
            lines.append([line])
        else:  # alone it would begin a list or underline a heading
            lines[-1].append(line)
    if lines[0]:
        lines[0].insert(0, "{}")
    return "\n".join(["$$", *(" ".join(line) for line in lines if line), "$$"])


def _harmless(tex: str) -> str:
    tex = _COMMENT.sub("\n", clean_text(tex)).replace("`", "‘")
    return _BEFORE_MARKUP.sub(r"\g<0> ", tex)
