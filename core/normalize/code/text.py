"""Reads the code out of a highlighter's markup: its lines, without gutters or buttons."""

import re
from functools import lru_cache

from lxml import etree

from clipdown.normalize.code.languages import language_named
from clipdown.normalize.code.toolbars import is_action
from clipdown.normalize.css import look_of
from clipdown.tree import BLOCK_TAGS, Element, is_blank, names, outermost, short_text, text_before

_CONTROLS = names("button clipboard-copy input select textarea")
_LINE_TAGS = BLOCK_TAGS - {"td", "th"}
_LINE_ATTRIBUTES = names("data-line data-selectable-paragraph")
_GUTTER = re.compile(
    r"(?:^|[\s_-])(?:line-?_?(?:nos?|num(?:ber)?s?)(?:-rows|-wrapper)?|lnt?|gutters?|ln-numbers"
    r"|blob-num|select-none|unselectable)(?:$|[\s_])|linenumbers(?:$|\s)"
)
_NOT_CODE = re.compile(
    r"twoslash-(?:popup|error-line|completion)|tooltip(?:text|-content)|copy-?_?(?:button|btn|code)"
    r"|(?:^|\s)(?:copy|toolbar|buttons|ttc|code-annotation-anchor|cm-widgetbuffer)(?:$|\s)"
)
_LINE = re.compile(
    r"(?:^|\s)(?:line|(?:[\w-]{0,30}-)?code-?_?line|token-line|cm-line|ec-line|cl|block|giallo-l)(?:$|\s)"
)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LONGEST_GUTTER = 100_000
_LONGEST_TOOLBAR = 120


def sample_in(pre: Element) -> tuple[Element, str, str]:
    """The element with the code, and the caption and language that a header inside `pre` gives.

    Chat pages put a whole widget into the `pre`, with the code some levels down.
    """
    samples = outermost(pre, "pre", "code")
    if not samples:  # an editor's box, beside its toolbar
        samples = [box for box in pre.iter("div") if look_of(box).keeps_newlines][:2]
    if len(samples) != 1 or (words := _words_around(samples[0], pre)) is None:
        return pre, "", ""
    labels = [name for name in map(language_named, words) if name]
    captions = [word for word in words if language_named(word) is None]
    # Beside a plain `code`, other words are a prompt or the output, and part of the sample.
    if captions and not any(child.tag == "div" for child in pre):
        return pre, "", ""
    return samples[0], " ".join(captions), labels[0] if labels else ""


def _words_around(sample: Element, pre: Element) -> list[str] | None:
    """The lines of the toolbars around a sample, or None if there is more than toolbars."""
    words = []
    for box in (sample, *sample.iterancestors()):
        if box is pre:
            break
        if not is_blank(box.tail) or not is_blank(text_before(box)):
            return None
        for other in (*box.itersiblings(preceding=True), *box.itersiblings()):
            is_loose = not is_blank(other.tail) or not is_blank(text_before(other))
            if is_loose or _LINE.search(other.get("class", "")):
                return None
            text = code_text(other, limit=_LONGEST_TOOLBAR)
            if len(text) > _LONGEST_TOOLBAR:
                return None
            words += [line.strip() for line in text.splitlines() if not is_action(line.strip())]
    return words if sum(map(len, words)) <= _LONGEST_TOOLBAR else None


def code_text(sample: Element, limit: int | None = None) -> str:
    if len(sample) == 0 and limit is None:
        return _tidy(sample.text or "")
    if limit is not None and short_text(sample, 2 * limit) is None:
        return " " * (limit + 1)
    lines = _Lines()
    walk = etree.iterwalk(sample, events=("start", "end"))
    kinds: list[str] = []
    for event, element in walk:
        if event == "start":
            kind = _kind(element) if kinds or limit else ""
            kinds.append(kind)
            if kind == "skip":
                walk.skip_subtree()
            else:
                lines.begin(kind)
                lines.write(element.get("data-code-marker"))  # GitHub draws a diff's signs
                lines.write(element.text)
        else:
            lines.end(kinds.pop())
            if kinds:
                lines.write(element.tail)
    return _tidy("".join(lines.pieces))


def _tidy(code: str) -> str:
    """The code without the blank lines at its ends."""
    code = code.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    if not (inside := code.strip()):
        return ""
    start = len(code) - len(code.lstrip())
    end = code.find("\n", start + len(inside))
    return code[code.rfind("\n", 0, start) + 1 : None if end < 0 else end]


def _kind(element: Element) -> str:
    tag = element.tag
    kind = _kind_by_class(element.get("class") or "")
    if tag in _CONTROLS or kind == "skip":
        return "skip"
    if element.get("style"):
        look = look_of(element)
        if look.is_unselectable:
            kind = "gutter"
        elif not kind and look.display in ("block", "flex"):
            kind = "line"
    may_be_gutter = tag != "code" and (kind == "gutter" or element.get("aria-hidden") == "true")
    if may_be_gutter and _NUMBERS.fullmatch(short_text(element, _LONGEST_GUTTER) or ""):
        return "skip"
    if tag == "br":
        return "break"
    if tag in ("td", "th"):
        return "cell"
    if tag in _LINE_TAGS:
        return "block"
    is_line = (
        kind == "line"
        or (tag == "code" and _touches_code(element))
        or (tag == "span" and not _LINE_ATTRIBUTES.isdisjoint(element.keys()))
    )
    return "line" if is_line else ""


@lru_cache(maxsize=1024)
def _kind_by_class(class_list: str) -> str:
    class_list = class_list.lower()
    if _NOT_CODE.search(class_list):
        return "skip"
    if _LINE.search(class_list):
        return "line"
    return "gutter" if _GUTTER.search(class_list) else ""


def _touches_code(code: Element) -> bool:
    """Whether a `pre` holds one `code` for each line."""
    parent, following, previous = code.getparent(), code.getnext(), code.getprevious()
    if parent is None or parent.tag != "pre":
        return False
    return (following is not None and following.tag == "code" and not code.tail) or (
        previous is not None and previous.tag == "code" and not previous.tail
    )


class _Lines:
    """Joins text so that a line element ends its line exactly once, newline in it or not."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._at_start = True
        self._owes_newline = False  # a line element has ended, and no newline has come yet
        self._line_is_empty = False
        self._ended = ""

    def write(self, text: str | None) -> None:
        if not text:
            return
        if self._owes_newline and not text.lstrip(" \t\r").startswith("\n"):
            self.pieces.append("\n")
        self.pieces.append(text)
        self._at_start = text.endswith("\n")
        self._owes_newline = self._line_is_empty = False

    def begin(self, kind: str) -> None:
        if kind == "break":
            # After a real block a `br` is an empty line. After a span it ends the span's line.
            self.write("\n\n" if self._owes_newline and self._ended == "block" else "\n")
        elif kind == "cell" and not self._at_start:
            self.write("\t")
        elif kind in ("line", "block"):
            if self._owes_newline or not self._at_start:
                self.write("\n")
            self._line_is_empty = True

    def end(self, kind: str) -> None:
        if kind in ("line", "block") and (self._line_is_empty or not self._at_start):
            self._owes_newline, self._ended = True, kind
