"""Virtual lists of every build that is in use, and feeds without end."""

import re

import pytest

from tests.support.late_pages import page, serve_routes
from tests.support.rendering import SHARED_LOOP

pytestmark = SHARED_LOOP

COUNT = 200
BOX = """<style>p { height: 40px; margin: 0 }</style>
<div id=box style='height: 400px; overflow: auto'>%s</div>"""
SIZER = BOX % "<div id=list style='position: relative; height: 8000px'></div>"
# `shown()` is the rows that belong in the DOM now, and `placed` puts one at its height.
TOOLS = """
const range = (from, to) => Array.from({length: Math.max(0, to - from)}, (_, at) => from + at);
const shown = (top = box.scrollTop / 40 | 0) =>
  range(Math.max(0, top - 2), Math.min(200, top + 13));
const placed = (row, text = `Row ${row}`) =>
  `<p style="position: absolute; top: ${row * 40}px">${text}</p>`;
const plain = (rows) => rows.map((row) => `<p>Row ${row}</p>`).join('');
const paint = (rows = shown()) => list.innerHTML = rows.map((row) => placed(row)).join('');
"""
BUILDS = {
    "drawn in the next frame": (SIZER, "draw = () => requestAnimationFrame(() => paint())"),
    "drawn once scrolling stops": (
        SIZER,
        "let timer; draw = () => { clearTimeout(timer); timer = setTimeout(paint, 400) }",
    ),
    "recycled out of order": (
        SIZER,
        """paint(range(0, 15));
        draw = () => { for (const row of shown()) {
          const node = list.children[row % 15];
          node.style.top = `${row * 40}px`; node.firstChild.data = `Row ${row}`; } }""",
    ),
    "invisible until measured, and emptied before they leave": (
        SIZER,
        """draw = () => {
          for (const node of [...list.children]) { node.remove(); node.textContent = '' }
          paint(); const rows = [...list.children];
          for (const node of rows) node.style.visibility = 'hidden';
          requestAnimationFrame(() => rows.forEach((node) => node.style.visibility = '')) }""",
    ),
    "rebuilt with its wrappers": (
        BOX % "",
        """draw = () => box.innerHTML = `<div style="height: 8000px; box-sizing: border-box;
          padding-top: ${shown()[0] * 40}px"><div>${plain(shown())}`""",
    ),
    "emptied in place": (
        BOX % ("<p></p>" * COUNT),
        """draw = () => [...box.children].forEach((node, row) => {
          const text = shown().includes(row) ? `Row ${row}` : '';
          if (node.textContent !== text) node.textContent = text })""",
    ),
    "headings that stay while their text comes and goes": (
        BOX % ("<div style='height: 40px'><b>Item</b><div></div></div>" * COUNT),
        """draw = () => {}; [...box.children].forEach((node, row) => {
          const show = (entries) =>
            node.lastChild.textContent = entries.at(-1).isIntersecting ? `Row ${row}` : '';
          new IntersectionObserver(show, {root: box}).observe(node) })""",
    ),
    "fetched by the page, behind placeholders": (
        SIZER,
        """const pages = new Map();
        const load = async (page) => { await get(page, 150); pages.set(page, true); draw() };
        draw = () => list.innerHTML = shown().map((row) => {
          const page = row / 50 | 0;
          if (!pages.has(page)) { pages.set(page, false); load(page) }
          return placed(row, pages.get(page) ? undefined : 'Loading…');
        }).join('')""",
    ),
    "inside a closed shadow root": (
        "<div id=host></div>",
        f"""const root = host.attachShadow({{mode: 'closed'}}); root.innerHTML = `{SIZER}`;
        globalThis.box = root.querySelector('#box'); globalThis.list = root.querySelector('#list');
        draw = () => paint()""",
    ),
    "a chat that loads its past and forgets its end": (
        BOX % "",
        """let first = 160, busy;
        const fill = () => box.innerHTML = plain(range(first, first + 40));
        fill(); box.style.overflowAnchor = 'none'; box.scrollTop = 1200;
        draw = async () => {
          const up = box.scrollTop < 50 && first > 0, down = box.scrollTop > 1150 && first < 160;
          if (busy || !(up || down)) return;
          const step = up ? -20 : 20; busy = true; await get('', 10); first += step;
          const top = box.scrollTop; fill(); box.scrollTop = top - step * 40; busy = false;
        }""",
    ),
    "laid out from the bottom": (
        BOX % "<div id=list style='position: relative; flex: 0 0 8000px'></div>",
        """box.style.cssText += 'display: flex; flex-direction: column-reverse';
        draw = () => paint(shown((7600 + box.scrollTop) / 40 | 0))""",
    ),
}


def serve_list(server, body, script):
    serve_routes(server)
    return server.add("/", page(body, f"{TOOLS} let draw; {script}; box.onscroll = draw; draw()"))


@pytest.mark.parametrize("name", BUILDS)
async def test_each_row_comes_once_and_in_order(renderer, server, name):
    markdown = await renderer.markdown(serve_list(server, *BUILDS[name]))
    assert re.findall(r"^Row (\d+)$", markdown, re.M) == [str(row) for row in range(COUNT)]
    assert "Loading" not in markdown


async def test_rows_that_say_the_same_are_all_kept(renderer, server):
    script = """draw = () => list.innerHTML =
      shown().map((row) => placed(row, row % 50 ? 'Agreed' : 'Why')).join('')"""
    markdown = await renderer.markdown(serve_list(server, SIZER, script))
    assert re.findall("Agreed|Why", markdown) == (["Why"] + ["Agreed"] * 49) * 4


async def test_rows_that_never_come_are_reported(renderer, server):
    script = "draw = () => paint(shown().filter((row) => row < 60 || row > 120))"
    document = await renderer.read(serve_list(server, SIZER, script))
    assert "Row 199" in document.markdown
    assert document.warnings == ("Some rows of a long list could not be read.",)


async def test_two_lists_in_one_scroller_are_both_whole(renderer, server):
    half = "<div style='position: relative; height: 4000px'></div>"
    script = """draw = () => box.querySelectorAll('div').forEach((half, which) => {
      const rows = shown().filter((row) => (row / 100 | 0) === which);
      half.innerHTML = rows.map((row) => placed(row % 100, `Row ${row}`)).join('') })"""
    markdown = await renderer.markdown(serve_list(server, BOX % (half * 2), script))
    assert re.findall(r"Row (\d+)", markdown) == [str(row) for row in range(COUNT)]


async def test_an_endless_feed_stops_at_its_bound_and_says_so(renderer, server):
    script = """let post = 0; onscroll = () => {
      if (scrollY + innerHeight < document.body.scrollHeight - 50) return;
      add(`Post ${post++}`); out.lastChild.style.height = '1000px';
    }; onscroll(); onscroll()"""
    document = await renderer.read(server.add("/", page(script=script)))
    posts = re.findall(r"Post (\d+)", document.markdown)
    assert posts == [str(post) for post in range(len(posts))]
    assert 100 <= len(posts) < 150
    assert document.warnings == (
        "The page loads more whenever it is scrolled. Reading stopped after 100 loads.",
    )
