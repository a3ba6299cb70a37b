"""Scores Markdown against a corpus's labels, by what a reader of the rendered Markdown sees."""

import re
from collections import Counter
from collections.abc import Iterable

import cmarkgfm
from cmarkgfm.cmark import Options
from lxml import html

_RENDERING = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
_UNPARSABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_LINE_BREAK = re.compile("<br */?>")


def rendered_text(markdown: str) -> str:
    markup = cmarkgfm.github_flavored_markdown_to_html(_UNPARSABLE.sub(" ", markdown), _RENDERING)
    page = html.fromstring(f"<div>{_LINE_BREAK.sub(' ', markup)}</div>")
    return " ".join(page.text_content().split())


def word_f1(found: str, wanted: str) -> float:
    """F1 over the two bags of words; 1 if both are empty."""
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def snippet_f1(pages: Iterable[tuple[str, list[str], list[str]]]) -> float:
    """F1 over all pages' snippets. A page is its text, what it must hold and what it must not."""
    kept = missed = leaked = 0
    for text, wanted, unwanted in pages:
        found = _count_in(text, wanted)
        kept, missed = kept + found, missed + len(wanted) - found
        leaked += _count_in(text, unwanted)
    return 2 * kept / (2 * kept + missed + leaked) if kept else 0.0


def _count_in(text: str, snippets: list[str]) -> int:
    return sum(" ".join(snippet.split()) in text for snippet in snippets)
