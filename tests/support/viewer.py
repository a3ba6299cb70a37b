"""An unguarded Chromium that opens a page as a person would, and notes all that it asks for."""

import asyncio
import base64
import io
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from PIL import Image, ImageChops

from clipdown.sources.browser.cdp import Link
from clipdown.sources.browser.find import find_browser
from clipdown.sources.browser.launch import Process
from clipdown.sources.browser.pipe import Pipe


@dataclass
class View:
    session: object
    requests: list = field(default_factory=list)  # attempts too, even those that a policy stopped
    failures: list = field(default_factory=list)

    @property
    def remote_requests(self):
        return [url for url in self.requests if not url.startswith(("file:///", "data:"))]

    async def evaluate(self, code):
        answer = await self.session.send(
            "Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def screenshot(self):
        size = (await self.session.send("Page.getLayoutMetrics"))["cssContentSize"]
        clip = {"x": 0, "y": 0, "width": 1280, "height": min(size["height"], 16_000), "scale": 1}
        picture = await self.session.send(
            "Page.captureScreenshot", clip=clip, captureBeyondViewport=True
        )
        return base64.b64decode(picture["data"])


@asynccontextmanager
async def viewing(url):
    process = Process(find_browser())
    pipe = Pipe(process.commands, process.replies)
    link = Link(pipe)
    try:
        target = await link.send("Target.createTarget", url="about:blank")
        attached = await link.send(
            "Target.attachToTarget", targetId=target["targetId"], flatten=True
        )
        view = View(link.attached(attached["sessionId"]))
        loaded = asyncio.Event()
        view.session.on(
            "Network.requestWillBeSent", lambda event: view.requests.append(event["request"]["url"])
        )
        view.session.on("Network.loadingFailed", view.failures.append)
        await view.session.send("Network.enable")
        await view.session.send("Page.enable")
        await view.session.send(
            "Emulation.setDeviceMetricsOverride",
            width=1280,
            height=800,
            deviceScaleFactor=1,
            mobile=False,
        )
        view.session.on("Page.loadEventFired", lambda _: loaded.set())
        await view.session.send("Page.navigate", url=url)
        await loaded.wait()
        await view.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        yield view
    finally:
        await link.aclose()
        await pipe.close()
        process.stop()


def difference(first, second):
    """The share of pixels that plainly differ between two PNGs."""
    one, two = (Image.open(io.BytesIO(png)).convert("RGB") for png in (first, second))
    box = (0, 0, max(one.width, two.width), max(one.height, two.height))
    counts = ImageChops.difference(one.crop(box), two.crop(box)).convert("L").histogram()
    return sum(counts[24:]) / sum(counts)
