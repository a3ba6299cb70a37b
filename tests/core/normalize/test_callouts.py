from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "docusaurus": (
        '<div class="theme-admonition theme-admonition-danger admonition_x alert '
        'alert--danger"><div class="admonitionHeading_x"><span><svg></svg></span>danger</div>'
        "<div><p>A</p></div></div>",
        "> [!CAUTION]\n> **danger**\n>\n> A",
    ),
    "vitepress": (
        '<div class="tip custom-block"><p class="custom-block-title">TIP</p><p>A</p></div>',
        "> [!TIP]\n> A",
    ),
    "starlight": (
        '<aside class="starlight-aside starlight-aside--caution"><p '
        'class="starlight-aside__title" aria-hidden="true">Mind it</p><div><p>A</p></div>'
        "</aside>",
        "> [!CAUTION]\n> **Mind it**\n>\n> A",
    ),
    "mkdocs, folded": (
        '<details class="warning"><summary>Warning</summary><p>A</p></details>',
        "> [!WARNING]\n> A",
    ),
    "mdn": (
        '<div class="notecard note"><p><strong>Note:</strong> A</p></div>',
        "> [!NOTE]\n> A",
    ),
    "a sentence that begins with the word": (
        '<div class="note"><p><b>Note</b> that A.</p></div>',
        "> [!NOTE]\n> **Note** that A.",
    ),
    "quarto": (
        '<div class="callout callout-style-default callout-important"><div '
        'class="callout-header"><div class="callout-title-container">Important</div></div>'
        '<div class="callout-body"><ul><li>A</li></ul></div></div>',
        "> [!IMPORTANT]\n>\n> - A",
    ),
    "obsidian": (
        '<div class="callout" data-callout="tip"><div class="callout-title">Try</div><div '
        'class="callout-content">A</div></div>',
        "> [!TIP]\n> **Try**\n>\n> A",
    ),
    "bootstrap": (
        '<div class="alert alert-warning" role="alert">A</div>',
        "> [!WARNING]\n> A",
    ),
    "gitbook": (
        '<div class="hint hint-info"><p>A</p></div>',
        "> [!NOTE]\n> A",
    ),
    "confluence": (
        '<div class="confluence-information-macro confluence-information-macro-tip"><div><p>'
        "A</p></div></div>",
        "> [!TIP]\n> A",
    ),
    "ghost": (
        '<div class="kg-card kg-callout-card"><div class="kg-callout-emoji">💡</div><div '
        'class="kg-callout-text">A</div></div>',
        "> [!NOTE]\n> A",
    ),
    "doxygen": (
        '<dl class="section warning"><dt>Warning</dt><dd>A</dd></dl>',
        "> [!WARNING]\n> A",
    ),
    "docbook": (
        '<div class="note"><table><tr><td rowspan="2"><img alt="[Note]" src="note.png"></td>'
        "<th>Note</th></tr><tr><td><p>A</p></td></tr></table></div>",
        "> [!NOTE]\n> A",
    ),
    "a whole page classed as a note": (
        '<div class="note"><h1>T</h1><p>A</p></div>',
        "# T\n\nA",
    ),
    "a quotation that only looks like an alert": (
        "<blockquote>[!NOTE]<br>A</blockquote>",
        "> \\[!NOTE]  \n> A",
    ),
    "css modules": (
        '<div class="Callout_root__x Callout_warning__y"><div>⚠️</div><div>A</div></div>',
        "> [!WARNING]\n> A",
    ),
    "in a table's cell": (
        '<table><tr><th>A</th></tr><tr><td><div class="admonition warning"><p '
        'class="admonition-title">Warning</p><p>B</p></div></td></tr></table>',
        "| A |\n| --- |\n| Warning: B |",
    ),
}


@examples(EXAMPLES)
def test_callouts_become_alerts(html, markdown):
    assert markdown_of(html) == markdown
