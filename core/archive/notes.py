"""Saving a page as one note among others, such as in a notes vault."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clipdown.archive.assets import AssetSet, write_asset
from clipdown.archive.names import folded, numbered, safe_name
from clipdown.archive.pictures import localize_pictures
from clipdown.models import Resource
from clipdown.storage import storage_errors, write_atomically


@dataclass(frozen=True, slots=True)
class SavedNote:
    path: Path
    pictures: int
    failed: Mapping[str, str]  # the pictures that keep their URL, and why


def save_note(
    folder: Path, name: str, markdown: str, resources: Mapping[str, Resource] | None = None
) -> SavedNote:
    """Write `name`.md under a name that is free. With `resources`, save its pictures beside it."""
    assets = AssetSet()
    if resources is not None:
        markdown = localize_pictures(markdown, resources, assets)
    with storage_errors("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for asset in assets.by_url.values():
            write_asset(folder, asset)
        path = _reserve(folder, safe_name(name.removesuffix(".md")))
    try:
        write_atomically(path, markdown.encode(errors="replace"))
    except BaseException:
        path.unlink()
        raise
    return SavedNote(path, len(assets.by_url), assets.failed)


def _reserve(folder: Path, stem: str) -> Path:
    # Vaults are synced to systems that ignore case.
    taken = {folded(path.name) for path in folder.iterdir()}
    names = (name for name in numbered(stem, ".md", " ") if folded(name) not in taken)
    while True:
        path = folder / next(names)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:  # another save took it just now
            continue
        return path
