"""What kind of content a response holds."""

import re
from collections.abc import Mapping
from typing import Literal

import turbohtml

from clipdown.errors import TooLargeError, UnsupportedTypeError
from clipdown.models import Capture

Kind = Literal["html", "markdown", "text", "code", "pdf"]

MAX_BYTES = 50_000_000
_KINDS: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/plain": "text",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
}
_CODE_LANGUAGES = {"json", "xml", "yaml", "toml", "javascript", "ndjson"}
_UNLABELLED = frozenset(
    {"", "*/*", "unknown/unknown", "application/unknown"}
    | {"application/octet-stream", "binary/octet-stream"}
)
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([^\s;,"']+)""", re.IGNORECASE)
# Code hosts and llms.txt files serve Markdown as plain text.
_MARKDOWN_PATH = re.compile(r"(\.(md|mdx|markdown)|/llms[\w-]*\.txt)$", re.IGNORECASE)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SNIFFED_BYTES = 1024
_BINARY_SHARE = 0.02  # a stray control character does not make a page binary


def media_type(headers: Mapping[str, str]) -> str:
    return re.split("[;,]", headers.get("content-type", ""))[0].strip().lower()


def declared_charset(headers: Mapping[str, str]) -> str | None:
    """The header's charset by its WHATWG name. Browsers ignore a label that they do not know."""
    label = _CHARSET.search(headers.get("content-type", ""))
    try:
        return turbohtml.parse(b"", encoding=label[1]).encoding if label else None
    except (LookupError, ValueError):
        return None


def code_language(media: str) -> str:
    return re.split(r"[/+]", media)[-1].removeprefix("x-")


def declared_kind(headers: Mapping[str, str], url: str | None) -> Kind | None:
    """The kind that the headers give, or None if only the body can tell."""
    media = media_type(headers)
    if media in _UNLABELLED or "/" not in media:
        return None
    if media in _KINDS:
        return _KINDS[media]
    is_code = media.startswith("application/") and code_language(media) in _CODE_LANGUAGES
    if is_code or (media.startswith("text/") and media != "text/event-stream"):
        return "code"
    raise _unsupported(url, media)


def kind_of(capture: Capture) -> Kind:
    kind = declared_kind(capture.headers, capture.url)
    body = capture.body
    if isinstance(body, str):
        if capture.source in ("browser", "tab"):
            return "html"  # whatever was served, the browser made a DOM of it
    elif body[:_SNIFFED_BYTES].lstrip().startswith(b"%PDF-"):
        return "pdf"
    elif kind != "pdf" and _is_binary(body, capture.headers):
        raise _unsupported(capture.url, "binary data")
    elif kind == "code" and re.search(rb"<html[\s>]", body[:_SNIFFED_BYTES]):
        kind = "html" if code_language(media_type(capture.headers)) == "xml" else kind
    if kind in ("text", None) and capture.source != "file":
        path = re.split("[?#]", capture.url or "")[0]
        return "markdown" if _MARKDOWN_PATH.search(path) else kind or "html"
    return kind or "html"


def too_large(url: str | None, limit: int = MAX_BYTES) -> TooLargeError:
    return TooLargeError(
        f"{url or 'The input'} is larger than the limit of {limit / 1e6:g} MB. "
        "Read a smaller page, or a part of this one.",
        url=url,
    )


def _is_binary(body: bytes, headers: Mapping[str, str]) -> bool:
    start = body[:_SNIFFED_BYTES]
    if len(_BINARY.findall(start)) <= max(2, len(start) * _BINARY_SHARE):
        return False
    charset = turbohtml.parse(start, encoding=declared_charset(headers)).encoding
    return not (charset or "").startswith("UTF-16")


def _unsupported(url: str | None, what: str) -> UnsupportedTypeError:
    return UnsupportedTypeError(
        f"{url or 'The input'} is {what:.80}, which cannot be made into Markdown. "
        "clipdown reads HTML, Markdown, text, JSON and PDF.",
        url=url,
    )
