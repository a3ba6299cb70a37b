"""Where in the folder a page belongs, and how one page's file names another's."""

import posixpath
import re
from urllib.parse import quote, unquote

from clipdown.archive.crawl.scope import host_and_path
from clipdown.archive.names import safe_name

# With the longest name and the person's own folder, this stays near Windows' 260 characters.
MAX_FOLDERS_LENGTH = 100

_PAGE_SUFFIX = re.compile(r"\.(?:[xs]?html?|php|aspx?|jsp|md|markdown)$", re.I)


def wanted_path(key: str, *, under_host: bool) -> tuple[list[str], str]:
    """The folders and the file's stem that mirror a URL. Other URLs may want the same."""
    host, path = host_and_path(key)
    address, _, route = key.partition("#")
    route, _, route_query = route.lstrip("!").partition("?")
    if route:
        path = f"{re.sub(r'/index$', '', _PAGE_SUFFIX.sub('', path))}/{route}"
    *folders, last = [unquote(segment) for segment in path.split("/")]
    queries = filter(None, [address.partition("?")[2], route_query])
    stem = "_".join([_PAGE_SUFFIX.sub("", last) or "index", *map(unquote, queries)])
    kept, length = [], 0
    for folder in filter(None, [host if under_host else "", *folders]):
        name = safe_name(folder, "_")
        length += len(name) + 1
        if length <= MAX_FOLDERS_LENGTH:
            kept.append(name)
    return kept, safe_name(stem)


def relative_link(source: str, target: str) -> str:
    """From one path in the folder to another, escaped so that it is a link in any Markdown."""
    here, there = source.split("/")[:-1], target.split("/")
    shared = len(posixpath.commonprefix([here, there[:-1]]))
    return "../" * (len(here) - shared) + quote("/".join(there[shared:]))
