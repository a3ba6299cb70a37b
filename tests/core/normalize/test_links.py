from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "relative addresses": (
        '<a href="../b?c=1#d">a</a> <a href="//other.example/">b</a> <a href="#e">c</a> <a '
        'href=" /f/../g\n">d</a> <a href="?h">e</a>',
        "[a](https://site.example/docs/b?c=1#d) [b](https://other.example/) "
        "[c](https://site.example/docs/a/#e) [d](https://site.example/g) "
        "[e](https://site.example/docs/a/?h)",
    ),
    "addresses that would run": (
        '<a href="javascript:x()">a</a> <a href=" JaVa\tscript:x">b</a> <a '
        'href="data:text/html,x">c</a> <a href="&#8203;vbscript:x">d</a> <a href="#">e</a> '
        '<a href="//[x">f</a>',
        "a b c d e f",
    ),
    "a card": (
        '<a href="/p"><img src="/i.jpg" alt="I"><h3>T</h3><p>About it.</p></a>',
        "![I](https://site.example/i.jpg)\n\n### [T](https://site.example/p)\n\nAbout it.",
    ),
    "a long card without a heading": (
        '<a href="/p"><div>New</div><div class="card-title">T</div><ul><li>a</li></ul></a>',
        "New\n\n[T](https://site.example/p)\n\n- a",
    ),
    "icon links": (
        '<p>A <a href="/x"><svg></svg></a><a href="/y"><i class="fa fa-x"></i></a><a '
        'href="/z">&#xf09a;</a></p>',
        "A",
    ),
    "an address as its own text": (
        '<a href="https://x.example/a_b">https://x.example/a_b</a>',
        "<https://x.example/a_b>",
    ),
    "an exclamation before a link": (
        '<p>Go!<a href="/a">a</a></p>',
        "Go\\![a](https://site.example/a)",
    ),
    "titles that add something": (
        '<a href="/a" title="Rain">rain</a> <a href="/a" title="In mm">depth</a>',
        '[rain](https://site.example/a) [depth](https://site.example/a "In mm")',
    ),
    "a masked mail address": (
        '<a href="/cdn-cgi/l/email-protection#016041632f62"><span '
        'class="__cf_email__" data-cfemail="016041632f62">[email protected]</span></a>',
        "[a@b.c](mailto:a@b.c)",
    ),
}


@examples(EXAMPLES)
def test_links_are_absolute_and_safe(html, markdown):
    assert markdown_of(html) == markdown
