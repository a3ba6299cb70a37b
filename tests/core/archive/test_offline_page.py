# ruff: noqa: E501 - one case a line
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clipdown.archive.assets import AssetSet, make_asset
from clipdown.archive.offline_page import offline_page
from clipdown.archive.page_files import PageFiles
from clipdown.models import Resource
from clipdown.parse import parse_html
from tests.support.exhibit import png
from tests.support.viewer import viewing

URL = "https://site.test/a/page"
RED = Resource(png("red"), "image/png")
ASSET = make_asset(RED.body).path

# In each, TRAP is a URL that must not be asked for, and RUN is code that must not run.
ACTIVE = [
    "<script>RUN</script><script src=TRAP></script>",
    "<img src=TRAP onerror=RUN><img srcset='TRAP 1x'><image src=TRAP>",
    "<details open ontoggle=RUN>x</details><input autofocus ONFOCUS=RUN>",
    "<a href='java\tscript:RUN' ping=TRAP>x</a><area href=' JAVASCRIPT:RUN'>",
    "<form action=TRAP><button formaction='javascript:RUN'>x</button><input type=image src=TRAP></form>",
    "<meta http-equiv=refresh content='0;url=TRAP'><meta name=viewport http-equiv=refresh content='0;url=TRAP'>",
    "<link rel=preload as=image href=TRAP><link rel=preconnect href=TRAP><link rel=stylesheet href=TRAP><link rel=icon href=TRAP>",
    "<iframe src=TRAP></iframe><iframe src='javascript:RUN'></iframe>",
    "<iframe srcdoc='<script>RUN</script><img src=TRAP>'></iframe>",
    "<iframe src='data:text/html,<script>RUN</script>'></iframe>",
    "<object data=TRAP><param name=src value=TRAP></object><embed src=TRAP>",
    "<video src=TRAP poster=TRAP autoplay><source src=TRAP><track src=TRAP default></video><audio src=TRAP></audio>",
    "<picture><source srcset=TRAP><img></picture><table background=TRAP><tr><td background=TRAP>x</table>",
    "<style>@import 'TRAP'; @import url(TRAP); @\\69mport 'TRAP'; p{background:url(TRAP)}</style><p>x",
    "<style>p{background:\\75rl(TRAP)} b{background:URL( 'TRAP' )} i{background:image-set('TRAP' 1x)}</style><p><b><i>x</i></b>",
    "<style>u{--u:'TRAP';background:image-set(var(--u) 1x)} @font-face{font-family:f;src:url(TRAP)} u{font:9px f}</style><u>x</u>",
    "<style>s{background:image-set(var(--none,'TRAP') 1x)} @media all{s{&:not(a){cursor:url(TRAP),auto}}}</style><s>x</s>",
    "<p style='background:u\\72l(TRAP)'>x</p><p style='background:url(TRAP'>x</p>",
    "<style>q{content:'\\3c/style\\3e\\3cimg src=TRAP onerror=RUN\\3e'}</style>",
    "<svg onload=RUN><script>RUN</script><image href=TRAP /><use xlink:href='TRAP#a'/><rect fill='url(TRAP#a)' filter='url(TRAP#f)'/></svg>",
    "<svg><a><animate attributeName=href values='javascript:RUN'/><set attributeName=xlink:href to=TRAP /><text>x</text></a></svg>",
    "<svg><image><set attributeName=href to=TRAP /></image><filter><feImage href=TRAP /></filter></svg>",
    "<svg><style>&lt;img src=TRAP onerror=RUN&gt;{}</style><foreignObject><img src=TRAP></foreignObject></svg>",
    "<noscript><p title='</noscript><img src=TRAP onerror=RUN>'></noscript>",
    "<math><mtext><table><mglyph><style><img src=TRAP onerror=RUN></style></table></mtext></math>",
    "<form><math><mtext></form><form><mglyph><style></math><img src=TRAP onerror=RUN></style></form>",
    "<math href='javascript:RUN'><mi xlink:href='javascript:RUN'>x</mi></math>",
    "<div><template shadowrootmode=open><img src=TRAP onerror=RUN><script>RUN</script></template></div>",
    "<svg><use href='data:image/svg+xml,<svg id=\"x\"><image href=\"TRAP\"/></svg>#x'/></svg>",
    "<base href=TRAP><img src=pic.png>",
]  # fmt: skip


def kept(html, resources=None, rendered=True):
    return offline_page(html, URL, PageFiles(resources or {}, AssetSet()), rendered=rendered)


def armed(markup, trap):
    return markup.replace("TRAP", trap).replace("RUN", "top.ran=1")


@pytest.mark.parametrize("rendered", [True, False])
async def test_nothing_runs_or_is_requested_even_without_the_policy(tmp_path, server, rendered):
    pages = [kept(armed(markup, server.url("/trap")), rendered=rendered) for markup in ACTIVE]
    html = re.sub(r"<meta http-equiv=\"Content-Security-Policy[^>]*>", "", "".join(pages))
    html = re.sub(r"&lt;meta http-equiv=&quot;Content-Security-Policy.*?&gt;", "", html)
    (tmp_path / "page.html").write_text(html)
    async with viewing((tmp_path / "page.html").as_uri()) as view:
        await view.evaluate(
            "document.querySelectorAll('a[href=\"#\"], area').forEach((link) => link.click?.())"
        )
        await view.screenshot()
        assert await view.evaluate("top.ran") is None
        assert view.remote_requests == []
    assert server.requests == []
    assert "javascript" not in html.lower()


async def test_the_same_markup_is_active_when_it_is_not_cleaned(tmp_path, server):
    (tmp_path / "page.html").write_text(armed(ACTIVE[1], server.url("/trap")))
    async with viewing((tmp_path / "page.html").as_uri()) as view:
        assert await view.evaluate("top.ran") == 1
        assert server.url("/trap") in view.remote_requests


PIECES = [piece for markup in ACTIVE for piece in re.findall(r"<[^<>]*>?|[^<]+", markup)]
PIECES += [
    f"<{slash}{tag}>"
    for tag in ("title", "textarea", "xmp", "select", "desc", "plaintext")
    for slash in ("", "/")
]


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.booleans())
def test_parsing_the_result_again_finds_nothing_active(pieces, rendered):
    root, _ = parse_html(kept(armed("".join(pieces), "https://trap.test/"), rendered=rendered))
    for element in root.iter():
        assert element.tag not in ("script", "embed", "base")
        for name, value in element.items():
            assert not name.startswith("on")
            if name in ("src", "srcset", "data", "poster", "background", "style", "action"):
                assert "trap.test" not in value or (name == "style" and "url(" not in value)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<a href=../b>x</a>", '<a href="https://site.test/b">'),
        ("<a href=page#s>x</a>", '<a href="#s">'),
        ("<img src=red.png alt='a\"<'>", f'<img alt="a&quot;&lt;" src="{ASSET}">'),
        ("<img src=red.png srcset='x.png 1x,red.png 2x'>", f'srcset="{ASSET} 2x"'),
        ("<img src=gone.png>", '<img data-clipdown-src="https://site.test/a/gone.png">'),
        ("<pre>\n\nx</pre>", "<pre>\n\nx</pre>"),
        ("<input type=password value=secret>", '<input type="password">'),
        ("<svg viewBox='0 0 1 1'><linearGradient/><rect fill='url(#g)'/></svg>", '<svg viewBox="0 0 1 1"><linearGradient></linearGradient><rect fill="url(&quot;#g&quot;)">'),
        ("<style>@media (1px<width<=9px){a{b:c}}</style>", "(1px< width<=9px)"),
        ("<style>a:defined{b:c}</style>", "a:not([data-clipdown-undefined]){"),
        ("<style>@import 'i.css' layer(l) supports(a:b) print;</style>", f'@layer l{{@supports (a:b){{@media print{{p{{background:url("{ASSET}")}}}}}}}}'),
        ("<style>a{mask:url(red.png)}</style>", 'mask:url("data:image/png;base64,'),
        ("<iframe src=/video title=Talk></iframe>", "https://site.test/video&quot; target=&quot;_top&quot;&gt;Talk"),
        ("<!-- c --><!DOCTYPE html PUBLIC \"-//W3C//DTD HTML 4.01//EN\"><p>", '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01//EN"><html><head><meta charset="utf-8">'),
    ],
)  # fmt: skip
def test_the_look_is_kept(html, expected):
    resources = {
        "https://site.test/a/red.png": RED,
        "https://site.test/a/i.css": Resource(
            b"@import 'i.css'; p{background:url(red.png)}", "text/css"
        ),
    }
    assert expected in kept(html, resources)


def test_a_page_as_served_shows_what_it_offers_without_scripts():
    html = "<body><noscript><b>Plain</b></noscript><img src='data:,' data-src=red.png>"
    resources = {"https://site.test/a/red.png": RED}
    assert "<b>Plain</b>" in kept(html, resources, rendered=False)
    assert ASSET in kept(html, resources, rendered=False)
    assert "Plain" not in kept(html, resources)


def test_what_is_missing_is_noted_with_whether_it_is_shown():
    files = PageFiles({}, AssetSet())
    offline_page(
        "<style>a{background:url(b.png)}</style><img src=c.png>", URL, files, rendered=True
    )
    assert files.missing == {"https://site.test/a/b.png": False, "https://site.test/a/c.png": True}


def test_sheets_that_multiply_and_deep_nesting_are_bounded():
    sheets = {
        f"https://site.test/a/{n}": Resource(
            f"@import '{n + 1}';".encode() * 50 + b"a{b:c}", "text/css"
        )
        for n in range(9)
    }
    assert len(kept("<link rel=stylesheet href=0>", sheets)) < 200_000
    assert "x" in kept(f"<style>a{{b:{'(' * 5000}}}</style>{'<div>' * 2000}x")


def test_an_svg_file_loses_what_is_active_and_a_plain_one_is_untouched():
    plain = b"<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0'/></svg>"
    assert make_asset(plain).body == plain
    active = b"""<?xml-stylesheet href="https://trap.test/"?><svg xmlns="http://www.w3.org/2000/svg"
      xmlns:l="http://www.w3.org/1999/xlink" onload="run()"><script>run()</script><path d="M0 0"/>
      <image l:href="https://trap.test/"/><a href="javascript:run()"/>
      <style>@import "https://trap.test/";</style></svg>"""
    body = make_asset(active).body
    assert b"M0 0" in body
    assert b"run()" not in body
    assert b"trap" not in body
