"""Generated documents, converted and then rendered by cmark-gfm, keep their text and structure."""

from html import escape
from random import Random

import pytest

from clipdown import normalize
from clipdown.markdown import write_markdown
from tests.support.rendered import body_of, meaning, render

DOCUMENTS_PER_SEED = 100
WORDS = [
    *("rain", "Jar", "a", "snake_case", "雨量", "é", "7", "1987.", "2)", "x", "😀", "€"),
    *(
        "*",
        "**",
        "***",
        "_",
        "__",
        "~",
        "~~",
        "~~~",
        "`",
        "``",
        "```",
        "$",
        "$$",
        "\\",
        "|",
        "#",
        "##",
    ),
    *(
        "[",
        "]",
        "(",
        ")",
        "](",
        "![",
        "[^1]",
        "[x]",
        "[ ]",
        "]:",
        "[!NOTE]",
        "!",
        ":",
        '"',
        "。",
        "：",
    ),
    *("<", ">", "<b>", "</p>", "<!--", "<a@b.c>", "<script>", "&", "&amp;", "&#35;", "amp;"),
    *("-", "--", "---", "+", "=", "===", ".", "|-|", ":-:", "https://x.example/a_b_c"),
]
PATHS = ["a", "a b", "a_(b)", "a)", "(", "a?b=1&copy;", "<a>", "a|b", "a`b", "a*b*", 'a"b', "é"]


class Generator:
    def __init__(self, seed):
        self.random = Random(seed)

    def repeat(self, make, most, least=1):
        return "".join(make() for _ in range(self.random.randint(least, most)))

    def text(self):
        return escape(self.repeat(lambda: self.random.choice(WORDS) + self.gap(), 3))

    def gap(self):
        return self.random.choice(["", "", " ", " ", "\n"])

    def address(self):
        return escape("https://site.example/" + self.random.choice(PATHS))

    def inline(self, allowed, depth=0):
        def piece():
            kind = self.random.choice([*allowed, *["text"] * 5]) if depth < 3 else "text"
            rest = [other for other in allowed if other != kind]
            match kind:
                case "text":
                    return self.gap() + self.text()
                case "br":
                    return f"{self.text()}<br>{self.text()}"
                case "img":
                    return f'<img src="{self.address()}.png" alt="{self.text()}">{self.text()}'
                case "code":
                    return f"<code>{self.text()}</code>{self.text()}"
                case "a":
                    # The commas stop a link from touching a word, where it might get a space.
                    return f',<a href="{self.address()}">{self.inline(rest, depth + 1)}</a>,'
            return f"<{kind}>{self.inline(rest, depth + 1)}</{kind}>"

        return self.repeat(piece, 3)

    def line(self, *without):
        kinds = ("strong", "em", "del", "code", "a", "img", "br", "sub")
        return self.inline([kind for kind in kinds if kind not in without])

    def block(self, depth=0):
        kinds = ["p", "p", "p", "h", "pre", "hr", "table"]
        match self.random.choice(kinds + ["ul", "ol", "blockquote"] * (depth < 3)):
            case "p":
                return f"<p>{self.line()}</p>"
            case "h":
                level = self.random.randint(2, 6)
                return f"<h{level}>{self.line('br', 'strong')}</h{level}>"
            case "pre":
                lines = self.repeat(lambda: self.random.choice(["", "  ", "\t"]) + self.text(), 4)
                return f"<pre><code>{lines}</code></pre>"
            case "hr":
                return "<hr>"
            case "table":
                return self.table()
            case "blockquote":
                return f"<blockquote>{self.blocks(depth + 1)}</blockquote>"
            case tag:
                items = self.repeat(lambda: f"<li>{self.blocks(depth + 1)}</li>", 3)
                return f'<{tag} start="{self.random.choice([1, 1, 0, 9, 99])}">{items}</{tag}>'

    def table(self):
        width = self.random.randint(2, 3)

        def row(tag):
            return f"<tr>{self.repeat(lambda: f'<{tag}>{self.line()}</{tag}>', width, width)}</tr>"

        return f"<table>{row('th')}{self.repeat(lambda: row('td'), 2)}</table>"

    def blocks(self, depth=0):
        return self.repeat(lambda: self.block(depth), 2)


@pytest.mark.parametrize("seed", range(5))
def test_generated_documents_keep_their_meaning(seed):
    generator = Generator(seed)
    for _ in range(DOCUMENTS_PER_SEED):
        html = generator.blocks()
        body = body_of(html)
        expected = meaning(body)
        normalize.prepare(body, None)
        normalize.finish(body, None)
        markdown = write_markdown(body)
        assert meaning(render(markdown)) == expected, f"{html}\n\n{markdown}"
