"""The HTML of the CommonMark spec's examples goes to Markdown and back with the same meaning."""

import re
from pathlib import Path

from clipdown import normalize
from clipdown.markdown import write_markdown
from tests.support.rendered import body_of, meaning, render

SPEC = Path(__file__).parents[3] / "node_modules" / "commonmark-spec" / "spec.txt"
EXAMPLE = re.compile(r"^`{32} example\n.*?^\.\n(.*?)^`{32}$", re.DOTALL | re.MULTILINE)
DIFFERENT_BY_DESIGN = {
    "a table of one cell is layout": {148, 149, 160, 190},
    "the language in a `language` attribute is kept": {169},
    "a title that repeats its link's text is dropped": {217},
    "an empty item is dropped, and the next keeps its number": {283},
    "links that touch get a space between them": {570},
}


def test_the_examples_keep_their_meaning():
    examples = EXAMPLE.findall(SPEC.read_text(encoding="utf-8").replace("→", "\t"))
    different = set()
    for number, html in enumerate(examples, 1):
        body = body_of(html)
        expected = meaning(body)
        normalize.prepare(body, None)
        normalize.finish(body, None)
        if meaning(render(write_markdown(body))) != expected:
            different.add(number)
    assert len(examples) == 652
    assert different == set().union(*DIFFERENT_BY_DESIGN.values())
