"""A page that gets its look in every way that a saved copy tends to lose."""
# ruff: noqa: E501 - markup

import io
from pathlib import Path

from PIL import Image

from tests.support.pages import PROSE
from tests.support.server import Reply

FONT = next(Path("/usr/share/fonts").rglob("*Mono*.ttf"))


def png(color, size=(120, 80)):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "PNG")
    return file.getvalue()


def picture(color, size=(120, 80)):
    return Reply(png(color, size), type="image/png")


def _svg(content):
    return Reply(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{content}</svg>',
        type="image/svg+xml",
    )


_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Gauges</title>
<link rel="stylesheet" href="css/site.css"><link rel="stylesheet" href="OTHER/far.css">
<style id="injected"></style>
<style>.short { --edge: 6px solid teal; border: var(--edge); border-left-color: red }
@media (400px<width) { h1 { color: navy } } tide-card:not(:defined) { display: none }</style>
<main><h1>Gauges</h1><p>PROSE</p><p class="short">A shorthand with a variable</p>
<p class="injected">A rule from insertRule</p><p class="adopted">An adopted sheet</p>
<p class="imported">An import in a layer</p><p class="far">Another origin's sheet</p>
<p class="font">A web font</p><div class="tile"></div><div class="mask"></div>
<p><img src="img/red.png" alt="Red"> <img srcset="img/dense.png 2x" alt="Dense">
<picture><source media="(min-width: 900px)" srcset="img/wide.png"><img src="img/red.png" alt="Wide"></picture>
<img id="blob" alt="Made by a script"> <img src="img/missing.png" alt="" width="40" height="40">
<svg width="80" height="80"><use href="img/sprite.svg#dot"/></svg>
<canvas width="120" height="80"></canvas></p>
<tide-card>Slotted</tide-card><div id="closed"></div>
<iframe src="frame.html"></iframe><iframe src="OTHER/frame.html"></iframe>
<form><input name="attributes"><input type="password" value="first-secret"><input type="checkbox">
<input type="hidden" value="token-secret"><select><option>Ebb<option>Flood</select><textarea></textarea></form>
<pre>

  two blank lines &lt;b&gt;</pre><noscript>Turn scripts on</noscript></main>
<script>
const $ = (css) => document.querySelector(css);
const sheet = (css) => { const made = new CSSStyleSheet(); made.replaceSync(css); return made; };
$("#injected").sheet.insertRule(".injected { background: gold }");
document.adoptedStyleSheets = [sheet(".adopted { background: plum }")];
customElements.define("tide-card", class extends HTMLElement {
  connectedCallback() {
    const root = this.attachShadow({mode: "open"});
    root.adoptedStyleSheets = [sheet(":host { display: block; background: skyblue; padding: 9px }")];
    root.innerHTML = "<b>In the shadow:</b> <slot></slot>";
  }
});
$("#closed").attachShadow({mode: "closed"}).innerHTML = "<p style='background: coral'>Closed root</p>";
$(".adopted").append(Object.assign(document.createElement("div"), {textContent: "A block in it"}));
const pen = $("canvas").getContext("2d");
pen.fillStyle = "purple"; pen.fillRect(10, 10, 100, 60);
$("canvas").toBlob((blob) => { $("#blob").src = URL.createObjectURL(blob); });
$("[name=attributes]").value = "typed"; $("[type=password]").value = "second-sec" + "ret";
$("[type=checkbox]").checked = true; $("select").value = "Flood"; $("textarea").value = "\\nA <note>";
</script>"""
_SITE = """@import url("deep/more.css") layer(base) screen;
@font-face { font-family: Gauge; src: url(../gauge.eot), url(../gauge.ttf) }
.font { font: 28px Gauge } .tile { height: 50px; background: url(../img/green.png) }
.mask { height: 50px; width: 50px; background: brown; mask: url(../img/round.svg) }
.unused { background: url(../img/unused.png) }"""


def serve_exhibit(server, other):
    server.routes |= {
        "/css/site.css": Reply(_SITE, type="text/css"),
        "/css/deep/more.css": Reply(
            ".imported { background: url(../../img/wide.png) }", type="text/css"
        ),
        "/gauge.ttf": Reply(FONT.read_bytes(), type="font/ttf"),
        "/img/red.png": picture("red"),
        "/img/green.png": picture("green"),
        "/img/wide.png": picture("orange", (200, 80)),
        "/img/dense.png": picture("blue", (240, 160)),
        "/img/round.svg": _svg('<circle cx="5" cy="5" r="5"/>'),
        "/img/sprite.svg": _svg(
            '<symbol id="dot" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="olive"/></symbol>'
        ),
        "/frame.html": '<body bgcolor="khaki">The same origin <img src="img/green.png">',
    }
    other.add("/far.css", Reply(".far { background: url(far.png); color: white }", type="text/css"))
    other.add("/far.png", picture("black"))
    other.add("/frame.html", '<body bgcolor="pink">Another origin <img src="far.png">')
    return server.add("/", _PAGE.replace("OTHER", other.origin).replace("PROSE", PROSE))
