"""Which URLs belong to a crawl."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from clipdown.archive.crawl.keys import MAX_URL_LENGTH

# `/a/b/a/b/a/b/a/b/` is a relative link gone wrong on a server that answers everything.
MAX_SEGMENT_REPEATS = 3

_PARTS = re.compile(r"\w+://([^/]*)([^?#]*)")
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|woff2?|[ot]tf|eot|wasm|mp[34]|m4[av]|mov|"
    r"avi|mkv|webm|og[gv]|wav|flac|zip|t?gz|bz2|xz|zst|7z|rar|tar|jar|whl|deb|rpm|dmg|pkg|exe|msi|"
    r"apk|iso|bin|epub|docx?|xlsx?|pptx?)$",
    re.I,
)
_FILE_NAME = re.compile(r"\.[A-Za-z]\w{1,4}$")

Root = tuple[str, str]  # a host with its port, and a folder that ends in a slash


def host_and_path(key: str) -> tuple[str, str]:
    """http and https are one site."""
    parts = _PARTS.match(key)
    return (parts[1], parts[2]) if parts else ("", "/")


def start_folder(typed: str, final: str, links: Iterable[str]) -> str:
    """The folder that the person meant by a start URL, given where it led and what it links to."""
    (_, typed_path), (host, path) = host_and_path(typed), host_and_path(final)
    as_folder = typed_path.removesuffix("/") + "/"
    if path.startswith(as_folder):
        return as_folder
    inside = path + "/"
    if not _FILE_NAME.search(path) and any(
        there == host and where.startswith(inside) and where != inside
        for there, where in map(host_and_path, links)
    ):
        return inside  # `/docs`, which links to `/docs/install`
    return path[: path.rindex("/") + 1]


class Scope:
    def __init__(
        self, roots: Iterable[Root], include: Sequence[str], exclude: Sequence[str]
    ) -> None:
        self._folders: dict[str, set[str]] = {}
        self._include = _compiled(include)
        self._exclude = _compiled(exclude)
        for root in roots:
            self.add(root)

    def add(self, root: Root) -> None:
        self._folders.setdefault(root[0], set()).add(root[1])

    def has_host(self, key: str) -> bool:
        return host_and_path(key)[0] in self._folders

    def is_under_root(self, host: str, path: str) -> bool:
        folders = self._folders.get(host, ())
        return any(folder in folders for folder in _folders_of(path))

    def objection(self, key: str) -> str | None:
        """The code for why a URL is not to be fetched, or None if it is."""
        host, path = host_and_path(key)
        if host not in self._folders:
            return "off_site"
        if self._exclude and _matches(self._exclude, key):
            return "excluded"
        if self._include:
            if not _matches(self._include, key):
                return "not_included"
        elif not self.is_under_root(host, path + "/"):
            return "outside_folder"
        if _NOT_A_PAGE.search(path):
            return "unsupported_type"
        repeats = max(Counter(filter(None, path.split("/"))).values(), default=0)
        return "trap" if len(key) > MAX_URL_LENGTH or repeats > MAX_SEGMENT_REPEATS else None


def _folders_of(path: str) -> Iterator[str]:
    return (path[: slash.end()] for slash in re.finditer("/", path))


def _compiled(patterns: Sequence[str]) -> re.Pattern[str] | None:
    """`*` stands for anything. With none, a pattern matches wherever it occurs."""
    choices = []
    for pattern in map(unquote, patterns):
        *pieces, last = map(re.escape, pattern.split("*"))
        # Taking the first place that fits each piece is always right, and cannot blow up.
        start = "".join(f"(?>.*?{piece})" for piece in pieces)
        choices.append(f"{start}.*{last}$" if pieces else f".*{last}")
    return re.compile("|".join(choices), re.S) if choices else None


def _matches(patterns: re.Pattern[str], key: str) -> bool:
    return bool(patterns.match(unquote(key)))
