from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "named panels out of order": (
        '<div role="tablist"><button role="tab" aria-controls="b">B</button><button '
        'role="tab" aria-controls="a">A</button></div><div id="a" role="tabpanel" '
        'style="display:none">one</div><div id="b" role="tabpanel" class="hidden">two</div>',
        "**A**\n\none\n\n**B**\n\ntwo",
    ),
    "panels that name their tabs": (
        '<div><div role="tablist"><b role="tab" id="t">A</b></div></div><p>Pick.</p><div '
        'role="tabpanel" aria-labelledby="t" hidden>one</div>',
        "Pick.\n\n**A**\n\none",
    ),
    "docusaurus": (
        '<div><ul role="tablist"><li role="tab">Python</li><li role="tab">Go</li></ul><div '
        'class="margin-top--md"><div role="tabpanel"><pre>a</pre></div><div role="tabpanel" '
        "hidden><pre>b</pre></div></div></div>",
        "**Python**\n\n```\na\n```\n\n**Go**\n\n```\nb\n```",
    ),
    "vitepress": (
        '<div class="vp-code-group"><div class="tabs"><input type="radio"><label>npm</label>'
        '<input type="radio"><label>yarn</label></div><div class="blocks"><div '
        'class="language-sh active"><span class="lang">sh</span><pre>a</pre></div><div '
        'class="language-sh"><pre>b</pre></div></div></div>',
        "**npm**\n\n```sh\na\n```\n\n**yarn**\n\n```sh\nb\n```",
    ),
    "bootstrap": (
        '<ul class="nav nav-tabs"><li><a href="#a" data-toggle="tab">A</a></li><li><a '
        'href="#b" data-toggle="tab">B</a></li></ul><div class="tab-content"><div '
        'class="tab-pane" id="a">one</div><div class="tab-pane" id="b" style="display:none">'
        "two</div></div>",
        "**A**\n\none\n\n**B**\n\ntwo",
    ),
    "sphinx-design": (
        '<div class="sd-tab-set"><input type="radio"><label class="sd-tab-label">A</label>'
        '<div class="sd-tab-content">one</div></div>',
        "**A**\n\none",
    ),
    "panels that are not in the page": (
        '<div role="tablist"><button role="tab">A</button><button role="tab" '
        'aria-selected="true">B</button></div><div role="tabpanel">two</div>',
        "A\n\n**B**\n\ntwo",
    ),
}


@examples(EXAMPLES)
def test_every_panel_is_kept_under_its_label(html, markdown):
    assert markdown_of(html) == markdown
