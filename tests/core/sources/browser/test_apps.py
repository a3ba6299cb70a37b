"""Real applications, read as a user reads them: in `auto`, and with the main content selected."""

import re

import pytest

from tests.support.apps import CONTENT, ROWS, VIRTUAL_LISTS, serve_app
from tests.support.rendering import SHARED_LOOP, assert_in_order

pytestmark = SHARED_LOOP


@pytest.mark.parametrize("name", CONTENT)
async def test_an_application_comes_back_with_its_content(renderer, server, name):
    document = await renderer.read(serve_app(server, name), mode="auto", scope="main")
    assert (document.source, document.http_status, document.warnings) == ("browser", 200, ())
    assert_in_order(document.markdown, CONTENT[name])
    assert "Loading" not in document.markdown
    assert "A draft" not in document.markdown


async def test_a_hash_route_gives_its_own_page(renderer, server):
    url = serve_app(server, "docsify") + "#/install"
    document = await renderer.read(url, mode="auto", scope="main")
    assert document.url == url
    assert "```bash\n./configure --with-moon\nmake install\n```" in document.markdown
    assert "predicts the height" not in document.markdown


@pytest.mark.parametrize("name", VIRTUAL_LISTS)
async def test_a_virtual_list_is_whole_and_in_order(renderer, server, name):
    markdown = await renderer.markdown(serve_app(server, name), mode="auto", scope="main")
    assert re.findall(r"Reading (\d+) was taken", markdown) == [str(row) for row in range(ROWS)]


async def test_a_short_complete_page_starts_no_browser(renderer, server):
    server.add("/app.js", "")
    url = server.add("/", "<h1>Closed</h1><p>Back on Monday.</p><script src=app.js></script>")
    assert (await renderer.read(url, mode="auto")).source == "static"
    assert "/app.js" not in server.paths
