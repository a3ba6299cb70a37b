"""A site as Markdown files and chunks."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from clipdown.archive.crawl.keys import page_key
from clipdown.archive.crawl.plan import Plan, Progress, Summary
from clipdown.errors import InvalidRequestError
from clipdown.urls import parse_url

if TYPE_CHECKING:
    from clipdown.reader import Reader

__all__ = ["Plan", "Progress", "Summary", "crawl"]


async def crawl(
    reader: "Reader",
    urls: str | Sequence[str],
    folder: str | Path,
    plan: Plan | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Summary:
    """Mirror what `urls` lead to. The same call resumes a crawl, or refreshes a finished one.

    If no page at all can be read, this raises the error of the first.
    """
    from clipdown.archive.crawl.crawler import Crawler
    from clipdown.archive.crawl.database import open_database
    from clipdown.archive.crawl.lists import is_list_url
    from clipdown.archive.workspace import workspace

    keys = (page_key(str(parse_url(url))) for url in ([urls] if isinstance(urls, str) else urls))
    starts = list(dict.fromkeys(filter(None, keys)))
    if not starts:
        raise InvalidRequestError("Give at least one URL to start from.")
    plan = plan or Plan()
    if plan.max_depth == 0 and any(map(is_list_url, starts)):
        raise InvalidRequestError("A sitemap's pages are one link from it. Use max_depth 1.")
    with workspace(Path(folder)) as hidden, open_database(hidden) as database:
        return await Crawler(reader, starts, Path(folder), plan, database, on_progress).run()
