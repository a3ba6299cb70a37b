"""Tells what a person typed apart: a URL, a file or standard input."""

import os
import re
from pathlib import Path

from clipdown.models import Capture, Document
from clipdown.options import Options
from clipdown.sources.files import SUFFIX_TYPES, read_path, read_stdin

STDIN = "-"
SAMPLE = "sample:"
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)  # one letter is a Windows drive


def is_url(typed: str) -> bool:
    """A name that exists is a file. One that does not is a URL if it starts like a host."""
    if typed in (STDIN, SAMPLE) or typed.lower().startswith("file:") or os.path.lexists(typed):
        return False
    if _SCHEME.match(typed.strip()) or typed.startswith(("//", "[")):
        return True
    first = re.split(r"[/\\?#]", typed.strip())[0]
    is_dotted = "." in first and not first.startswith((".", "~"))
    return first == "localhost" or (is_dotted and Path(first).suffix.lower() not in SUFFIX_TYPES)


def read_local(typed: str, base: str | None, options: Options) -> Document:
    """Convert an input that is not a URL."""
    from clipdown.pipeline import document_of

    return document_of(_capture(typed, base), options)


def _capture(typed: str, base: str | None) -> Capture:
    if typed == STDIN:
        return read_stdin(base)
    if typed == SAMPLE:
        return read_path(Path(__file__).with_name("sample.html"), base)
    if typed.lower().startswith("file:") and not os.path.lexists(typed):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        typed = url2pathname(urlsplit(typed).path)
    return read_path(Path(typed), base)
