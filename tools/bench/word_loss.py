"""How many of a page's visible words does `scope="page"` lose, and how many does it invent?

Chromium says what is visible. It is given each page alone: no script runs and nothing loads.
The Markdown is rendered by cmark-gfm, and the two texts are compared as bags of words.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cmarkgfm
from cmarkgfm.cmark import Options
from playwright.sync_api import Route, sync_playwright

import clipdown
from clipdown.parse import parse_html
from clipdown.sources.browser import find_browser
from clipdown.tree import BLOCK_TAGS, drop, raw_text, set_apart
from tools.corpus import CorpusPage, corpus_pages

LIMIT = 0.01
_ADDRESS = "http://page.invalid/"
_POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'"
UNEXPLAINED = "unexplained"
# What clipdown drops by design. Most of it shows here only because the site's sheets do not load.
DROPPED_BY_DESIGN = {
    "form fields and players' fallbacks": "select, textarea, video, audio, canvas, datalist",
    "text in drawings": "svg",
    "formulas, written as TeX": "math, .katex, mjx-container, .MathJax",
    "notices for readers without scripts": "noscript",
    "classed for screen readers": "[class*=sr-only], [class*=visually i], [class*=screen-reader], "
    "[class*=screenreader i], .a-offscreen, .element-invisible, .show-for-sr, .assistive-text, "
    ".v-visible-sr, [class*=sronly i]",
    "classed as hidden": ".hidden, .hide, .d-none, .is-hidden, .u-hidden, .invisible, .ng-hide, "
    ".display-none, .w-condition-invisible, .hidden-lg, .tw-hidden, "
    "[class*=':hidden'], [class*='-none']"
    "[class*='d-']",
    "closed menus and repeats (aria-hidden)": "[aria-hidden=true]",
    "names of icons": "[class*=material-icons], [class*=material-symbols], .google-symbols",
    "code gutters and toolbars": "[class*=linenos], [class*=line-num], .gutter, "
    ".lnt, .ln, .crayon-nums, "
    "[class*=code i] button, [class*=copy i], .mw-editsection",
    "masked mail addresses, unmasked": "[data-cfemail]",
}
_READ_TEXT = """reasons => {
  const pieces = [];
  const excused = new Map();
  for (const [reason, selector] of Object.entries(reasons).reverse()) {
    for (const element of document.querySelectorAll(selector)) excused.set(element, reason);
  }
  const walk = (element, shown, reason) => {
    if (element.matches("script, style, template, title, iframe, noembed, noframes")) return;
    const style = getComputedStyle(element);
    shown &&= style.display !== "none" && (style.opacity !== "0" || element === document.body);
    if (style.overflow === "hidden" && style.height === "0px") shown = false;
    if (shown && style.position === "absolute") {
      const box = element.getBoundingClientRect();
      const clipped = box.width <= 1 && style.overflow === "hidden";
      shown = box.right > -500 && box.bottom > -500 && !clipped;
    }
    reason ||= excused.get(element) ?? "";
    const apart = !["inline", "contents"].includes(style.display) || element.localName === "br";
    const inked = shown && style.visibility === "visible" && style.fontSize !== "0px";
    if (apart) pieces.push([" ", true, ""]);
    const slotted = element.assignedNodes?.() ?? [];
    for (const node of slotted.length ? slotted : (element.shadowRoot ?? element).childNodes) {
      if (node.nodeType === Node.TEXT_NODE) pieces.push([node.data.toWellFormed(), inked, reason]);
      else if (node.nodeType === Node.ELEMENT_NODE) walk(node, shown, reason);
    }
    for (const name of ["alt", "title", "aria-label"]) {
      if (element.hasAttribute(name)) labels.push(element.getAttribute(name).toWellFormed());
    }
    if (apart) pieces.push([" ", true, ""]);
  };
  const labels = [document.title];
  if (document.body) walk(document.body, true, "");
  return JSON.stringify({ pieces, labels });
}"""
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_UNSEEN = dict.fromkeys([*range(0x80, 0xA0), 0xAD, 0x200B, 0x2060, 0xFEFF])


@dataclass(frozen=True)
class Result:
    id: str
    visible: int
    lost: dict[str, Counter[str]]  # by reason
    invented: Counter[str]

    def share(self, words: Counter[str]) -> float:
        return words.total() / max(self.visible, 1)


def words_of(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.translate(_UNSEEN).casefold()))


def seen_in_chromium(pages: list[CorpusPage]) -> Iterator[dict[str, Any]]:
    """For each page, its text nodes (text, is it visible, reason to drop it) and its labels."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        tab = browser.new_context(java_script_enabled=False, offline=True).new_page()
        tab.route("**/*", _answer)
        tab.goto(_ADDRESS)  # its policy stays in force for each page that is written into it
        for page in pages:
            html = page.read()
            text = html.decode(parse_html(html)[1] or "utf-8", "replace")
            tab.set_content(text, wait_until="domcontentloaded", timeout=120_000)
            yield json.loads(tab.evaluate(_READ_TEXT, DROPPED_BY_DESIGN))
        browser.close()


def _answer(route: Route) -> None:
    if route.request.url == _ADDRESS:
        route.fulfill(content_type="text/html", headers={"content-security-policy": _POLICY})
    else:
        route.abort()


def written_words(page: CorpusPage) -> Counter[str] | None:
    """The words of the rendered Markdown, or None for a bot check, which is refused."""
    try:
        markdown = clipdown.convert(page.read(), page.url, scope="page").markdown
    except clipdown.BlockedError:
        return None
    except clipdown.EmptyError:
        markdown = ""
    html = cmarkgfm.markdown_to_html_with_extensions(
        markdown,
        options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES,
        extensions=["table", "strikethrough", "tasklist"],
    )
    root = parse_html(html)[0]
    for backlink in root.findall(".//a[@data-footnote-backref]"):
        drop(backlink)
    for element in root.iter("br", "sup", *BLOCK_TAGS):
        set_apart(element)
    return words_of(raw_text(root))


def compare(name: str, seen: dict[str, Any], written: Counter[str]) -> Result:
    pieces = seen["pieces"]
    # Without a site's sheets, two elements may touch that it shows apart. So a word counts as kept
    # if it is there as Chromium joins it, or as its text node has it.
    shown = [text for text, is_shown, _ in pieces if is_shown]
    joined = words_of("".join(shown))
    missing = (joined - written) & (words_of(" ".join(shown)) - written)
    lost = {}
    for reason in DROPPED_BY_DESIGN:
        excused = words_of(" ".join(t for t, is_shown, r in pieces if is_shown and r == reason))
        lost[reason] = missing & excused
        missing -= excused
    texts = [text for text, _, _ in pieces]
    present = words_of("".join(texts)) | words_of(" ".join(texts)) | joined
    invented = written - present - words_of(" ".join(seen["labels"]))
    return Result(name, joined.total(), lost | {UNEXPLAINED: missing}, invented)


def report(results: list[Result]) -> None:
    visible = sum(result.visible for result in results)
    print(f"{len(results)} pages, {visible:,} visible words\n")
    print("| Words | Share | Pages over 1% |\n|---|--:|--:|")
    rows = {f"Lost: {r}": [x.lost[r] for x in results] for r in (UNEXPLAINED, *DROPPED_BY_DESIGN)}
    rows["Lost: all of the above"] = [sum(x.lost.values(), Counter()) for x in results]
    rows["Invented or repeated"] = [x.invented for x in results]
    for name, bags in rows.items():
        over = sum(x.share(bag) > LIMIT for x, bag in zip(results, bags, strict=True))
        print(f"| {name} | {sum(bag.total() for bag in bags) / visible:.3%} | {over} |")
    print()
    for result in results:
        for verb, words in (("lost", result.lost[UNEXPLAINED]), ("invented", result.invented)):
            if result.share(words) > LIMIT:
                sample = " ".join(word for word, _ in words.most_common(12))
                print(f"{result.id} {verb} {result.share(words):.1%} of {result.visible}: {sample}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    arguments = parser.parse_args()
    pages = corpus_pages(arguments.corpus)[:: arguments.every]
    report(
        [
            compare(page.id, seen, written)
            for seen, page in zip(seen_in_chromium(pages), pages, strict=True)
            if (written := written_words(page)) is not None
        ]
    )


if __name__ == "__main__":
    main()
