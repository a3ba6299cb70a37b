"""Removes the characters that a reader cannot see but a terminal or a model would act on."""

import re

_TERMINAL_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[@-~]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, but for tab and newline
    "\xad\u180e\u200b\u2060-\u2064\ufeff"  # soft hyphen, zero-width spaces, invisible operators
    "\u202a-\u202e\u2066-\u206f"  # overrides of the text's direction
    "\ud800-\udfff\ufff9-\ufffb\ufffe\uffff"
    # Joiners, direction marks and variation selectors have honest uses, but not in long runs.
    "\u034f\u200c-\u200f\ufe00-\ufe0f\U000e0000-\U000e01ef]+"
)
_HONEST_RUN = re.compile("[\u034f\u200c-\u200f\ufe00-\ufe0f]{1,2}|[\U000e0100-\U000e01ef]")
_BLACK_FLAG = "\U0001f3f4"
# The flags of England, Scotland and Wales are the only real use of tag characters.
_FLAG_TAGS = {
    "".join(chr(0xE0000 + ord(letter)) for letter in region + "\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
}
_SPACE_CONTROLS = frozenset("\x0b\x0c\x85")


def clean_text(text: str) -> str:
    """The text without control and invisible characters. Tabs and newlines stay."""
    if text.isascii() and text.isprintable():
        return text
    if "\x1b" in text:
        text = _TERMINAL_SEQUENCE.sub("", text)
    return _INVISIBLE.sub(_what_stays, text)


def _what_stays(match: re.Match[str]) -> str:
    run = match[0]
    is_flag = run in _FLAG_TAGS and match.string.endswith(_BLACK_FLAG, 0, match.start())
    if is_flag or _HONEST_RUN.fullmatch(run):
        return run
    return "" if _SPACE_CONTROLS.isdisjoint(run) else " "
