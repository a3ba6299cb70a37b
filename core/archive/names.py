"""File names, made from a page's words, that are safe on Linux, macOS and Windows."""

import itertools
import re
import unicodedata
from collections.abc import Iterator

# File systems allow 255 bytes; this leaves room for a number, a suffix and Windows' short paths.
MAX_NAME_BYTES = 120

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]+')
# Controls, surrogates, and the marks that make `txt.exe` read as `exe.txt` or that macOS ignores.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_WINDOWS_DEVICE = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I
)


def safe_name(text: str, fallback: str = "page") -> str:
    """One visible file or folder name that is as close to `text` as every system allows."""
    name = _INVISIBLE.sub("", " ".join(text.split()))
    name = _FORBIDDEN.sub("-", unicodedata.normalize("NFC", name)).lstrip(". -")
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").rstrip(". -")
    device = _WINDOWS_DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name or fallback


def is_safe_name(name: str) -> bool:
    """Whether a name from a stored record is one visible entry of its folder."""
    return bool(name) and name[0] != "." and not (_FORBIDDEN.search(name) or "\0" in name)


def numbered(stem: str, suffix: str, separator: str) -> Iterator[str]:
    """A name, and then the ones to try when it is taken."""
    yield stem + suffix
    for number in itertools.count(2):
        yield f"{stem}{separator}{number}{suffix}"


def folded(name: str) -> str:
    """What two names share if some file system would take them for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())
