"""Real headless browsers with the extension loaded and the real host registered.

    with Chromium(tmp_path) as browser:          # or Firefox
        tab = browser.open(url)
        report = browser.click(tab)              # the toolbar button; waits for the outcome
        markdown = browser.clipboard()
        browser.grant(url)                       # as if the person had chosen "always"

The drivers block, so call them through `asyncio.to_thread` beside a running client.
"""

from tests.support.extension.chromium import Chromium
from tests.support.extension.driver import ALL_SITES, pattern_for, wait_until
from tests.support.extension.firefox import Firefox

__all__ = ["ALL_SITES", "Chromium", "Firefox", "pattern_for", "wait_until"]
