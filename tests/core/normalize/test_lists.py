from tests.support.rendered import examples, markdown_of

EXAMPLES = {
    "a list directly inside a list": (
        "<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>",
        "- a\n  - b\n- c",
    ),
    "an item that only holds a list": (
        '<ul><li>a</li><li style="list-style:none"><ul><li>b</li></ul></li></ul>',
        "- a\n  - b",
    ),
    "a nested list that starts later": (
        '<ul><li>a<ol start="3"><li>b</li></ol></li></ul>',
        "- a\n\n  3. b",
    ),
    "letters and roman numbers": (
        '<ol type="a" start="26"><li>x</li><li>y</li></ol><p>z</p><ol type="I" start="4"><li>'
        "x</li></ol>",
        "- z. x\n- aa. y\n\nz\n\n- IV. x",
    ),
    "a start that is no number": (
        '<ol start="½"><li>a</li></ol>',
        "1. a",
    ),
    "items without a list": (
        "<li>a</li><li>b</li>",
        "- a\n- b",
    ),
    "text between items": (
        "<ol>Steps<li>a</li><p>note</p><li>b</li></ol>",
        "Steps\n\n1. a\n\n   note\n\n2. b",
    ),
    "notion's list for each item": (
        '<ol class="numbered-list" start="1"><li>a</li></ol><ol class="numbered-list" '
        'start="2"><li>b</li></ol><ul class="bulleted-list"><li>c</li></ul><ul '
        'class="bulleted-list"><li>d</li></ul><ul class="to-do-list"><li><div '
        'class="checkbox checkbox-on"></div> <span>e</span></li></ul>',
        "1. a\n2. b\n\n- c\n- d\n\n* [x] e",
    ),
    "google docs' levels": (
        '<ul class="lst-kix_a-0"><li>a</li></ul><ul class="lst-kix_a-1"><li>b</li></ul><ul '
        'class="lst-kix_a-0"><li>c</li></ul>',
        "- a\n  - b\n- c",
    ),
    "quill's levels": (
        '<ol><li data-list="bullet">a</li><li data-list="bullet" class="ql-indent-1">b</li>'
        '<li data-list="checked">c</li></ol>',
        "- a\n  - b\n- [x] c",
    ),
    "word's paragraphs": (
        '<p style="mso-list:l0 level1 lfo1"><span style="mso-list:Ignore">1.<span>'
        '&nbsp;</span></span>a</p><p style="mso-list:l0 level2 lfo1"><span '
        'style="mso-list:Ignore">o </span>b</p><p style="mso-list:l0 level1 lfo1"><span '
        'style="mso-list:Ignore">2.</span>c</p>',
        "1. a\n   - b\n2. c",
    ),
    "asciidoctor's tasks": (
        '<ul class="checklist"><li><p>✓ a</p></li><li><p>❏ b</p></li></ul>',
        "- [x] a\n- [ ] b",
    ),
    "an aria task": (
        '<ul><li><button role="checkbox" aria-checked="true"></button>a</li></ul>',
        "- [x] a",
    ),
    "text that looks like a task": (
        "<ul><li>[x] a</li><li>- b</li></ul>",
        "- \\[x] a\n- \\- b",
    ),
    "markers typed into the items": (
        '<ul><li><span>•</span> a</li></ul><ol><li><span class="ltx_tag">1.</span><p>b</p>'
        "</li></ol>",
        "- a\n\n1. b",
    ),
}


@examples(EXAMPLES)
def test_lists_keep_their_nesting_and_numbers(html, markdown):
    assert markdown_of(html) == markdown
