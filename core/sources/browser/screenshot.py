"""A picture of a whole page, as an ordinary window shows it."""

import asyncio
import base64

from clipdown.errors import BrowserUnavailableError
from clipdown.policy.addresses import HostList
from clipdown.sources.browser.instance import Instance
from clipdown.sources.browser.protocol import ProtocolError
from clipdown.sources.browser.tab import WIDTH, Tab

HEIGHT = 800  # whatever is sized by the window is kept at that size
MAX_HEIGHT = 16_000
SECONDS = 30.0
# Picturing the whole page resizes the window for a moment, and pictures would choose anew.
_PIN_PICTURES = """for (const picture of document.querySelectorAll("picture > img, img[srcset]")) {
  const { currentSrc: src, width, height } = picture;
  if (!src) continue;
  for (const source of picture.parentElement.querySelectorAll("picture > source")) source.remove();
  Object.assign(picture, { src, srcset: "", width, height });
}"""
_LOADED = """Promise.allSettled([
  document.fonts.ready,
  ...[...document.images].map((picture) => Object.assign(picture, { loading: "eager" }).decode()),
])"""


async def screenshot(tab: Tab) -> bytes:
    """As a PNG."""
    await tab.page.send("Runtime.evaluate", expression=_PIN_PICTURES)
    size = (await tab.page.send("Page.getLayoutMetrics"))["cssContentSize"]
    height = min(max(size["height"], HEIGHT), MAX_HEIGHT)
    picture = await tab.page.send(
        "Page.captureScreenshot",
        clip={"x": 0, "y": 0, "width": WIDTH, "height": height, "scale": 1},
        captureBeyondViewport=True,
    )
    return base64.b64decode(picture["data"])


async def screenshot_of(html: str) -> bytes:
    """Picture a self-contained page. Its guard is never opened, so it can connect to nothing."""
    instance = Instance()
    tab = None
    try:
        async with asyncio.timeout(SECONDS):
            tab = await instance.new_tab(HostList())
            await tab.resize(HEIGHT)
            await tab.page.send("Page.setDocumentContent", frameId=tab.frame, html=html)
            await tab.page.send("Runtime.evaluate", expression=_LOADED, awaitPromise=True)
            return await screenshot(tab)
    except (ProtocolError, TimeoutError) as error:
        raise BrowserUnavailableError(
            "The browser stopped or took too long while picturing the page. Try again."
        ) from error
    finally:
        if tab:
            await tab.guard.aclose()
        await instance.aclose()
