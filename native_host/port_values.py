"""Checking the JSON that the extension sends, and turning it into our models."""

import base64
from typing import Any, TypeVar

from clipdown.errors import InvalidRequestError
from clipdown.models import Capture, Resource, Snapshot, timestamp

T = TypeVar("T")


def optional(fields: Any, name: str, kind: type[T]) -> T | None:
    if not isinstance(fields, dict):
        raise InvalidRequestError(f"Expected an object with {name}. See docs/native-protocol.md.")
    value = fields.get(name)
    if value is not None and not isinstance(value, kind):
        raise InvalidRequestError(f"{name} must be a {kind.__name__}. See docs/native-protocol.md.")
    return value


def required(fields: Any, name: str, kind: type[T]) -> T:
    value = optional(fields, name, kind)
    if value is None:
        raise InvalidRequestError(f"{name} is missing. See docs/native-protocol.md.")
    return value


def read_capture(fields: Any) -> Capture:
    text = optional(fields, "text", str)
    media_type = optional(fields, "type", str) or "text/html"
    body: str | bytes = _decoded(fields) if text is None else text
    if text is not None and media_type != "text/html":  # a string would be taken for a DOM
        body, media_type = text.encode(errors="replace"), f"{media_type}; charset=utf-8"
    snapshot = optional(fields, "snapshot", dict)
    return Capture(
        body,
        url=optional(fields, "url", str),
        source="tab",
        status=optional(fields, "status", int),
        headers={"content-type": media_type},
        fetched_at=timestamp(),
        warnings=tuple(map(str, optional(fields, "warnings", list) or ())),
        private=True,
        excerpt=bool(optional(fields, "excerpt", bool)),
        snapshot=_read_snapshot(snapshot) if snapshot else None,
    )


def read_resources(resources: dict[str, Any]) -> dict[str, Resource]:
    return {
        url: Resource(_decoded(fields), required(fields, "type", str))
        for url, fields in resources.items()
    }


def _read_snapshot(fields: dict[str, Any]) -> Snapshot:
    resources = read_resources(required(fields, "resources", dict))
    return Snapshot(required(fields, "html", str), resources)


def _decoded(fields: Any) -> bytes:
    try:
        return base64.b64decode(required(fields, "base64", str), validate=True)
    except ValueError as error:
        raise InvalidRequestError("base64 holds other characters. Encode it again.") from error
