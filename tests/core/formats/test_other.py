import pytest

from tests.support.pages import page
from tests.support.server import Reply

NOTES = (
    "# Notes\n\nSee _the_ [map](map) and $a_1$.\n\n![Gauge](/g.png)\n\n~~~\n[a](b) <script>\n~~~\n"
)


def markdown(text):
    return Reply(text, type="text/markdown; charset=utf-8")


async def test_markdown_keeps_its_spelling_and_gains_absolute_links(server, reader):
    document = await reader.read(server.add("/docs/a", markdown(NOTES)))
    assert document.markdown == NOTES.replace("(map)", f"({server.url('/docs/map')})").replace(
        "(/g.png)", f"({server.url('/g.png')})"
    )
    assert (document.title, document.link_count, document.image_count) == ("Notes", 1, 1)


async def test_the_options_apply_to_markdown(server, reader):
    url = server.add("/", markdown(NOTES + "\n[Home][1] <https://a.example>\n\n[1]: /home\n"))
    document = await reader.read(url, links=False, images=False)
    assert (document.link_count, document.image_count) == (0, 0)
    assert "map" in document.markdown
    assert f"[Home]({server.url('/home')})" in (await reader.read(url)).markdown
    assert (await reader.read(url, select="h1")).markdown == "# Notes\n"


async def test_a_selector_prefers_the_html(server, reader):
    def negotiate(handler):
        wants_markdown = "text/markdown" in handler.headers["Accept"]
        return markdown(NOTES) if wants_markdown else page("<p class='a'>From HTML</p><p>More</p>")

    url = server.add("/", negotiate)
    assert (await reader.read(url)).title == "Notes"
    assert (await reader.read(url, select=".a")).markdown == "From HTML\n"


async def test_its_front_matter_becomes_metadata(server, reader):
    url = server.add(
        "/a.md", Reply("---\r\ntitle: 2024\r\n---\r\nA *dry* year.\r\n", type="text/plain")
    )
    assert (await reader.read(url)).markdown == "# 2024\n\nA *dry* year.\n"


@pytest.mark.parametrize(
    "text",
    [
        "<script>steal()</script>",
        "[a](javascript:steal())",
        "[a][b]\n\n[b]: JavaScript:steal()",
        '<a href="java&#9;script:steal()">a</a>',
        '<img src="https://a.example/x.png" onerror="steal()">',
        "<!-- steal -->",
        "<span hidden>steal</span>",
    ],
)
async def test_markdown_carries_nothing_active_or_hidden(server, reader, text):
    document = await reader.read(server.add("/", markdown(f"Safe \x1b[31m text.\n\n{text}\n")))
    assert "Safe" in document.markdown
    assert "steal" not in document.markdown
    assert "\x1b" not in document.markdown


@pytest.mark.parametrize(
    ("media", "body", "expected"),
    [
        ("text/plain", "One.\r\n\r\nTwo.", "One.\n\nTwo.\n"),
        ("text/plain", "# a\n  <script>", "```\n# a\n  <script>\n```\n"),
        (
            "application/json",
            '{"a": "```", "b": 1.10}',
            '````json\n{"a": "```", "b": 1.10}\n````\n',
        ),
        ("application/ld+json", "[]", "```json\n[]\n```\n"),
        ("text/csv", "a,b\n1,2\n", "```csv\na,b\n1,2\n```\n"),
        ("application/xml", '<html xmlns="x"><p>Hello</p></html>', "Hello\n"),
    ],
)
async def test_text_stays_text(server, reader, media, body, expected):
    assert (await reader.read(server.add("/", Reply(body, type=media)))).markdown == expected
