import pytest

import clipdown
from clipdown.archive.crawl import Plan, crawl


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def run(server, out):
    """Crawls `server` into `out` with a new Reader, which may reach no other server unless told."""

    async def run_crawl(*starts, allow=(), **plan):
        urls = [start if "://" in start else server.url(start) for start in starts or ["/"]]
        hosts = [server.host, *allow]
        async with clipdown.Reader(allow_private=hosts, cache="off", retry_busy=False) as reader:
            return await crawl(reader, urls, out, Plan(**plan))

    return run_crawl
