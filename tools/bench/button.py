"""From a click on the toolbar button to Markdown on the clipboard, in real headless Chromium.

The floor beside it takes the same tab's `outerHTML` over DevTools and converts it in this process.
Every page is freshly loaded for its one click, and the two take turns at going first.
"""

import argparse
import random
import re
import statistics
import tempfile
import time
from pathlib import Path

import clipdown
from tests.support.extension import Chromium, wait_until
from tests.support.extension.chromium import Tab
from tests.support.server import Reply, Server
from tools.corpus import CorpusPage, corpus_pages

WARM_UP_PAGES = 5
# A stored page must not load anything. The policy does not cover these two elements.
POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
REACHING_OUT = re.compile(rb"<link\b[^>]*>|<meta\b[^>]*refresh[^>]*>", re.IGNORECASE)
IDLE = "await new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done)))"
# Added after the extension's own listener, so it runs once the clipboard has been written.
AWAIT_COPY = """globalThis.copied = new Promise((done) => {
  chrome.runtime.onMessage.addListener(function once() {
    chrome.runtime.onMessage.removeListener(once);
    done();
  });
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--first-clicks", type=int, default=5)
    arguments = parser.parse_args()
    pages = random.Random(0).sample(corpus_pages(arguments.corpus), arguments.pages + WARM_UP_PAGES)

    with Server() as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with Chromium(folder) as browser:
            browser.wait_for_host()
            pairs = [warm_pair(browser, server, page, turn) for turn, page in enumerate(pages)]
        firsts = [first_click(folder, server, page) for page in pages[: arguments.first_clicks]]

    timed = [pair for pair in pairs[WARM_UP_PAGES:] if pair]
    clicks, floors = zip(*timed, strict=True)
    print(f"{len(timed)} pages; {arguments.pages - len(timed)} were empty or refused\n")
    print("| | Median | 90th percentile |\n|---|---|---|")
    for name, times in [("Click to clipboard", clicks), ("`outerHTML` and convert", floors)]:
        slow = statistics.quantiles(times, n=10)[-1]
        print(f"| {name} | {statistics.median(times):.1f} ms | {slow:.1f} ms |")
    print(f"\nRatio of the medians: {statistics.median(clicks) / statistics.median(floors):.2f}")
    if firsts:
        print(f"First click, which starts the host: median {statistics.median(firsts):.0f} ms")


def open_page(browser: Chromium, server: Server, page: CorpusPage) -> Tab:
    body = REACHING_OUT.sub(b"", page.read())
    tab = browser.open(server.add(f"/{page.id}", Reply(body, headers=POLICY)))
    tab.run(IDLE)
    return tab


def warm_pair(
    browser: Chromium, server: Server, page: CorpusPage, turn: int
) -> tuple[float, float] | None:
    """Milliseconds for the click and for the floor, unless either has nothing to copy."""
    tab = open_page(browser, server, page)
    try:
        if turn == 0:
            browser.click(tab)  # opens the document that writes the clipboard
        times = {}
        for measure in (click, floor) if turn % 2 else (floor, click):
            times[measure] = measure(browser, tab)
            tab.run(IDLE)
        return (times[click], times[floor]) if all(times.values()) else None
    finally:
        tab.close()


def click(browser: Chromium, tab: Tab) -> float:
    writer = browser.find("clipboard-writer.html", kind="background_page")
    target = browser.tab_target(tab)
    writer.run(AWAIT_COPY)
    browser.set_clipboard("")
    started = time.perf_counter()
    browser.pipe.call("Extensions.triggerAction", id=browser.id, targetId=target)
    writer.run("await Promise.race([copied, new Promise((done) => setTimeout(done, 5000))])")
    elapsed = (time.perf_counter() - started) * 1000
    tab.wait_for("!!document.querySelector('clipdown-ui')")
    tab.run("document.querySelector('clipdown-ui').remove()")
    return elapsed if browser.clipboard() else 0


def floor(_: Chromium, tab: Tab) -> float:
    started = time.perf_counter()
    html = tab.run("return document.documentElement.outerHTML")
    try:
        clipdown.convert(html, "http://127.0.0.1/")
    except clipdown.ClipdownError:
        return 0
    return (time.perf_counter() - started) * 1000


def first_click(folder: str, server: Server, page: CorpusPage) -> float:
    """In a new browser that finds the host only just before the click, so that none runs yet."""
    with Chromium(tempfile.mkdtemp(dir=folder), register=False) as browser:
        browser.find("setup.html").close()
        browser.register()
        assert not browser.host_processes()
        tab = open_page(browser, server, page)
        target = browser.tab_target(tab)
        started = time.perf_counter()
        browser.pipe.call("Extensions.triggerAction", id=browser.id, targetId=target)
        wait_until(browser.clipboard)
        return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    main()
