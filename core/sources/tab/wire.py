"""A request for a tab and its Capture as JSON, between two clipdown processes."""

from base64 import b64decode, b64encode
from dataclasses import asdict, fields
from typing import Any

from clipdown.models import Capture, Resource, Snapshot
from clipdown.options import Options


def tab_request(url: str, options: Options, snapshot: bool = False) -> dict[str, Any]:
    return {"url": url, "options": asdict(options), "snapshot": snapshot}


def read_tab_request(params: dict[str, Any]) -> tuple[str, Options]:
    return params["url"], Options.parse(params["options"])


def encode_capture(capture: Capture) -> dict[str, Any]:
    return {field.name: getattr(capture, field.name) for field in fields(capture)} | {
        "body": capture.body if isinstance(capture.body, str) else {"base64": _text(capture.body)},
        "headers": dict(capture.headers),
        "snapshot": capture.snapshot and _encode_snapshot(capture.snapshot),
    }


def decode_capture(encoded: dict[str, Any]) -> Capture:
    body, snapshot = encoded["body"], encoded["snapshot"]
    decoded: dict[str, Any] = {
        "body": body if isinstance(body, str) else b64decode(body["base64"]),
        "warnings": tuple(encoded["warnings"]),
        "snapshot": snapshot and _decode_snapshot(snapshot),
    }
    return Capture(**encoded | decoded)


def _encode_snapshot(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "html": snapshot.html,
        "resources": {
            url: [_text(resource.body), resource.media_type]
            for url, resource in snapshot.resources.items()
        },
        "screenshot": _text(snapshot.screenshot or b""),
    }


def _decode_snapshot(encoded: dict[str, Any]) -> Snapshot:
    resources = {
        url: Resource(b64decode(body), media_type)
        for url, (body, media_type) in encoded["resources"].items()
    }
    return Snapshot(encoded["html"], resources, b64decode(encoded["screenshot"]) or None)


def _text(data: bytes) -> str:
    return b64encode(data).decode()
