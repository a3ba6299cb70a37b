"""Pages rendered by the person's installed Chromium, headless.

pool.py keeps the browser and its pages; render.py is one read, from navigation to Capture.
"""

from clipdown.sources.browser.find import find_browser
from clipdown.sources.browser.pool import Browser
from clipdown.sources.browser.screenshot import screenshot_of

__all__ = ["Browser", "find_browser", "screenshot_of"]
