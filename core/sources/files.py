"""Pages that are on this machine: a file, a capture folder or standard input."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from clipdown.errors import InvalidRequestError
from clipdown.formats.media import MAX_BYTES, too_large
from clipdown.models import Capture
from clipdown.storage import storage_errors

SUFFIX_TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".mhtml", ".mht"), "text/html"),
    **dict.fromkeys((".md", ".markdown"), "text/markdown"),
    ".txt": "text/plain",
    ".json": "application/json",
    ".pdf": "application/pdf",
}


def read_path(path: Path, url: str | None = None) -> Capture:
    """`url` is where the page came from, if the caller knows better than the file."""
    with storage_errors("read", path):
        if path.is_dir():
            from clipdown.archive.folder import open_capture

            capture = open_capture(path)
        elif not path.exists():
            raise InvalidRequestError(
                f"There is no file {path}. Check the path; a web address can start with https://."
            )
        else:
            with path.open("rb") as file:
                capture = _as_capture(_read_bounded(file, str(path)), path)
    return replace(capture, url=url or capture.url)


def read_stdin(url: str | None = None) -> Capture:
    with storage_errors("read", Path("standard input")):
        capture = _as_capture(_read_bounded(sys.stdin.buffer, "Standard input"), None)
    return replace(capture, url=url or capture.url)


def _read_bounded(file: BinaryIO, name: str) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(name)
    return data


def _as_capture(data: bytes, path: Path | None) -> Capture:
    from clipdown.archive.saved import read_saved_page
    from clipdown.formats.mhtml import is_mhtml, read_mhtml

    if is_mhtml(data):
        return read_mhtml(data)
    if path is None:
        return Capture(data)
    media = SUFFIX_TYPES.get(path.suffix.lower(), "text/html")
    saved = read_saved_page(data, path) if media == "text/html" else None
    return saved or Capture(data, headers={"content-type": media})
