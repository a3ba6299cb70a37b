"""The names by which the browser, the extension and the host know each other."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

HOST_NAME = "clipdown.host"
FIREFOX_ID = "clipdown@clipdown.invalid"
EXTENSION_SOURCE = Path(__file__).parent.parent / "extension"

_HEX_TO_ID = str.maketrans("0123456789abcdef", "abcdefghijklmnop")


def source_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((EXTENSION_SOURCE / "manifest.json").read_bytes())
    return manifest


def chromium_origin() -> str:
    """The extension's origin. Chromium derives the id from the manifest's public key."""
    digest = hashlib.sha256(base64.b64decode(source_manifest()["key"])).hexdigest()
    return f"chrome-extension://{digest[:32].translate(_HEX_TO_ID)}/"


def is_our_extension(arguments: list[str]) -> bool:
    """Chromium passes the caller's origin first; Firefox the host's manifest, then the id."""
    return arguments[:1] == [chromium_origin()] or arguments[1:2] == [FIREFOX_ID]
