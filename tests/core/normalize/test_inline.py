from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "styles for emphasis": (
        '<b style="font-weight:normal"><p><span style="font-weight:700">a</span> <span '
        'style="font-style:italic">b</span> <span style="text-decoration:line-through">'
        'c</span> x<span style="vertical-align:super">2</span></p></b>',
        "**a** *b* ~~c~~ x<sup>2</sup>",
    ),
    "google docs' classes": (
        '<style>.c1{font-weight:700}</style><p><span class="c1">a</span> b</p>',
        "**a** b",
    ),
    "emphasis around blocks": (
        "<b><p>a</p><p>b</p></b>",
        "**a**\n\n**b**",
    ),
    "emphasis inside a word, and side by side": (
        "<p>un<em>wet</em>ted <b>a</b><i>b</i> 「<b>雨</b>」は<b>「雨」</b>だ</p>",
        "un*wet*ted **a**<em>b</em> 「**雨**」は<strong>「雨」</strong>だ",
    ),
    "breaks at the edges": (
        "<p><br><b>a<br></b>b<br></p>",
        "**a**  \nb",
    ),
    "blocks and boxes by style": (
        '<span style="display:block">a</span><span>b</span><div style="display:inline">'
        'c</div><span style="display:inline-block">de</span>',
        "a\n\nbc de",
    ),
    "utility classes": (
        '<div class="flex"><span>site</span><span>four</span></div><div class="flex '
        'flex-col"><span>a</span><span>b</span></div>',
        "site four\n\na\n\nb",
    ),
    "neighbours that are separate things": (
        '<p><a href="/a">rain</a><a href="/b">fog</a> <span>Ann</span><time>5 May</time> '
        '<span class="tag">wet</span><span class="tag">cold</span>.</p>',
        "[rain](https://site.example/a) [fog](https://site.example/b) Ann 5 May wet cold.",
    ),
    "neighbours that are one word": (
        "<p><span>rain</span><span>fall</span> <span>A</span><span>B</span> <span>$</span>"
        "<span>5</span> <code><span>get</span><span>Id</span></code></p>",
        "rainfall AB $5 `getId`",
    ),
    "ordinals, quotations, ruby and keys": (
        "<p>1<sup>st</sup> <q>a <q>b</q></q> <ruby>雨<rp>(</rp><rt>あめ</rt><rp>)</rp>"
        "</ruby> <kbd><kbd>Ctrl</kbd>+<kbd>C</kbd></kbd></p>",
        "1st “a ‘b’” 雨(あめ) `Ctrl+C`",
    ),
    "newlines that a class keeps": (
        '<div class="whitespace-pre-wrap">a\n<b>b</b>\nc\n\nd</div>',
        "a  \n**b**  \nc\n\nd",
    ),
    "a tag that markdownify would take for a method": (
        "<soup>a</soup> <list>b</list>",
        "a b",
    ),
    "seams that only a style sheet would show": (
        '<p><cite>Ann</cite><span class="icon"></span><span>today</span> <span class="name">'
        'status</span><span class="type">enum</span> Basket<span class="count">0</span> '
        '<span class="c1">rain</span><span class="c2">fall</span></p>',
        "*Ann* today status enum Basket 0 rainfall",
    ),
    "boxes beside punctuation": (
        '<p>(<span style="display:inline-block">ab</span>), <span class="inline-flex"><b>'
        'cd</b><i>ef</i></span>. <span class="n">5</span>万元人民币</p>',
        "(ab), **cd** *ef*. 5万元人民币",
    ),
}


@examples(EXAMPLES)
def test_words_stay_apart_and_emphasis_renders(html, markdown):
    assert markdown_of(html) == markdown
