from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "styles that hide": (
        '<p>A<span style="DISPLAY : none !important">x</span><span style="visibility:hidden">'
        'x</span><span style="font-size:0">x</span><span style="opacity:0">x</span><span '
        'style="position:absolute;left:-9999px">x</span><span style="color:transparent">'
        'x</span><span style="color:#fff;background:white">x</span><span '
        'style="clip:rect(0,0,0,0)">x</span><span style="font-size:1px">x</span></p><div '
        'style="height:0;overflow:hidden">x</div>',
        "A",
    ),
    "white on a page with no colours": (
        '<p>A</p><p style="color:white">x</p><div style="background:#000"><p '
        'style="color:white">B</p></div>',
        "A\n\nB",
    ),
    "a style sheet that hides": (
        "<style>.a, #b {display:none} .c {display:none} .c.on {display:block} @media print "
        '{.d {display:none}}</style><p class="a">x</p><p id="b">x</p><p class="c">A</p><p '
        'class="d">B</p>',
        "A\n\nB",
    ),
    "utility classes": (
        '<p class="d-none">x</p><p class="md:hidden">x</p><p class="hidden dark:block">x</p>'
        '<p class="sr-only">x</p><p class="d-none d-lg-block">A</p><p class="hidden '
        'group-open:block">B</p>',
        "A\n\nB",
    ),
    "a rendered page is taken at its word": (
        '<html data-clipdown-rendered><p class="hidden">A</p><p style="display:none">x</p>',
        "A",
    ),
    "sections that fade in": (
        '<div style="opacity:0;transform:translateY(9px)">A</div><div style="font-size:0">'
        '<span style="font-size:16px">B</span></div><div '
        'style="visibility:hidden;animation-name:none">C</div>',
        "A\n\nB\n\nC",
    ),
    "a child that is visible again": (
        '<div style="visibility:hidden">x<p style="visibility:visible">A</p></div>',
        "A",
    ),
    "accordions": (
        '<button aria-controls="p" aria-expanded="false">Q</button><div id="p" hidden>A</div>'
        '<div class="faq-answer" style="display:none">B</div><div data-state="closed" hidden>'
        'C</div><div class="collapse" style="height:0;overflow:hidden">D</div>',
        "Q\n\nA\n\nB\n\nC\n\nD",
    ),
    "hidden text inside a panel": (
        '<div class="accordion-body" hidden>A<span hidden>x</span></div>',
        "A",
    ),
    "menus and dialogs": (
        '<p>A</p><i aria-controls="m" aria-haspopup="true"></i><ul id="m" hidden><li>x</li>'
        '</ul><div class="modal" aria-hidden="true">x</div><div popover>x</div><dialog open>'
        "B</dialog>",
        "A\n\nB",
    ),
    "text repeated for readers and for the eye": (
        '<p><span aria-hidden="true">Ann</span><span class="visually-hidden">Ann</span></p>'
        '<p><b>Go</b><b aria-hidden="true">Go</b></p><p><span class="a-offscreen">'
        '$19.99</span><span aria-hidden="true">$19<sup>99</sup></span></p>',
        "Ann\n\n**Go**\n\n$19.99",
    ),
    "who speaks in a chat": (
        '<h5 class="sr-only">You said:</h5><p>A</p>',
        "##### You said:\n\nA",
    ),
    "icon fonts, fields and drawings": (
        '<p><i class="material-icons">home</i>A<svg><text>x</text></svg><select><option>'
        "x</option></select><textarea>x</textarea></p>",
        "A",
    ),
    "invisible characters": (
        "<p>A&#xE0049;&#xE0067;B&#8203;C&shy;D&#x202E;E&#xFE00;&#xFE01;&#xFE02; "
        "👩\u200d🔬 ❤️</p><pre>a&#xE0049;b</pre>",
        "ABCDE 👩\u200d🔬 ❤️\n\n```\nab\n```",
    ),
    "a ligature, and an answer under its question": (
        '<div class="q"><i aria-hidden="true">expand_more</i>Why?</div><div class="hidden">A</div>',
        "Why?\n\nA",
    ),
}


@examples(EXAMPLES)
def test_hidden_content_goes_and_folded_content_stays(html, markdown):
    assert markdown_of(html) == markdown
