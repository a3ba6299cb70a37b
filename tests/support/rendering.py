"""One warm browser for a module's tests. Such a module sets `pytestmark = SHARED_LOOP`."""

import psutil
import pytest
import pytest_asyncio

import clipdown
from clipdown.options import Options

SHARED_LOOP = pytest.mark.asyncio(loop_scope="session")
# Far above what any test needs, so that only a page that is held up for good meets it.
TIMEOUT = 60


class Renderer:
    def __init__(self, reader):
        self.reader = reader

    async def page(self, url, *, snapshot=False, **options):
        options = Options.parse({"mode": "browser", "scope": "page", "timeout": TIMEOUT, **options})
        return await self.reader.load(url, options, snapshot=snapshot)

    async def read(self, url, **options):
        return (await self.page(url, **options)).document

    async def markdown(self, url, **options):
        """Of a page that must come with no warning."""
        document = await self.read(url, **options)
        assert document.warnings == ()
        return document.markdown


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def renderer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLIPDOWN_HOME", str(tmp_path_factory.mktemp("home")))
        reader = clipdown.Reader(allow_private=["127.0.0.1", "localhost"], cache="off")
    async with reader:
        yield Renderer(reader)


def assert_in_order(text, phrases):
    position = 0
    for phrase in phrases:
        assert phrase in text[position:], f"{phrase!r} is missing or out of order in:\n{text}"
        position = text.index(phrase, position) + len(phrase)


def browser_processes(profiles):
    """The running processes whose profile is in the folder `profiles`."""
    found = []
    for process in psutil.process_iter(["cmdline", "ppid", "status"]):
        command = " ".join(process.info["cmdline"] or ())
        if f"--user-data-dir={profiles}/" in command and process.info["status"] != "zombie":
            found.append(process)
    return found
