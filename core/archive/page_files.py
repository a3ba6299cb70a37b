"""The files that a kept page draws on: those at hand, and those still to be fetched."""

import base64
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from tinycss2.bytes import decode_stylesheet_bytes

from clipdown.archive.assets import Asset, AssetSet
from clipdown.archive.pictures import is_remote, resource_key
from clipdown.archive.svg import inert_svg
from clipdown.models import Resource

# Sheets that import each other many times over would otherwise grow without bound.
MAX_STYLE_BYTES = 50_000_000
MAX_SHEETS = 2000
MAX_FRAMES = 100
MAX_MASK_BYTES = 200_000

_OLD_FONTS = (".eot", ".eot?")


class PageFiles:
    """Answers from `resources`, and notes in `missing` what it was asked for and did not have."""

    def __init__(self, resources: Mapping[str, Resource], assets: AssetSet) -> None:
        self._resources = {resource_key(url): resource for url, resource in resources.items()}
        self._assets = assets
        self._style_bytes = self._sheets = self._frames = 0
        # True for what the page certainly shows; a stylesheet also names much that it never uses.
        self.missing: dict[str, bool] = {}

    def body(self, url: str, *, needed: bool = True) -> bytes | None:
        resource = self._resources.get(resource_key(url))
        if resource is None and is_remote(url):
            url = url.partition("#")[0]
            self.missing[url] = needed or self.missing.get(url, False)
        return resource.body if resource else None

    def picture(self, url: str, *, needed: bool = True) -> str | None:
        if url[:5].lower() == "data:":
            return _inert_data_url(url)
        asset = self._asset(url, needed)
        return asset.path + _fragment(url) if asset else None

    def locate(self, url: str, *, masks: bool) -> str | None:
        if url.partition("#")[0].endswith(_OLD_FONTS):
            return None
        asset = self._asset(url, needed=False) if masks else None
        if asset and len(asset.body) <= MAX_MASK_BYTES:
            return data_url(asset.media_type, asset.body) + _fragment(url)
        return self.picture(url, needed=False)

    def sheet(self, url: str) -> str | None:
        body = _data_in(url) if url[:5].lower() == "data:" else self.body(url)
        self._sheets += 1
        self._style_bytes += len(body or b"")
        if body is None or self._sheets > MAX_SHEETS or self._style_bytes > MAX_STYLE_BYTES:
            return None
        return str(decode_stylesheet_bytes(body)[0])

    def frame(self, url: str) -> str | None:
        """The document of a frame, if the source recorded it. Frames are never fetched."""
        resource = self._resources.get(resource_key(url))
        if resource is None or not resource.media_type.startswith("text/html"):
            return None
        self._frames += 1
        return resource.body.decode(errors="replace") if self._frames <= MAX_FRAMES else None

    def _asset(self, url: str, needed: bool) -> Asset | None:
        body = self.body(url, needed=needed)
        return None if body is None else self._assets.add(url.partition("#")[0], body)


def _fragment(url: str) -> str:
    """A fragment picks one view of an SVG."""
    fragment = url.partition("#")[2]
    return f"#{fragment}" if fragment.replace("-", "_").isidentifier() else ""


def data_url(media_type: str, body: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(body).decode()}"


def _data_in(url: str) -> bytes:
    header, _, data = url.partition(",")
    body = unquote_to_bytes(data)
    try:
        return base64.b64decode(body + b"==") if header.lower().endswith(";base64") else body
    except ValueError:
        return b""


def _inert_data_url(url: str) -> str | None:
    kind = url[5:].partition(",")[0].strip().lower()
    if kind.startswith("image/svg"):
        svg = inert_svg(_data_in(url))
        return data_url("image/svg+xml", svg) if svg else None
    return None if "html" in kind or "xml" in kind or "script" in kind else url
