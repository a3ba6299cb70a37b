"""The inline syntax that views need to see past. Each pattern is linear on any input."""

import html
import re

# The `](url "title")` that ends a link or an image.
_TARGET = (
    r"\]\((?:<[^<>\n]*+>|(?:[^\s()\\]++|\\.|\([^\s()]*+\))*+)"
    r'(?: "(?:[^"\\\n]++|\\.)*+")?\)'
)
_CODE = r"`(?<![`\\]`)(?P<ticks>`{0,15}+)(?!`)(?P<code>(?:[^`\n]++|`++)+?)(?<!`)`(?P=ticks)(?!`)"
_LABEL = r"\[(?:[^\[\]\\\n]++|\\.)*+"

TARGET = re.compile(_TARGET)
CODE = re.compile(_CODE)
IMAGE = re.compile(rf"!(?<!\\!){_LABEL}{_TARGET}")
# What would stop being itself if it were cut in two.
SPAN = re.compile(
    rf"\\.|{_CODE}|!?\[(?:[^\[\]\\\n]++|\\.|{_LABEL}(?:{_TARGET}|\]))*+{_TARGET}"
    r"|(?P<stars>\*{1,3}+|~~)[^*~\n]++(?P=stars)|\$[^$\n]++\$|<[^<>\n]++>"
)
_MARKUP = re.compile(
    rf"\\(?P<escaped>[!-/:-@\[-`{{-~])|{_CODE}|\[\^[^\]\s\[]++\]|{_TARGET}|!?\[(?=[^\[\]]*+\]\()"
    r"|</?[a-z]++(?: [^<>\n]*+)?/?>|\*++|~~|(?<!\w)_++|(?<!_)_++(?!\w)|(?P<entity>&#?\w{1,31};)"
)


def plain_text(markdown: str) -> str:
    """What a reader sees of one line."""
    return " ".join(_MARKUP.sub(_visible, markdown).split())


def _visible(markup: re.Match[str]) -> str:
    return markup["escaped"] or markup["code"] or html.unescape(markup["entity"] or "")
