"""What only the extension asks of the shared scripts: excerpts, and lists in the person's tab."""

import json
import re

import pytest

from clipdown.models import Capture
from clipdown.options import Options
from clipdown.pipeline import convert_capture
from clipdown.sources.browser.scripts import shared_script
from tests.support.apps import ROWS, serve_app
from tests.support.late_pages import page
from tests.support.rendering import SHARED_LOOP

pytestmark = SHARED_LOOP

SCRIPTS = "".join(map(shared_script, ("serialize.js", "rows.js", "collect.js")))
BODY = """
<ol start=3><li>Low water</li><li id=flood>Flood tide</li><li id=high>High water</li></ol>
<table><thead><tr><th>Port<th>Height<th>Time</thead><tbody>
<tr><td>Calais<td>7 m<td>noon<tr id=row><td>Dover<td id=height>6 m<td id=time>dusk</table>
<div class=language-python><pre><code id=code>low = 1\nhigh = 2\nrange = 3</code></pre></div>
<p id=words>Spring tides are <b id=bold>the highest</b> of all.</p>
<div id=host><template shadowrootmode=open><p>In a component.</p></template></div>"""
RANGE = """const range = (from, start, to, end) => {
  const made = new Range(); made.setStart(from.firstChild, start); made.setEnd(to.firstChild, end);
  return made; };"""
EXCERPTS = {
    "range(flood, 6, high, 4)": "4. tide\n5. High",
    "range(flood, 0, flood, 5)": "Flood",
    "high": "5. High water",
    "range(height, 0, time, 4)": "| Port | Height | Time |\n| --- | --- | --- |\n| | 6 m | dusk |",
    "range(height, 0, height, 3)": "6 m",
    "row": "| Port | Height | Time |\n| --- | --- | --- |\n| Dover | 6 m | dusk |",
    "range(code, 8, code, 16)": "```python\nhigh = 2\n```",
    "range(words, 7, bold, 8)": "tides are **the high**",
    "host": "In a component.",
}


async def run_in(renderer, server, html, code):
    """The value of `code`, run in the page beside the shared scripts."""
    results = []
    server.add("/result", lambda handler: results.append(json.loads(handler.body)) or "")
    script = f"""{SCRIPTS}; onload = async () => {{
      const body = JSON.stringify(await (async () => {{ {code} }})());
      await fetch('/result', {{method: 'POST', body}}); document.body.id = 'done'; }}"""
    server.add("/scripts.js", script)
    # In a frame of its own that is out of sight, so that the renderer does not scroll it too.
    server.add("/inner/", f"{html}<script src=/scripts.js></script>")
    frame = "<iframe src=/inner/ width=290 height=600></iframe>"
    await renderer.read(server.add("/", page(frame)), wait_for="#done")
    return results[0]


async def test_an_excerpt_keeps_its_structure(renderer, server):
    code = f"{RANGE} return [{', '.join(EXCERPTS)}].map((part) => clipdownPage.serialize(part))"
    found = {}
    for part, html in zip(EXCERPTS, await run_in(renderer, server, BODY, code), strict=True):
        markdown = convert_capture(Capture(html, excerpt=True), Options()).document.markdown
        found[part] = re.sub("  +", " ", markdown).strip()
    assert found == EXCERPTS


async def test_the_limit_on_length_is_an_error(renderer, server):
    code = "try { clipdownPage.serialize(null, {maxLength: 99}) } catch (e) { return e.name }"
    assert await run_in(renderer, server, BODY, code) == "RangeError"


async def test_a_list_is_collected_and_its_position_put_back(renderer, server):
    url = serve_app(server, "react-window")
    code = """let list; while (!(list = document.querySelector('[role=list]')))
      await new Promise(requestAnimationFrame);
    list.scrollTop = 12345;
    const {lists, warnings} = await clipdownLists.collect({seconds: 60});
    return [clipdownPage.serialize(null, {lists}), warnings, list.scrollTop]"""
    html = f"<!doctype html><div id=root></div><script type=module src={url}main.js></script>"
    text, warnings, position = await run_in(renderer, server, html, code)
    assert re.findall(r"Reading (\d+)", text) == [str(row) for row in range(ROWS)]
    assert (warnings, position) == ([], 12345)


@pytest.mark.parametrize(
    ("blank", "scrolls"),
    [("", 0), ("<div style='height: 2000px'></div>", 2)],
    ids=["plain", "blank"],
)
async def test_an_ordinary_page_is_not_scrolled_through(renderer, server, blank, scrolls):
    article = "<p>A line of the article.</p>" * 200
    html = f"""<!doctype html><div style="display: flex"><aside>Menu</aside>
    <main>{article}{blank}{article}</main></div>"""
    code = """let scrolls = 0; addEventListener('scroll', (event) => scrolls += !event.isTrusted);
    await clipdownLists.collect(); return [scrolls, scrollY]"""
    assert await run_in(renderer, server, html, code) == [scrolls, 0]
