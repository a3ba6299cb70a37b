from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "github": (
        '<div class="markdown-heading"><h2>A</h2><a id="user-content-a" class="anchor" '
        'aria-label="Permalink: A" href="#a"><svg></svg></a></div>',
        "## A",
    ),
    "marks": (
        '<h2><a href="#a">#</a> A</h2><h2>B<a class="hash-link" href="#b">&#8203;</a></h2>'
        '<h2>C <a href="https://site.example/#c">🔗</a></h2><h2>D<a href="#d">Permalink</a>'
        '</h2><h2><a href="#e">E<span>#</span></a></h2>',
        "## A\n\n## B\n\n## C\n\n## D\n\n## E",
    ),
    "starlight": (
        '<div><h2 id="a">A</h2><a class="sl-anchor-link" href="#a"><span class="sr-only">'
        "Section titled “A”</span></a></div>",
        "## A",
    ),
    "a mark that is part of the words": (
        '<h2>§ 3 on <a href="#x">link rot</a> in C#</h2>',
        "## § 3 on [link rot](https://site.example/docs/a/#x) in C#",
    ),
    "code stays and bold goes": (
        "<h2><b>The <code>a_b</code> <em>call</em></b></h2>",
        "## The `a_b` *call*",
    ),
    "a heading that was never closed": (
        "<h2>A<p>B</p><ul><li>C</li></ul>",
        "## A\n\nB\n\n- C",
    ),
    "a permalink in words": (
        '<h3>A<a href="#a">Permalink to A</a></h3>',
        "### A",
    ),
}


@examples(EXAMPLES)
def test_headings_lose_only_their_permalinks(html, markdown):
    assert markdown_of(html) == markdown
