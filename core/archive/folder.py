"""The capture folder: writing one in place of another, and reading one back.

New files wait in the workspace until all are on disk. Their manifest arrives there last, and from
that moment the new capture counts: whoever comes next finishes moving it into place.
"""

import gzip
import json
import os
import shutil
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

from clipdown.archive.assets import ASSET_PATH, ASSETS, Asset, digest, write_asset
from clipdown.archive.workspace import WORKSPACE, file_digest, workspace
from clipdown.errors import InvalidRequestError, StorageError
from clipdown.models import Capture, Source
from clipdown.storage import PARTIAL_SUFFIX, storage_errors

VERSION = 1
MANIFEST = "capture.json"
MARKDOWN = "index.md"
PAGE = "page.html"
SCREENSHOT = "screenshot.png"
SOURCE = "source.gz"
MAX_SOURCE_BYTES = 500_000_000

_FILES = (MARKDOWN, PAGE, SCREENSHOT, SOURCE)
_NEXT = "next"
_NEEDED_HEADERS = ("content-type", "content-language")  # the others may hold cookies


def check_replaceable(folder: Path) -> None:
    """Refuse a folder in which a capture would overwrite someone's work."""
    with storage_errors("read", folder):
        if _is_decided(folder):
            return
        written = _manifest(folder)["files"] if (folder / MANIFEST).exists() else {}
        for name in _FILES:
            path = folder / name
            if path.exists() and file_digest(path) != written.get(name):
                reason = "has been edited" if name in written else "is not from a capture"
                raise StorageError(
                    f"{path} {reason}, and would be lost. Move it, or choose another folder.",
                    path=str(path),
                )


def write_capture(
    folder: Path,
    capture: Capture,
    files: Mapping[str, bytes],
    assets: Iterable[Asset],
    facts: Mapping[str, Any],
) -> None:
    """Keep `capture` with the `files` made from it, and `facts` in its manifest."""
    body = capture.body
    source = body if isinstance(body, bytes) else body.encode(errors="surrogatepass")
    files = {**files, SOURCE: gzip.compress(source, 6, mtime=0)}
    by_path = {asset.path: asset for asset in assets}
    manifest = {
        "version": VERSION,
        **facts,
        "headers": {
            name: capture.headers[name] for name in _NEEDED_HEADERS if name in capture.headers
        },
        "source_is_text": isinstance(body, str),
        "files": {name: digest(content) for name, content in files.items()},
        "assets": sorted(by_path),
    }
    with workspace(folder) as hidden, storage_errors("write", folder):
        _settle(folder)
        check_replaceable(folder)
        staged = hidden / _NEXT
        (staged / ASSETS).mkdir(parents=True)
        try:
            for asset in by_path.values():
                if not (folder / asset.path).exists():
                    write_asset(staged, asset)
            for name, content in files.items():
                _write_durably(staged / name, content)
            text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
            _write_durably(staged / PARTIAL_SUFFIX, text.encode(errors="replace"))
            (staged / PARTIAL_SUFFIX).replace(staged / MANIFEST)
        finally:
            _settle(folder)


def open_capture(folder: Path) -> Capture:
    """What the source delivered when `folder` was captured, to convert again."""
    with storage_errors("read", folder):
        if not _current(folder, MANIFEST).is_file():
            raise InvalidRequestError(
                f"{folder} is a folder without a {MANIFEST}. Name a capture's folder, or a file."
            )
        manifest = _manifest(folder)
        packed = _current(folder, SOURCE).read_bytes()
    if digest(packed) != manifest["files"].get(SOURCE):
        raise StorageError(f"{folder / SOURCE} is damaged. Capture the page again.")
    try:
        source = zlib.decompressobj(wbits=31).decompress(packed, MAX_SOURCE_BYTES)
        body = source.decode(errors="surrogatepass") if manifest["source_is_text"] else source
    except (zlib.error, UnicodeError) as error:
        raise StorageError(f"{folder / SOURCE} is damaged. Capture the page again.") from error
    return Capture(
        body,
        manifest["url"],
        manifest["source"],
        manifest["http_status"],
        manifest["headers"],
        manifest["fetched_at"],
    )


def _write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _is_decided(folder: Path) -> bool:
    return (folder / WORKSPACE / _NEXT / MANIFEST).exists()


def _current(folder: Path, name: str) -> Path:
    staged = folder / WORKSPACE / _NEXT / name
    return staged if _is_decided(folder) and staged.exists() else folder / name


def _settle(folder: Path) -> None:
    """Move a complete capture into place, or throw away an incomplete one."""
    staged = folder / WORKSPACE / _NEXT
    if _is_decided(folder):
        new = _manifest(folder)
        old = _read_manifest(folder / MANIFEST) if (folder / MANIFEST).exists() else new
        (folder / ASSETS).mkdir(exist_ok=True)
        for name in (*new["assets"], *_FILES):
            if (staged / name).exists():
                (staged / name).replace(folder / name)
        for name in {*old["assets"], *old["files"]} - {*new["assets"], *new["files"]}:
            (folder / name).unlink(missing_ok=True)
        (staged / MANIFEST).replace(folder / MANIFEST)
    if staged.exists():
        shutil.rmtree(staged)


def _manifest(folder: Path) -> dict[str, Any]:
    return _read_manifest(_current(folder, MANIFEST))


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        manifest = None
    version = manifest.get("version") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise StorageError(
            f"{path} is from a newer clipdown (format {version}). Upgrade to use it."
        )
    if version != VERSION or not _is_sound(manifest):
        raise StorageError(
            f"{path} is damaged, or is not clipdown's. Capture the page into another folder.",
            path=str(path),
        )
    return dict(manifest)


def _is_sound(manifest: dict[str, Any]) -> bool:
    """The names matter most: the files of an earlier capture are removed by them."""
    match manifest:
        case {
            "url": str() | None,
            "source": str(source),
            "http_status": int() | None,
            "fetched_at": str() | None,
            "source_is_text": bool(),
            "headers": dict(headers),
            "files": dict(files),
            "assets": list(assets),
        }:
            return (
                source in get_args(Source)
                and all(isinstance(value, str) for value in headers.values())
                and all(name in _FILES for name in files)
                and all(isinstance(path, str) and ASSET_PATH.fullmatch(path) for path in assets)
            )
    return False
