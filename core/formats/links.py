"""Changes the addresses in Markdown and nothing else."""

import html
import io
import re
from collections.abc import Callable, Iterator

import cmarkgfm
from cmarkgfm.cmark import Options

from clipdown.markdown.escaping import link_destination

Rewrite = Callable[[str, bool], str | None]

_CODE_BLOCK = re.compile(r'<pre data-sourcepos="(\d+):\d+-(\d+):(\d+)"')
# Each match skips what cannot matter and ends in one token. Most links are `plain`: one token.
_TOKEN = re.compile(
    r"""(?:[^\\`!\[\]<\n]++ | \\. | `[^`\n]++`(?!`) | \n(?!\n))*+(?P<token>
      (?P<plain>!?\[)(?P<label>(?:[^\\`\[\]<\n]++ | \\. | `[^`\n]++`(?!`))*+)
        \]\((?P<target>[^\s()\\<&]++)\)
    | (?P<ticks>`++)(?:(?:[^`\n]|\n(?!\n)|(?!(?P=ticks)(?!`))`++)*+(?P=ticks))?
    | (?P<open>!?\[)
    | (?P<close>\])(?:\(\s*+
        (?P<address><(?:[^<>\\\n]|\\.)*+>
          | (?:[^\s()\\]|\\.|\((?:[^\s()\\]|\\.|\([^\s()]*+\))*+\))*+)
        (?P<end>(?:\s++(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'))?\s*+\)))?
    | (?P<tag><(?:a\s[^<>]*?\bhref|img\s[^<>]*?\bsrc)=")(?P<value>[^"<>]*+)(?=")
    | (?P<gap>\n\n) | . | \Z)""",
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")


def rewrite_links(markdown: str, rewrite: Rewrite) -> str:
    """Give each inline link and picture the address `rewrite(address, is_picture)`.

    None turns a link into its text and removes a picture. Code is left alone. In a raw `a` or
    `img` tag the address can be changed but not removed.
    """
    return "".join(
        text if is_code else _rewrite_prose(text, rewrite) for text, is_code in _stretches(markdown)
    )


def _stretches(markdown: str) -> Iterator[tuple[str, bool]]:
    """The text in order, cut at the edges of code blocks, which only a real parser can find."""
    rendered = cmarkgfm.markdown_to_html(markdown, options=Options.CMARK_OPT_SOURCEPOS)
    lines = io.StringIO(markdown, newline="\n").readlines()
    done = 0
    for first, last, column in _CODE_BLOCK.findall(rendered):
        start, end = max(done, int(first) - 1), int(last) - (column == "0")
        yield "".join(lines[done:start]), False
        yield "".join(lines[start:end]), True
        done = max(start, end)
    yield "".join(lines[done:]), False


def _rewrite_prose(text: str, rewrite: Rewrite) -> str:
    pieces: list[str] = []
    openers: list[int] = []  # positions in `pieces`
    done = 0
    for token in _TOKEN.finditer(text):
        pieces += text[done : token.start("token")], token["token"]
        done = token.end()
        if token["plain"]:
            opening, label, address = token.group("plain", "label", "target")
            new = rewrite(address, opening == "![")
            if new is None:
                pieces[-1] = "" if opening == "![" else label
            elif new != address:
                pieces[-1] = f"{opening}{label}]({link_destination(new)})"
        elif token["open"]:
            openers.append(len(pieces) - 1)
        elif token["gap"]:
            openers.clear()
        elif token["tag"]:
            address = html.unescape(token["value"])
            if (new := rewrite(address, token["tag"][1] == "i")) not in (None, address):
                pieces[-1] = token["tag"] + html.escape(new or "")
        elif token["close"] and openers:
            opener = openers.pop()
            if token["end"]:
                _rewrite_link(pieces, opener, token, rewrite)
    return "".join(pieces) + text[done:]


def _rewrite_link(pieces: list[str], opener: int, close: re.Match[str], rewrite: Rewrite) -> None:
    written = close["address"]
    written = written[1:-1] if written.startswith("<") and written.endswith(">") else written
    address = _ESCAPED.sub(lambda match: match[1] or html.unescape(match[0]), written)
    is_picture = pieces[opener] == "!["
    new = rewrite(address, is_picture)
    if new is None and is_picture:
        del pieces[opener:]
    elif new is None:
        pieces[opener] = pieces[-1] = ""
    elif new != address:
        pieces[-1] = f"]({link_destination(new)}{close['end']}"
