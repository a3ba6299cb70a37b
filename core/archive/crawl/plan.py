"""What a crawl is asked to do, and what it reports."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from clipdown.archive.assets import digest
from clipdown.errors import InvalidRequestError
from clipdown.options import Options
from clipdown.version import VERSION

DEFAULT_MAX_PAGES = 10_000  # a calendar has no last page
DEFAULT_CONCURRENCY = 4
DEFAULT_CHUNK_TOKENS = 512
MAX_CONCURRENCY = 16
MAX_DELAY = 3600.0
MIN_CHUNK_TOKENS = 16

Stop = Literal["complete", "max_pages", "max_depth", "host_refusing", "host_unreachable"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    include: Sequence[str] = ()  # when given, these take the place of the start URL's folder
    exclude: Sequence[str] = ()
    max_pages: int = DEFAULT_MAX_PAGES
    max_depth: int | None = None  # links from a start URL
    delay: float = 0.0  # seconds between requests to a host
    concurrency: int = DEFAULT_CONCURRENCY  # requests at once to a host
    chunk_tokens: int = DEFAULT_CHUNK_TOKENS
    save_images: bool = False
    options: Options = field(default_factory=Options)  # of each page's read

    def __post_init__(self) -> None:
        for name, is_valid, expected in (
            ("include", not isinstance(self.include, str), "a list of patterns"),
            ("exclude", not isinstance(self.exclude, str), "a list of patterns"),
            ("max_pages", self.max_pages > 0, "above 0"),
            ("max_depth", (self.max_depth or 0) >= 0, "0 or more"),
            ("delay", 0 <= self.delay <= MAX_DELAY, f"from 0 to {MAX_DELAY:g} seconds"),
            (
                "concurrency",
                0 < self.concurrency <= MAX_CONCURRENCY,
                f"from 1 to {MAX_CONCURRENCY}",
            ),
            ("chunk_tokens", self.chunk_tokens >= MIN_CHUNK_TOKENS, f"{MIN_CHUNK_TOKENS} or more"),
        ):
            if not is_valid:
                raise InvalidRequestError(
                    f"{name} must be {expected}, not {getattr(self, name)!r}."
                )

    def conversion(self) -> str:
        """Equal for plans that make the same Markdown and chunks of the same page."""
        options = asdict(replace(self.options, timeout=1.0, fresh=False))
        return digest(json.dumps([VERSION, options, self.chunk_tokens]).encode())

    def signature(self, starts: Sequence[str]) -> str:
        """Equal for plans of which one can finish what the other began."""
        reach = [list(starts), list(self.include), list(self.exclude), self.max_depth]
        return digest(json.dumps([self.conversion(), reach, self.save_images]).encode())


@dataclass(frozen=True, slots=True)
class Progress:
    saved: int
    decided: int  # of the URLs met
    met: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    stopped: Stop
    resumed: bool
    pages: int  # in the folder, those kept from earlier runs included
    chunks: int
    new: int
    changed: int
    unchanged: int
    removed: int
    skipped: Mapping[str, int]  # by code
    errors: Mapping[str, int]
    warnings: tuple[str, ...]
