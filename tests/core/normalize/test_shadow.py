from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "slots": (
        '<x-a><template shadowrootmode="open"><h2><slot name="t">x</slot></h2><p><slot>'
        '</slot></p></template>one <b>two</b> <span slot="t">T</span></x-a>',
        "## T\n\none **two**",
    ),
    "a slot passed on to an inner component": (
        '<x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open"><p>B '
        "<slot></slot></p></template><slot></slot></x-b></template>A</x-a>",
        "B A",
    ),
    "streamed content takes its place": (
        '<p>A</p><template id="B:0"></template><p>Loading…</p><p>D</p><div hidden id="S:0">'
        '<p>B</p><template id="P:1"></template></div><div hidden id="S:1"><p>C</p></div>',
        "A\n\nB\n\nC\n\nD",
    ),
    "a boundary with no fallback": (
        '<br><template id="B:0"></template><p>Please wait for the kettle.</p><div hidden '
        'id="S:0"><p>A</p></div>',
        "A\n\nPlease wait for the kettle.",
    ),
    "streamed rows": (
        '<table><tr><th>A</th><th>B</th></tr><template id="B:0"></template></table><table '
        'hidden><tbody id="S:0"><tr><td>1</td><td>2</td></tr></tbody></table>',
        "| A | B |\n| --- | --- |\n| 1 | 2 |",
    ),
}


@examples(EXAMPLES)
def test_templates_show_what_a_browser_would(html, markdown):
    assert markdown_of(html) == markdown
