"""Keeps text as text: escapes what a GFM renderer would read as markup, and nothing else.

Whether a character is markup depends on its whole paragraph, so escaping has two steps. `flag`
marks the doubtful characters in the page's own text. Once the paragraph is assembled, with our
markup in it, `settle` turns the marks that matter into backslashes.
"""

import re
import string
from urllib.parse import quote

from clipdown.markdown.characters import clean_text

# Both are control characters, which clean text never holds.
_FLAG = "\x01"
FORMULA = "\x02"  # put beside a formula, whose dollars could pair with the text's
ESCAPE = "\x03"  # a backslash that is already decided

_PUNCTUATION = frozenset(string.punctuation)
_DOUBTFUL = re.compile(r"[*_~`$\\\[\]<&](?:(?<=\*)\**|(?<=_)_*|(?<=~)~*|(?<=`)`*|(?<=\$)\$*|)")
_FLAGGED = re.compile(f"{_FLAG}({_DOUBTFUL.pattern}){_FLAG}")
_UNFLAG = {ord(_FLAG): None, ord(FORMULA): None, ord(ESCAPE): "\\"}
_TAG_OR_AUTOLINK = re.compile(r"[A-Za-z/!?]|[^\s<>]{1,64}@")
# Some renderers outside CommonMark ignore `\<`, so what could run gets an entity.
_ACTIVE_TAG = re.compile(r"(?i)/?(?:script|style|iframe|object|embed)\b|[^<>]{0,200}\Won\w+ ?=")
_ENTITY = re.compile(r"#?\w{1,32};")
_TASK_OR_DEFINITION = re.compile(r"[ xX]\]|![A-Za-z]+\]|[^\]]{0,999}\]:")
_BLOCK_START = re.compile(
    r"""^(?:\d{1,9}(?=[.)](?:\ |$))
    |(?=\#{1,6}(?:\ |$) | > | [-+*](?:\ |$) | =+\ *$ | [|:\ ]*-[-|:\ ]*$)
    |(?P<run> ~{3,} | `{3,}(?=[^`\n]*$) | (?:\*\ *){3,}$ | (?:_\ *){3,}$))""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)
_DEFINITION = re.compile(r"\[(?:[^\[\]\\]|\\.)*+\]:")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")
_UNSAFE_IN_URL = re.compile(r"[\s<>\\`\"\x00-\x1f\x7f-\x9f]")
_PAIRED_PARENTHESES = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")
_AMPERSAND_OF_ENTITY = re.compile(f"&(?={_ENTITY.pattern})")
_BACKTICKS = re.compile("`{3,}")
_NOT_IN_LANGUAGE = re.compile(r"[^\w+#.-]")


def escape_text(text: str) -> str:
    """One line of plain text, safe as a paragraph, a heading, a list item or a link's label."""
    line = flag(" ".join(clean_text(text).split()), in_link=True)
    return escape_heading(escape_block_starts(settle(line)))


def flag(text: str, *, in_link: bool = False) -> str:
    if not _DOUBTFUL.search(text):
        return text
    return _DOUBTFUL.sub(_flagged_in_link if in_link else _flagged, text)


def _flagged(match: re.Match[str]) -> str:
    return _FLAG + match[0] + _FLAG


def _flagged_in_link(match: re.Match[str]) -> str:
    return ESCAPE + match[0] if match[0] in "[]" else _flagged(match)


def settle(line: str) -> str:
    """Escape the flagged characters that would be markup where they stand."""
    if _FLAG not in line:
        return line.translate(_UNFLAG) if FORMULA in line or ESCAPE in line else line
    has_formula = FORMULA in line
    parts = _FLAGGED.split(line.replace(FORMULA, "").replace(ESCAPE, "\\"))
    plain = "".join(parts)
    runs, position = [], 0
    for index in range(1, len(parts), 2):
        position += len(parts[index - 1])
        runs.append((position, position + len(parts[index])))
        position += len(parts[index])
    markup = "".join(parts[::2])
    paired = _paired_marks(plain, runs) | {mark for mark in "*~`" if mark in markup}
    if has_formula:
        paired.add("$")
    for index, (start, end) in enumerate(runs):
        run = parts[2 * index + 1]
        if run == "<" and _ACTIVE_TAG.match(plain, end) and plain[end].isalpha():
            parts[2 * index + 1] = "&lt;"
        elif _is_markup(plain, start, end, paired):
            parts[2 * index + 1] = ("\\" + run[0]) * len(run)
    return "".join(parts)


def _sides(plain: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a run of delimiters might open a span, and whether it might close one."""
    before, mark, after = plain[start - 1 : start] or " ", plain[start], plain[end : end + 1] or " "
    if mark == "`" or (mark == "$" and end - start > 1):
        return True, True
    if mark == "$":
        opens = not after.isspace() and not before.isdigit()
        return opens, not before.isspace() and not after.isdigit()
    if mark == "_" and before.isalnum() and after.isalnum():
        return False, False
    closes = not before.isspace() and not (before in "([{\"'/" and after.isalnum())
    return not after.isspace(), closes


def _paired_marks(plain: str, runs: list[tuple[int, int]]) -> set[str]:
    """The delimiters that the text itself both opens and closes."""
    opened, paired = set(), set()
    for start, end in runs:
        if (mark := plain[start]) in "*_~`$":
            opens, closes = _sides(plain, start, end)
            if closes and mark in opened:
                paired.add(mark)
            if opens:
                opened.add(mark)
    return paired


def _is_markup(plain: str, start: int, end: int, paired: set[str]) -> bool:
    after = plain[end : end + 1]
    match plain[start]:
        case "\\":
            return not after or after in _PUNCTUATION
        case "<":
            return bool(_TAG_OR_AUTOLINK.match(plain, end))
        case "&":
            return bool(_ENTITY.match(plain, end))
        case "]":
            return after == "("
        case "[":
            begins_line = start == 0 or plain[start - 1] == "\n"
            return after == "^" or (begins_line and bool(_TASK_OR_DEFINITION.match(plain, end)))
        case mark:
            return mark in paired and (mark == "$" or any(_sides(plain, start, end)))


def escape_block_starts(lines: str) -> str:
    """Stop lines of a paragraph from beginning a heading, a list, a quotation or a table."""
    if _DEFINITION.match(lines):  # a link whose label has code with `]:` in it
        lines = "&#32;" + lines
    return _BLOCK_START.sub(_escaped_start, lines)


def _escaped_start(match: re.Match[str]) -> str:
    run = match["run"]
    return run.replace(run[0], "\\" + run[0]) if run else match[0] + "\\"


def escape_heading(line: str) -> str:
    return _CLOSING_HASHES.sub(r"\\", line) if line.endswith("#") else line


def link_destination(url: str) -> str:
    """An address as it stands between a link's parentheses."""
    url = _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), clean_text(url))
    if ("(" in url or ")" in url) and not _PAIRED_PARENTHESES.fullmatch(url):
        url = url.replace("(", "%28").replace(")", "%29")
    return _AMPERSAND_OF_ENTITY.sub("&amp;", url) if ";" in url else url


def link_title(title: str) -> str:
    """A link's title, in its quotation marks."""
    title = _AMPERSAND_OF_ENTITY.sub("&amp;", " ".join(clean_text(title).split()))
    return '"' + re.sub(r'[\\"`]', r"\\\g<0>", title).replace("<", "&lt;") + '"'


def fence(code: str, language: str = "") -> str:
    """A fenced block, with a fence longer than any inside it."""
    code = clean_text(code)
    marks = "`" * (max(map(len, _BACKTICKS.findall(code)), default=2) + 1)
    return f"{marks}{_NOT_IN_LANGUAGE.sub('', language)}\n{code}\n{marks}"
