"""Capturing what a person sees."""

import gzip
import io

import pytest
from PIL import Image

from tests.support.late_pages import page
from tests.support.rendering import SHARED_LOOP, assert_in_order
from tests.support.server import Reply

pytestmark = SHARED_LOOP


async def test_shadow_roots_are_flattened_with_their_slots(renderer, server):
    body = """
    <div id=open><b slot=second>Two.</b><b slot=first>One.</b><b slot=nowhere>Unslotted.</b></div>
    <div id=closed><p>Five.</p></div>
    <div><template shadowrootmode=closed><p>Six.</p>
      <span><template shadowrootmode=closed>Seven.</template></span></template></div>"""
    script = """
    document.querySelector('#open').attachShadow({mode: 'open'}).innerHTML =
      '<slot name=first></slot> <slot name=second></slot> <slot name=none>Three.</slot>';
    const root = document.querySelector('#closed').attachShadow({mode: 'closed'});
    await sleep(500); root.innerHTML = '<p>Four.</p><slot></slot>';"""
    markdown = await renderer.markdown(server.add("/", page(body, script)))
    assert_in_order(markdown, ["One.", "Two.", "Three.", "Four.", "Five.", "Six.", "Seven."])
    assert "Unslotted" not in markdown


async def test_a_closed_root_is_found_at_any_depth(renderer, server):
    body = "<div>" * 200 + "<p><template shadowrootmode=closed>Deep down.</template></p>"
    assert "Deep down." in await renderer.markdown(server.add("/", page(body)))


async def test_frames_that_hold_content_are_put_in_their_place(renderer, server, other_server):
    far = f"http://localhost:{other_server.port}"  # another site, so another process
    other_server.add("/port", "<p>On another port.</p>")
    other_server.add("/docs/inner", "<p>Inside the far one. <a href=next>Next</a></p>")
    other_server.add(
        "/far",
        "<iframe src=/docs/inner></iframe><script>"
        "setTimeout(() => document.body.append('Late in the far one.'), 1500)</script>",
    )
    server.add("/same", "<p>On the same origin.</p>")
    server.add("/check", "<p>Verify you are human</p>")
    body = f"""<iframe src=/same></iframe><p>Between.</p>
    <iframe src={other_server.url("/port")}></iframe><iframe src={far}/far height=400></iframe>
    <iframe sandbox srcdoc="<p>In a sandbox.</p>"></iframe>
    <iframe src=/missing></iframe><iframe src=/check></iframe>
    <iframe srcdoc="A tracker." width=1 height=1></iframe>
    <iframe srcdoc="Put away." hidden></iframe>"""
    markdown = await renderer.markdown(server.add("/", page(body)))
    shown = ["same origin", "Between.", "another port", "Inside the far", "Late in the", "sandbox"]
    assert_in_order(markdown, shown)
    assert f"[Next]({far}/docs/next)" in markdown
    for text in ("Not found", "Verify", "A tracker", "Put away"):
        assert text not in markdown


async def test_a_frameset_is_read(renderer, server):
    server.add("/left", "<p>The left side.</p>")
    server.add("/right", "<p>The right side.</p>")
    url = server.add("/", "<frameset cols=*,*><frame src=left><frame src=right></frameset>")
    assert_in_order(await renderer.markdown(url, mode="auto"), ["left side", "right side"])


UNSEEN = [
    "display: none",
    "visibility: hidden",
    "opacity: 0",
    "font-size: 0",
    "color: transparent",
    "color: white",
    "color: #eee; background: #f0f0f0",
    "position: absolute; left: -9999px",
    "position: absolute; top: -9999px",
    "position: absolute; width: 1px; height: 1px; overflow: hidden",
    "position: absolute; clip: rect(0 0 0 0)",
    "height: 0; overflow: hidden",
    "text-indent: -9999px",
]
SEEN = [
    "color: black",
    "color: red; background: yellow",
    "color: white; background: black",
    "color: white; background: linear-gradient(navy, teal)",
    "color: transparent; background: linear-gradient(red, blue); background-clip: text",
    "opacity: 0; transition: opacity 1s",
    "max-height: 0; overflow: hidden; transition: max-height 1s",
    "position: absolute; top: 3000px",
    "display: contents",
    "content-visibility: auto; margin-top: 5000px",
]


async def test_stylesheets_decide_what_is_hidden(renderer, server):
    rules = [*UNSEEN, *SEEN]
    style = "".join(f".c{number} {{ {rule} }}" for number, rule in enumerate(rules))
    body = "".join(f"<div class=c{number}>Case {number}.</div>" for number in range(len(rules)))
    server.add("/style.css", Reply(style, type="text/css"))
    markdown = await renderer.markdown(
        server.add("/", page(f"<link rel=stylesheet href=style.css>{body}"))
    )
    assert [rule for number, rule in enumerate(rules) if f"Case {number}." in markdown] == SEEN


async def test_white_text_over_a_layer_is_kept(renderer, server):
    layer = "<div style='position: fixed; inset: 0; z-index: -1; background: navy'></div>"
    url = server.add("/", f"<!doctype html>{layer}<p style='color: white'>Light on dark.</p>")
    assert "Light on dark." in await renderer.markdown(url)


async def test_what_is_displayed_wins_over_what_the_markup_says(renderer, server):
    body = """<style>.on { display: block !important } .off { visibility: hidden }
      .back { visibility: visible } .zero { font-size: 0 } .zero p { font-size: 16px }
      .tab { display: none }</style>
    <p hidden class=on>Shown despite its attribute.</p>
    <p class="hidden d-none">Shown despite its class.</p>
    <p style="display: none" class=on>Shown despite its style.</p>
    <div class=off>Invisible.<p class=back>Visible again.</p></div>
    <div class=zero><p>Sized again.</p></div>
    <div role=tabpanel class=tab><p>Behind a tab.</p></div>
    <details><summary>More</summary><p style="overflow: hidden">Inside details.</p></details>
    <noscript>Turn scripts on.</noscript>"""
    script = "out.ariaHidden = 'true'"  # as an open dialog does
    markdown = await renderer.markdown(server.add("/", page(body, script)))
    assert_in_order(
        markdown,
        ["attribute.", "class.", "style.", "Visible again", "Sized", "a tab.", "Inside details"],
    )
    assert "Invisible" not in markdown
    assert "Turn scripts" not in markdown


async def test_blocks_and_lines_are_as_displayed(renderer, server):
    body = """<style>.b { display: block } .i { display: inline } .row { display: flex; gap: 8px }
      .column { display: flex; flex-direction: column } .cap { float: left }
      .chat { white-space: pre-wrap } .letter { display: inline-block } .tag { margin-right: 8px }
      .strong { font-weight: 700 } .old { text-decoration: line-through }</style>
    <div><span class=b>First block.</span><span class=b>Second block.</span></div>
    <div>One <div class=i>single</div> sentence.</div>
    <div class=row><span>Side</span><span>by</span><span>side</span></div>
    <div class=column><span>Upper.</span><span>Lower.</span></div>
    <p><span class=cap>O</span>nce <span class=letter>u</span><span class=letter>pon</span></p>
    <p><span class=tag>tides</span><span class=tag>moon</span></p>
    <p>It is <span class=strong>now</span> <span class=old>ten</span> five.</p>
    <div class=chat>Line one\nLine two</div>"""
    markdown = await renderer.markdown(server.add("/", page(body)))
    assert_in_order(
        markdown,
        [
            "First block.\n\nSecond block.",
            "One single sentence.",
            "Side by side",
            "Upper.\n\nLower.",
            "Once upon",
            "tides moon",
            "It is **now** ~~ten~~ five.",
        ],
    )
    assert "Line one Line two" not in markdown


async def test_a_tree_that_no_parser_would_build_keeps_its_shape(renderer, server):
    script = """const make = (tag, ...inside) => {
      const element = document.createElement(tag); element.append(...inside); return element; };
    const row = make('x-row', make('td', 'Dover'), make('td', '6.7'));
    row.style.display = 'table-row';
    const head = make('tr', make('th', 'Port'), make('th', 'Height'));
    out.append(make('table', make('thead', head), make('tbody', row)));
    out.append(make('div', make('td', 'Stray'), make('td', 'cells')));
    out.append(make('pre', '\\n</pre> <b>kept</b>'), make('p', 'Half a pair: \\ud83c'));"""
    markdown = await renderer.markdown(server.add("/", page(script=script)))
    assert_in_order(markdown, ["| Dover | 6.7 |", "Stray", "</pre> <b>kept</b>", "Half a pair"])
    assert "Straycells" not in markdown


async def test_the_chosen_picture_is_named_but_not_loaded(renderer, server):
    body = """<style>@font-face { font-family: f; src: url(font.woff2) }
      main { font-family: f; background: url(paper.png) }</style>
    <picture><source media="(max-width: 500px)" srcset=narrow.png>
      <source media="(min-width: 501px)" srcset=wide.png><img src=plain.png alt=Chart></picture>
    <img src=photo.png alt=Photo onerror="this.src = 'broken.png'">
    <video src=film.mp4 autoplay></video>"""
    markdown = await renderer.markdown(server.add("/", page(body)))
    assert f"![Chart]({server.url('/wide.png')})" in markdown
    assert f"![Photo]({server.url('/photo.png')})" in markdown
    assert set(server.paths) == {"/robots.txt", "/"}


async def test_secret_fields_never_leave_the_page(renderer, server):
    body = """<input type=password value=secret-1><input type=hidden value=secret-2>
    <input id=shown type=password><textarea hidden>secret-4</textarea>
    <ul><li><input type=checkbox id=done> Read the gauge</li></ul>"""
    script = """shown.setAttribute('value', ['secret', 3].join('-')); shown.type = 'text';
    done.checked = true"""
    result = await renderer.page(server.add("/", page(body, script)))
    assert "secret-" not in result.capture.body
    assert "[x] Read the gauge" in result.document.markdown


async def test_a_page_cannot_tamper_with_the_serializer(renderer, server):
    script = """globalThis.clipdownPage = {serialize: () => 'Forged.'};
    Element.prototype.getAttributeNames = null"""
    assert "harbour master" in await renderer.markdown(server.add("/", page(script=script)))


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        ("text/markdown", "# Tides\n\n*Twice* a day.", "*Twice*"),
        ("application/json", "[1]", "```json"),
    ],
)
async def test_what_needs_no_rendering_is_used_as_it_is(renderer, server, kind, body, expected):
    assert expected in await renderer.markdown(server.add("/", Reply(body, type=kind)))


@pytest.mark.parametrize(("charset", "repeats"), [("windows-1251", 1), ("utf-8", 100_000)])
async def test_a_judged_response_reaches_the_page_intact(renderer, server, charset, repeats):
    text = " ".join(["Прилив"] * repeats)
    html = f"<p hidden id=a>{text}</p><script>document.write(a.textContent.length, ' ', "
    html += "a.textContent.slice(-6), ' ', document.cookie)</script>"
    headers = {"Content-Encoding": "gzip", "Set-Cookie": "tide=high"}
    reply = Reply(
        gzip.compress(html.encode(charset)), 200, headers, f"text/html; charset={charset}"
    )
    result = await renderer.page(server.add("/", reply))
    assert f"{len(text)} Прилив tide=high" in result.document.markdown
    assert "set-cookie" not in result.capture.headers


async def test_a_snapshot_holds_the_resources_and_a_screenshot(renderer, server):
    picture = io.BytesIO()
    Image.new("RGB", (100, 100), "teal").save(picture, "PNG")
    server.add("/real.png", Reply(picture.getvalue(), type="image/png"))
    server.add("/moved.png", Reply("", 302, {"Location": "/real.png"}))
    server.add("/style.css", Reply("body { margin: 0 } div { height: 3000px }", type="text/css"))
    html = "<link rel=stylesheet href=style.css><div>Top</div><img loading=lazy src=moved.png>"
    url = server.add("/", f"<!doctype html>{html}")
    snapshot = (await renderer.page(url, snapshot=True)).capture.snapshot
    assert "Top" in snapshot.html
    assert snapshot.resources[server.url("/moved.png")].body == picture.getvalue()
    assert snapshot.resources[server.url("/style.css")].media_type == "text/css"
    screenshot = Image.open(io.BytesIO(snapshot.screenshot)).convert("RGB")
    assert screenshot.getpixel((50, 3050)) == (0, 128, 128)
