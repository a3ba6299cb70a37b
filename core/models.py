"""What goes into the pipeline and what comes out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

Source = Literal["static", "browser", "tab", "file"]


def timestamp() -> str:
    """The present moment, as `fetched_at` spells it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True)
class Resource:
    """A picture, a font or a stylesheet that a page uses."""

    body: bytes
    media_type: str


@dataclass(frozen=True, slots=True)
class Snapshot:
    """How a rendered page looks, for keeping it offline."""

    html: str
    resources: Mapping[str, Resource]  # by absolute URL
    screenshot: bytes | None = None  # PNG


@dataclass(frozen=True, slots=True)
class Capture:
    """A page as a source delivered it: the bytes as served, or a serialised DOM."""

    body: bytes | str
    url: str | None = None  # after redirects
    source: Source = "file"
    status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)  # lower-case names
    fetched_at: str | None = None
    warnings: tuple[str, ...] = ()  # why the content may be incomplete
    # From a tab or fetched with credentials, so never cached on disk or shared.
    private: bool = False
    # A part that the person selected: converted whole, with no title added, and never refused.
    excerpt: bool = False
    snapshot: Snapshot | None = None
    files_folder: str | None = None  # where a browser that saved the page put its pictures


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str | None = None
    author: str | None = None
    published: str | None = None  # ISO 8601
    site: str | None = None
    language: str | None = None
    description: str | None = None


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A part of the page that is not in the Markdown."""

    reason: str
    selector: str
    words: int
    text: str  # how it begins


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A page as Markdown, with what is known about it."""

    url: str | None = None
    title: str | None = None
    markdown: str
    author: str | None = None
    published: str | None = None
    site: str | None = None
    language: str | None = None
    description: str | None = None
    word_count: int = 0
    link_count: int = 0
    image_count: int = 0
    tokens: int = 0
    source: Source = "file"
    http_status: int | None = None
    charset: str | None = None
    fetched_at: str | None = None
    next_cursor: str | None = None
    warnings: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()  # filled in by the `explain` option

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        return fields | {name: list(fields[name]) for name in ("warnings", "left_out")}


@dataclass(frozen=True, slots=True)
class Page:
    """A capture with its whole Document, before any view or front matter."""

    capture: Capture
    document: Document
    # The heading that each element id falls under, by its GitHub slug.
    anchors: Mapping[str, str] = field(default_factory=dict)
    links: tuple[str, ...] = ()  # of the whole page, menus included; only when asked for
