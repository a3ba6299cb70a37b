"""Which pages a crawl finds, and that it keeps each once."""

import gzip

import pytest

from clipdown.archive.crawl.prepare import prepare
from clipdown.errors import HttpError, InvalidRequestError, RobotsDisallowedError
from tests.support.crawls import article, outcomes, rows, serve_tree
from tests.support.server import Reply


def redirect(to):
    return Reply(status=301, headers={"Location": to})


def sitemap(*urls, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return (
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()
    )


async def test_every_url_met_has_a_row_with_its_reason(server, other_server, run, out):
    far = other_server.add("/docs/", article("Far"))
    links = [
        "a",
        "/blog/",
        far,
        "all.zip",
        "private",
        "old/x",
        "missing",
        "data",
        "mailto:a@x.test",
    ]
    server.routes |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /docs/private", type="text/plain"),
        "/docs/": article("Home", *links, menu=["menu-only"]),
        "/docs/a": article("A"),
        "/docs/menu-only": article("Menu only"),
        "/docs/data": Reply(b"\0\1", type="application/zip"),
    }
    summary = await run("/docs/", exclude=["/old/"], allow=[other_server.host])
    assert outcomes(out, server.origin) == {
        "/docs/": "docs/index.md",
        "/docs/menu-only": "docs/menu-only.md",
        "/docs/a": "docs/a.md",
        "/blog/": "outside_folder",
        far: "off_site",
        "/docs/all.zip": "unsupported_type",
        "/docs/private": "robots_disallowed",
        "/docs/old/x": "excluded",
        "/docs/missing": "http_error",
        "/docs/data": "unsupported_type",
    }
    assert {row["version"] for row in rows(out).values()} == {1}
    assert (summary.stopped, summary.pages, summary.errors) == ("complete", 3, {"http_error": 1})
    assert not {"/blog/", "/docs/all.zip", "/docs/private", "/docs/old/x"} & set(server.paths)
    assert other_server.requests == []


async def test_sitemaps_and_llms_text_find_unlinked_pages(server, other_server, run, out):
    at = server.url
    robots = f"Sitemap: {at('/maps/all.xml')}\nSitemap: {other_server.url('/sitemap.xml')}"
    server.routes |= {
        "/robots.txt": Reply(robots, type="text/plain"),
        "/maps/all.xml": Reply(
            sitemap(at("/maps/1.xml.gz"), at("/maps/all.xml"), at("/maps/lost.xml"), tag="sitemap")
        ),
        "/maps/1.xml.gz": Reply(
            gzip.compress(sitemap(at("/docs/zipped"), at("/shop"))), type="application/gzip"
        ),
        "/docs/sitemap.xml": Reply(sitemap(at("/docs/usual"))),
        "/llms.txt": Reply(
            "# Docs\n\n- [One](/docs/told.md)\n- [Two](/docs/usual.md)", type="text/plain"
        ),
        "/docs/told.md": Reply("# Told\n\nOnly as Markdown.\n", type="text/markdown"),
        **{f"/docs/{name}": article(name or "Home") for name in ("", "zipped", "usual")},
    }
    summary = await run("/docs/", allow=[other_server.host])
    assert outcomes(out, server.origin) == {
        "/docs/": "docs/index.md",
        "/docs/zipped": "docs/zipped.md",
        "/shop": "outside_folder",
        "/docs/usual": "docs/usual.md",
        "/docs/told.md": "docs/told.md",
        "/docs/usual.md": "duplicate",
    }
    assert len(summary.warnings) == 2  # the lost sitemap, and the other site's
    assert other_server.requests == []


async def test_a_sitemap_as_the_start(server, run, out):
    server.add("/sitemap.xml", Reply(sitemap(server.add("/a", article("A")))))
    await run("/sitemap.xml")
    assert outcomes(out, server.origin) == {"/a": "a.md"}
    with pytest.raises(InvalidRequestError, match="max_depth 1"):
        await run("/sitemap.xml", max_depth=0)


async def test_each_page_once(server, run, out):
    links = ["a", "a#part", "a?utm_source=x", "%61", "moved", "b", "b/", "copy", "index.html"]
    home = article("Home", *links)
    server.routes |= {
        "/": home,
        "/index.html": home,
        "/moved": redirect("/a"),
        "/b": redirect("/b/"),
    }
    server.routes |= {
        "/a": article("A", "#top"),
        "/copy": article("A", "#top", menu=["/"]),
        "/b/": article("B"),
    }
    await run()
    assert outcomes(out, server.origin) == {
        "/": "index.md",
        "/a": "a.md",
        "/moved": "redirect",
        "/b": "redirect",
        "/b/": "b/index.md",
        "/copy": "duplicate",
        "/index.html": "duplicate",
    }
    assert rows(out, server.origin)["/copy"]["same_as"] == server.url("/a")
    text = (out / "index.md").read_text()
    assert (text.count("](a.md"), text.count("](b/index.md)"), text.count("](index.md)")) == (
        6,
        2,
        1,
    )


async def test_pages_that_differ_only_in_a_picture_are_both_kept(server, run):
    server.add("/", article("Home", "1", "2"))
    for name in "12":
        server.add(f"/{name}", article("Photo", more=f'<p><img src="{name}.jpg" alt="A gauge">'))
    assert (await run()).pages == 3


async def test_the_site_is_the_host_that_the_start_redirects_to(server, other_server, run, out):
    server.add("/", redirect(serve_tree(other_server, 4, "/docs/")))
    assert (await run(allow=[other_server.host])).pages == 4
    assert (out / "docs/part1/1.md").exists()


async def test_a_redirect_cannot_lead_past_the_address_guard(server, other_server, run, out):
    server.add("/", article("Home", "away"))
    server.add("/away", redirect(other_server.add("/", article("Private"))))
    await run()
    assert outcomes(out, server.origin)["/away"] == "private_address"
    assert other_server.requests == []


async def test_a_page_that_redirects_out_of_scope_is_not_kept(server, run, out):
    server.routes |= {
        "/docs/": article("Home", "a"),
        "/docs/a": redirect("/shop"),
        "/shop": article("Shop"),
    }
    assert (await run("/docs/")).pages == 1
    assert outcomes(out, server.origin)["/shop"] == "outside_folder"


async def test_a_start_with_no_content_still_leads_on(server, run):
    server.routes |= {"/": "<frameset><frame src=a></frameset>", "/a": article("A")}
    assert (await run()).pages == 1


@pytest.mark.parametrize(
    ("limit", "pages", "stopped"),
    [
        ({"max_pages": 5}, 5, "max_pages"),
        ({"max_pages": 13}, 13, "complete"),
        ({"max_depth": 0}, 1, "max_depth"),
        ({"max_depth": 1}, 4, "max_depth"),
        ({"max_depth": 2}, 13, "complete"),
    ],
)
async def test_limits(server, run, out, limit, pages, stopped):
    serve_tree(server, 13)
    summary = await run(**limit)
    assert (summary.pages, summary.stopped, len(list(out.rglob("*.md")))) == (pages, stopped, pages)
    assert sum(path in server.routes for path in server.paths) == pages
    assert (await run()).pages == 13


async def test_a_server_that_answers_everything_alike_is_no_endless_trap(server, run):
    server.find = lambda path: article("Same", menu=[f"/?visit={len(server.requests)}"])
    summary = await run()
    assert (summary.pages, summary.stopped) == (1, "complete")


async def test_several_hosts_get_a_folder_each(server, other_server, run, out):
    await run(
        server.add("/", article("One")),
        other_server.add("/", article("Two")),
        allow=[other_server.host],
    )
    assert set(outcomes(out).values()) == {
        f"127.0.0.1-{site.port}/index.md" for site in (server, other_server)
    }


async def test_with_nothing_to_save_the_cause_is_raised(server, run):
    with pytest.raises(HttpError, match="404"):
        await run()
    server.add("/robots.txt", Reply("User-agent: *\nDisallow: /", type="text/plain"))
    with pytest.raises(RobotsDisallowedError):
        await run()
    with pytest.raises(InvalidRequestError, match="max_pages"):
        await run(max_pages=0)


async def test_a_fault_on_one_page_does_not_stop_the_crawl(server, run, out, monkeypatch):
    def faulty(key, *rest):
        return 1 / 0 if key.endswith("/1") else prepare(key, *rest)

    monkeypatch.setattr("clipdown.archive.crawl.fetcher.prepare", faulty)
    serve_tree(server, 4)
    assert (await run()).pages == 3
    assert "ZeroDivisionError" in rows(out, server.origin)["/part1/1"]["message"]
