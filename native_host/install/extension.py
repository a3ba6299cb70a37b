"""The extension as each family of browsers wants it: a folder to load, or a zip for its store."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from clipdown.folders import folder, private_folder
from clipdown.native_host.identity import EXTENSION_SOURCE, FIREFOX_ID, source_manifest
from clipdown.native_host.install.browsers import Family
from clipdown.native_host.install.launcher import install_command
from clipdown.storage import storage_errors, write_atomically
from clipdown.version import VERSION

_SUFFIXES = {".css", ".html", ".js", ".json", ".png", ".svg"}
_CHROMIUM_ONLY = ("key", "minimum_chrome_version", "externally_connectable")
_FIREFOX_SETTINGS = {
    "id": FIREFOX_ID,
    "strict_min_version": "140.0",
    # Mozilla counts what an add-on hands to a native program as leaving the browser.
    "data_collection_permissions": {"required": ["websiteContent"]},
}


def extension_folder(family: Family) -> Path:
    """Outside the Python package, whose own path changes or vanishes in an upgrade."""
    return folder("data") / "extension" / family


def refresh_folder(family: Family) -> Path:
    """Bring the folder up to date file by file, as a browser may be reading it."""
    root = extension_folder(family)
    installation = {"version": 1, "command": install_command()}
    files = _files(manifest_for(family)) | {"installation.json": _json(installation)}
    with storage_errors("write", root):
        private_folder("data", root.parent.name)
        for name, content in files.items():
            path = root / name
            if not path.is_file() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
        for name in _names(root):
            if name not in files:
                (root / name).unlink()
    return root


def store_zip(family: Family) -> bytes:
    """The same bytes for the same source, so that a reviewer can rebuild it."""
    manifest = manifest_for(family)
    manifest.pop("key", None)  # the Chrome Web Store refuses it
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in _files(manifest).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def manifest_for(family: Family) -> dict[str, Any]:
    manifest: dict[str, Any] = source_manifest() | {"version": VERSION}
    if family == "firefox":
        for name in _CHROMIUM_ONLY:
            del manifest[name]
        manifest["permissions"].remove("offscreen")
        manifest["background"]["scripts"] = [manifest["background"].pop("service_worker")]
        manifest["action"]["default_area"] = "navbar"
        manifest["browser_specific_settings"] = {"gecko": _FIREFOX_SETTINGS}
    return manifest


def _files(manifest: dict[str, Any]) -> dict[str, bytes]:
    files = {name: (EXTENSION_SOURCE / name).read_bytes() for name in _names(EXTENSION_SOURCE)}
    return files | {"manifest.json": _json(manifest)}


def _names(root: Path) -> list[str]:
    paths = (path for path in root.rglob("*") if path.suffix in _SUFFIXES)
    return sorted(path.relative_to(root).as_posix() for path in paths)


def _json(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"
