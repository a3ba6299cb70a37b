from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "a caption and alignment": (
        "<table><caption>Rain <b>2026</b></caption><tr><th>A</th><th "
        'style="text-align:right">B</th></tr><tr><td>1</td><td>2</td></tr></table>',
        "Rain **2026**\n\n| A | B |\n| --- | --: |\n| 1 | 2 |",
    ),
    "two header rows": (
        '<table><tr><th rowspan="2">Site</th><th colspan="2">Rain</th></tr><tr><th>May</th>'
        "<th>June</th></tr><tr><td>Mill</td><td>1</td><td>2</td></tr></table>",
        "| Site | Rain May | Rain June |\n| --- | --- | --- |\n| Mill | 1 | 2 |",
    ),
    "no header": (
        "<table><tr><td>a</td><td>b</td></tr><tr><td>1</td><td>2</td></tr></table>",
        "| | |\n| --- | --- |\n| a | b |\n| 1 | 2 |",
    ),
    "a bold first row": (
        '<table><tr><td><p><b>a</b></p></td><td><span style="font-weight:700">b</span></td>'
        "</tr><tr><td><p>1</p><p>3</p></td><td>2</td></tr></table>",
        "| **a** | **b** |\n| --- | --- |\n| 1<br>3 | 2 |",
    ),
    "an infobox": (
        '<table><tr><th colspan="2">Mill</th></tr><tr><th>Built</th><td>1902</td></tr><tr>'
        '<th colspan="2">Size</th></tr><tr><th>Height</th><td>9 m</td></tr></table>',
        "**Mill**\n\n| | |\n| --- | --- |\n| Built | 1902 |\n| Size | |\n| Height | 9 m |",
    ),
    "a header only": (
        "<table><tr><th>A</th><th>B</th></tr></table>",
        "| A | B |\n| --- | --- |",
    ),
    "one column": (
        "<table><tr><th>A</th></tr><tr><td>1</td></tr></table>",
        "| A |\n| --- |\n| 1 |",
    ),
    "a named column that is empty": (
        "<table><tr><th>A</th><th>B</th><th></th></tr><tr><td>1</td><td></td><td></td></tr>"
        "</table>",
        "| A | B |\n| --- | --- |\n| 1 | |",
    ),
    "spans that are not numbers, or to the end": (
        '<table><tr><th colspan="²">A</th><th colspan="0">B</th></tr><tr><td rowspan="0">'
        '1</td><td colspan="99999">2</td></tr><tr><td>3</td></tr></table>',
        "| A | B |\n| --- | --- |\n| 1 | 2 |\n| 1 | 3 |",
    ),
    "blocks in a cell": (
        '<table><tr><th>A</th><th>B</th></tr><tr><td><h3>T</h3><ol start="3"><li>x</li></ol>'
        "</td><td><pre>if a | b:\n  c</pre></td></tr></table>",
        "| A | B |\n| --- | --- |\n| **T**<br>3. x | `if a \\| b:`<br>`  c` |",
    ),
    "a table in a cell": (
        "<table><tr><th>A</th><th>B</th></tr><tr><td>x</td><td><table><tr><td>1</td><td>"
        "2</td></tr><tr><td>3</td><td>4</td></tr></table></td></tr></table>",
        "| A | B |\n| --- | --- |\n| x | 1 · 2<br>3 · 4 |",
    ),
    "ticks that are drawn": (
        "<table><tr><th>A</th><th>B</th><th>C</th><th>D</th></tr><tr><td><svg "
        'aria-label="Yes"></svg></td><td><i class="fa fa-check"></i></td><td><svg></svg>'
        '<span class="sr-only">No</span></td><td><input type="checkbox" checked></td></tr>'
        "</table>",
        "| A | B | C | D |\n| --- | --- | --- | --- |\n| Yes | ✓ | No | ☑ |",
    ),
    "a table of data inside a layout": (
        '<table><tr><td><a href="/">Home</a></td><td><h2>T</h2><table><tr><td>a</td><td>'
        "b</td></tr><tr><td>1</td><td>2</td></tr></table></td></tr></table>",
        "[Home](https://site.example/)\n\n## T\n\n| | |\n| --- | --- |\n| a | b |\n| 1 | 2 |",
    ),
    "a forum's posts": (
        "<table><tr><td>Ann</td><td><blockquote>Dry?</blockquote>No.</td></tr><tr><td>"
        "Bob</td><td>Wet.</td></tr></table>",
        "Ann\n\n> Dry?\n\nNo.\n\nBob Wet.",
    ),
    "a data grid with pinned columns": (
        '<div role="grid"><div><div role="row" aria-rowindex="2"><div role="gridcell">1</div>'
        '</div><div role="row" aria-rowindex="1"><div role="columnheader">A</div></div></div>'
        '<div><div role="row" aria-rowindex="1"><div role="columnheader">B</div></div><div '
        'role="row" aria-rowindex="2"><div role="gridcell">2</div></div></div></div>',
        "| A | B |\n| --- | --- |\n| 1 | 2 |",
    ),
    "a header that scrolls apart from its body": (
        "<div><table><thead><tr><th>A</th><th>B</th></tr></thead></table></div><div><table>"
        "<tr><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table></div>",
        "| A | B |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |",
    ),
    "invisible cells keep their column": (
        '<table><tr><th class="sr-only">A</th><th>B</th><th>C</th></tr><tr><td>1</td><td '
        'style="visibility:hidden">x</td><td hidden>x</td><td>3</td></tr></table>',
        "| A | B | C |\n| --- | --- | --- |\n| 1 | | 3 |",
    ),
    "a table made by css": (
        '<div style="display:table"><div style="display:table-row"><div '
        'style="display:table-cell">a</div><div style="display:table-cell">b</div></div><div '
        'style="display:table-row"><div style="display:table-cell">1</div><div '
        'style="display:table-cell">2</div></div></div>',
        "| | |\n| --- | --- |\n| a | b |\n| 1 | 2 |",
    ),
}


@examples(EXAMPLES)
def test_tables_become_grids_or_paragraphs(html, markdown):
    assert markdown_of(html) == markdown
