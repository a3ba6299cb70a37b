"""A page that a browser saved as `NAME.html`, with its pictures in a folder beside it."""

import html
import re
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from clipdown.models import Capture
from clipdown.tree import Element

_MARK_WITHIN = 8192
# Chrome's and Edge's mark of the web, then SingleFile's.
_SAVED_FROM = re.compile(
    rb"<!--\s*(?:saved from url=\(\d{4,}\)|Page saved with SingleFile\s+url: )"
    rb"(https?://[!-~]+?)(?:-->|\s)"
)
# Some browsers translate `_files`, as in `-Dateien` and `_fichiers`.
_IN_FOLDER = re.compile(r"(?:\./)?([^/:]+[_.-][^\W\d_]+)/([^/]+)")
_SOURCE = re.compile(rb'(?:src|SRC)="([^":]{1,1000})"')


def read_saved_page(data: bytes, path: Path) -> Capture | None:
    """The page with the URL that it came from, or None if no browser saved it."""
    narrow = data.replace(b"\0", b"")  # enough of UTF-16 for a URL and most names
    mark = _SAVED_FROM.search(narrow[:_MARK_WITHIN])
    sources = (
        html.unescape(source[1].decode(errors="replace")) for source in _SOURCE.finditer(narrow)
    )
    folders = (match[1] for source in sources if (match := _IN_FOLDER.fullmatch(unquote(source))))
    folder = next(
        (name for name in folders if name.endswith("_files") or name.startswith(path.stem)), None
    )
    if not (mark or folder):
        return None
    url = mark[1].decode() if mark else None
    return Capture(data, url, headers={"content-type": "text/html"}, files_folder=folder)


def keep_pictures_beside(body: Element, base: str, folder: str) -> None:
    """Point the pictures back at the browser's copies, which the site never had."""
    on_site = unquote(urljoin(base, f"./{quote(folder)}/"))
    for image in body.iter("img"):
        source = unquote(image.get("src", ""))
        if source.startswith(on_site):
            image.set("src", quote(f"{folder}/{source.removeprefix(on_site)}"))
