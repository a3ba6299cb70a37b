"""The person's own file of URLs, as editors, spreadsheets and shells save it."""

import csv
import html
import re

from clipdown.archive.crawl.lists import read_listing
from clipdown.errors import InvalidRequestError
from clipdown.text import decode_text
from clipdown.urls import parse_url

_URL = re.compile(r"""https?://[^\s<>"“”]+""", re.I)
# Without a scheme, only what fills a cell and looks like a host: not `notes` or `3.14`.
_BARE = re.compile(r"(?:localhost|[\w.-]+\.[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:[/?#]\S*)?")
_ATTEMPT = re.compile(r"^\w+:/|^\w+//")  # as in `htps://`: never taken for a title
_NEXT_URL = re.compile(r"[,;|]'?(?=https?://)", re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_CLOSERS = {")": "(", "]": "["}


def read_url_file(data: bytes, name: str) -> list[str]:
    """The URLs of a list or a table. `#` starts a comment; titles and headers may come first."""
    if re.search(rb"<urlset[ >\n]", data) and (listed := read_listing(data, name).pages):
        return list(listed)
    lines = [
        (number, line.strip())
        for number, line in enumerate(_text(data, name).translate(_INVISIBLE).splitlines(), 1)
        if line.strip(' \t\xa0,;|"') and not line.lstrip(' \t"').startswith(("#", "```"))
    ]
    delimiter = _delimiter([line for _, line in lines], name)
    is_markup = bool(lines) and lines[0][1].startswith(("<", "[", "{"))
    urls: list[str] = []
    for number, line in lines:
        try:
            cells = next(csv.reader([line], delimiter=delimiter)) if delimiter else [line]
            found = [url for cell in cells for url in _urls_in(cell)]
            found = found or [cell for cell in map(_unquoted, cells) if _BARE.fullmatch(cell)][:1]
            if not found and (urls or _ATTEMPT.search(line)) and not is_markup:
                raise InvalidRequestError(
                    f"{line!r:.80} holds no URL. Remove it, or put # before it."
                )
            urls += [str(parse_url(html.unescape(url) if "&amp;" in url else url)) for url in found]
        except (InvalidRequestError, csv.Error) as error:
            raise InvalidRequestError(f"{name}, line {number}: {error}") from error
    if not urls:
        raise InvalidRequestError(f"{name} holds no URL. Put one on each line.")
    return list(dict.fromkeys(urls))


def _text(data: bytes, name: str) -> str:
    text, _ = decode_text(data)
    if "\0" in text:
        raise InvalidRequestError(
            f"{name} is not UTF-8 text. Save the list as plain text in UTF-8."
        )
    return text


def _delimiter(lines: list[str], name: str) -> str | None:
    """A URL may hold commas and semicolons, so they part cells only in what is plainly a table."""
    if not lines:
        return None
    is_table = name.lower().endswith((".csv", ".tsv"))
    for mark in "\t;,":
        having = sum(mark in line for line in lines)
        has_header = any(mark in line and not _URL.search(line) for line in lines[:1])
        if having * 2 > len(lines) and (
            is_table or has_header or mark == "\t" or all(line.endswith(mark) for line in lines)
        ):
            return mark
    return None


def _unquoted(cell: str) -> str:
    return cell.strip().strip("\"'“”‘’")


def _urls_in(cell: str) -> list[str]:
    text = _unquoted(cell)
    urls = []
    for match in _URL.finditer(_NEXT_URL.sub(" ", text.replace("](", "] ("))):
        url = match[0]
        if url != text:  # among other words, as in `[title](url),`
            url = url.rstrip(",;'’")
            while url[-1] in _CLOSERS and url.count(url[-1]) > url.count(_CLOSERS[url[-1]]):
                url = url[:-1]
        urls.append(url.rstrip(",;"))
    return urls
