from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "github": (
        '<p>A<sup><a href="#user-content-fn-1" id="user-content-fnref-1" data-footnote-ref>'
        '1</a></sup></p><section data-footnotes><h2 class="sr-only">Footnotes</h2><ol><li '
        'id="user-content-fn-1"><p>B <a href="#user-content-fnref-1" data-footnote-backref>'
        "↩</a></p></li></ol></section>",
        "A[^1]\n\n[^1]: B",
    ),
    "markdown-it": (
        '<p>A<sup class="footnote-ref"><a href="#fn1" id="fnref1">[1]</a></sup> C<sup '
        'class="footnote-ref"><a href="#fn1" id="fnref1:1">[1:1]</a></sup></p><hr '
        'class="footnotes-sep"><section><ol><li id="fn1"><p>B <a href="#fnref1" '
        'class="footnote-backref">↩︎</a></p></li></ol></section>',
        "A[^1] C[^1]\n\n[^1]: B",
    ),
    "sphinx": (
        '<p>A<a class="footnote-reference" href="#f" id="id1" role="doc-noteref"><span>'
        '[</span>1<span>]</span></a> <a href="#c" id="id2" role="doc-biblioref">[Ab99]</a>'
        '</p><aside class="footnote" id="f" role="note"><span class="label">[<a '
        'role="doc-backlink" href="#id1">1</a>]</span><p>B</p></aside><div class="citation" '
        'id="c"><span class="label">[<a role="doc-backlink" href="#id2">Ab99</a>]</span><p>'
        "C</p></div>",
        "A[^1] [^ab99]\n\n[^1]: B\n\n[^ab99]: C",
    ),
    "old docutils": (
        '<p>A<a class="footnote-reference" href="#f" id="r">[1]</a></p><table '
        'class="docutils footnote" id="f"><tr><td class="label"><a class="fn-backref" '
        'href="#r">[1]</a></td><td>B</td></tr></table>',
        "A[^1]\n\n[^1]: B",
    ),
    "a definition list": (
        '<p>A<a class="footnote-reference" href="#f">1</a></p><dl><dt id="f"><span>1</span>'
        "</dt><dd><p>B</p></dd></dl>",
        "A[^1]\n\n[^1]: B",
    ),
    "substack": (
        '<p>A<a class="footnote-anchor" id="footnote-anchor-1" '
        'href="https://site.example/docs/a/#footnote-1">1</a></p><div class="footnote"><a '
        'id="footnote-1" href="#footnote-anchor-1" class="footnote-number">1</a><div '
        'class="footnote-content"><p>B</p><p>C</p></div></div>',
        "A[^1]\n\n[^1]: B\n\n    C",
    ),
    "google docs": (
        '<p>A<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup></p><hr><div><p><a '
        'href="#ftnt_ref1" id="ftnt1">[1]</a><span>&nbsp;B</span></p></div>',
        "A[^1]\n\n[^1]: B",
    ),
    "asciidoctor": (
        '<p>A<sup class="footnote">[<a id="_footnoteref_1" href="#_footnotedef_1">1</a>'
        ']</sup></p><div id="footnotes"><hr><div class="footnote" id="_footnotedef_1"><a '
        'href="#_footnoteref_1">1</a>. B</div></div>',
        "A[^1]\n\n[^1]: B",
    ),
    "an essay with notes between line breaks": (
        '<p>A [<a href="#f1n">1</a>] C [<a href="#f2n">2</a>]</p><p>Notes<br><br>[<a '
        'name="f1n">1</a>] B<br><br>[<a name="f2n">2</a>] D</p>',
        "A [^1] C [^2]\n\nNotes\n\n[^1]: B\n\n[^2]: D",
    ),
    "several in one superscript": (
        '<p>A<sup><a href="#r1">1</a>,<a href="#r2">2</a></sup></p><ol><li id="r1">B</li><li '
        'id="r2">C</li><li>D</li></ol>',
        "A[^1],[^2]\n\n[^1]: B\n\n[^2]: C\n\n3. D",
    ),
    "a symbol for a mark": (
        '<p>A<a href="#n"><sup>*</sup></a>(x)</p><p id="n">* B</p>',
        "A[^n1]\\(x)\n\n[^n1]: B",
    ),
    "a note that begins with its own number": (
        '<p>A<sup><a href="#n">1</a></sup></p><ol><li id="n">1.5 litres</li></ol>',
        "A[^1]\n\n[^1]: 1.5 litres",
    ),
    "two lists that both count from one": (
        '<p>A<sup><a href="#a">1</a></sup> C<sup><a href="#b">1</a></sup></p><p id="a">B</p>'
        '<p id="b">D</p>',
        "A[^1] C[^n1]\n\n[^1]: B\n\n[^n1]: D",
    ),
    "a hidden list for pop-ups": (
        '<p>A<sup><a href="#fn1">1</a></sup></p><ol style="display:none"><li id="fn1">B</li></ol>',
        "A[^1]\n\n[^1]: B",
    ),
    "arxiv": (
        '<p>A<span class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">1</sup>'
        '<span class="ltx_note_outer"><span class="ltx_note_content"><sup '
        'class="ltx_note_mark">1</sup><span class="ltx_tag ltx_tag_note">1</span>B</span>'
        "</span></span> C</p>",
        "A[^1] C\n\n[^1]: B",
    ),
    "a marker whose note is missing": (
        '<p>A<sup><a href="#fn1">1</a></sup></p>',
        "A<sup>[1](https://site.example/docs/a/#fn1)</sup>",
    ),
    "a numbered link to a section": (
        '<p>See <a href="#s">[2]</a></p><section id="s"><h2>Two</h2></section>',
        "See [\\[2\\]](https://site.example/docs/a/#s)\n\n## Two",
    ),
    "a page cannot forge a note": (
        '<p>A<sup data-footnote="x]<script>">1</sup></p><div data-note="x]<script>">B</div>',
        "A<sup>1</sup>\n\nB",
    ),
    "brackets in elements of their own": (
        '<p>A<a href="#f" id="r" role="doc-noteref">1</a></p><aside id="f"><span><span>'
        '[</span><a role="doc-backlink" href="#r">1</a><span>]</span></span><p>B</p></aside>',
        "A[^1]\n\n[^1]: B",
    ),
    "a note in a quotation, cited from a table": (
        '<table><tr><th>A<sup><a href="#n">1</a></sup></th></tr></table><blockquote><p>Q</p>'
        '<p id="n">B</p></blockquote>',
        "| A[^1] |\n| --- |\n\n> Q\n\n[^1]: B",
    ),
    "a note in a table's footer": (
        '<table><tr><th>A</th><th>B</th></tr><tr><td>1<sup><a href="#n">a</a></sup></td><td>'
        '2</td></tr><tfoot><tr><td colspan="2"><p id="n"><sup>a</sup> C</p></td></tr></tfoot>'
        "</table>",
        "| A | B |\n| --- | --- |\n| 1[^a] | 2 |\n\n[^a]: C",
    ),
    "notes in the rows of a table": (
        '<p>A<sup><a href="#n">1</a></sup></p><table><tr id="n"><td>1.</td><td>B</td></tr></table>',
        "A[^1]\n\n[^1]: B",
    ),
}


@examples(EXAMPLES)
def test_notes_become_footnotes(html, markdown):
    assert markdown_of(html) == markdown
