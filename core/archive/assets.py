"""Pictures and fonts as files named by their content."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from clipdown.archive.svg import inert_svg
from clipdown.errors import TooLargeError, UnsupportedTypeError
from clipdown.storage import storage_errors, write_atomically

ASSETS = "assets"
DIGEST_LENGTH = 20
ASSET_PATH = re.compile(rf"{ASSETS}/[0-9a-f]{{{DIGEST_LENGTH}}}\.[a-z0-9]+")
MAX_ASSET_BYTES = 20_000_000
MAX_PAGE_ASSET_BYTES = 200_000_000
MAX_PAGE_ASSETS = 1000

# The bytes decide, because servers mislabel pictures and answer for them with login pages.
_KINDS = [
    (re.compile(signature, re.S), suffix, media_type)
    for signature, suffix, media_type in (
        (rb"\x89PNG\r\n", "png", "image/png"),
        (rb"\xff\xd8\xff", "jpg", "image/jpeg"),
        (rb"GIF8[79]a", "gif", "image/gif"),
        (rb"RIFF....WEBP", "webp", "image/webp"),
        (rb"....ftyp.{0,32}avi[fs]", "avif", "image/avif"),
        (rb"....ftyp(hei[cx]|mif1)", "heic", "image/heic"),
        (rb"\xff\x0a|\0\0\0\x0cJXL ", "jxl", "image/jxl"),
        (rb"BM....\0\0\0\0", "bmp", "image/bmp"),
        (rb"\0\0[\x01\x02]\0", "ico", "image/x-icon"),
        (rb"II\*\0|MM\0\*", "tiff", "image/tiff"),
        (rb"wOF2", "woff2", "font/woff2"),
        (rb"wOFF", "woff", "font/woff"),
        (rb"OTTO", "otf", "font/otf"),
        (rb"\0\x01\0\0|true\0", "ttf", "font/ttf"),
    )
]


@dataclass(frozen=True, slots=True)
class Asset:
    path: str  # within the folder that holds `assets`
    media_type: str
    body: bytes


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]


def make_asset(body: bytes) -> Asset:
    """The file for a picture or a font. An SVG loses its scripts, since it opens as a page."""
    if len(body) > MAX_ASSET_BYTES:
        raise TooLargeError(f"It is larger than {MAX_ASSET_BYTES // 1_000_000} MB.")
    for signature, suffix, media_type in _KINDS:
        if signature.match(body):
            return Asset(f"{ASSETS}/{digest(body)}.{suffix}", media_type, body)
    if svg := inert_svg(body):
        return Asset(f"{ASSETS}/{digest(svg)}.svg", "image/svg+xml", svg)
    raise UnsupportedTypeError("What the server sent is not a picture.")


class AssetSet:
    """The assets of one page, within the limits for a page, and why the others are missing."""

    def __init__(self) -> None:
        self.by_url: dict[str, Asset] = {}
        self.failed: dict[str, str] = {}
        self._size = 0

    def add(self, url: str, body: bytes) -> Asset | None:
        if url not in self.by_url and url not in self.failed:
            try:
                self.check_room(len(body))
                self.by_url[url] = make_asset(body)
                self._size += len(body)
            except (TooLargeError, UnsupportedTypeError) as error:
                self.failed[url] = error.message
        return self.by_url.get(url)

    def check_room(self, size: int) -> None:
        if self._size + size > MAX_PAGE_ASSET_BYTES or len(self.by_url) >= MAX_PAGE_ASSETS:
            raise TooLargeError(
                f"A page keeps at most {MAX_PAGE_ASSETS} pictures and "
                f"{MAX_PAGE_ASSET_BYTES // 1_000_000} MB."
            )


def write_asset(folder: Path, asset: Asset) -> None:
    """Put an asset in its place. One that is already there, perhaps retouched, is left alone."""
    path = folder / asset.path
    with storage_errors("write", path):
        path.parent.mkdir(exist_ok=True)
        if not (path.is_file() and path.stat().st_size):
            write_atomically(path, asset.body)
