"""One run of the browser, from its start to its end."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

from clipdown.policy.addresses import HostList
from clipdown.sources.browser.find import find_browser
from clipdown.sources.browser.launch import Process, unavailable
from clipdown.sources.browser.pipe import Pipe
from clipdown.sources.browser.protocol import ProtocolError
from clipdown.sources.browser.tab import Tab
from clipdown.version import USER_AGENT

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Link

START_SECONDS = 60.0


class Instance:
    def __init__(self) -> None:
        self._executable = find_browser()
        self._process = Process(self._executable)
        self._pipe = Pipe(self._process.commands, self._process.replies)
        self._link: Link | None = None
        self._user_agent = ""
        self._started = asyncio.create_task(self._connect())
        self._started.add_done_callback(lambda done: done.cancelled() or done.exception())
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def new_tab(self, allowed: HostList, *, warm: bool = False) -> Tab:
        tab = Tab(await asyncio.shield(self._started), allowed, self._user_agent)
        try:
            await tab.open()
            if warm:
                tab.warm_up()
        except BaseException:
            await tab.aclose()
            raise
        return tab

    async def aclose(self) -> None:
        self._started.cancel()
        await asyncio.wait([self._started])
        if self._link:
            await self._link.aclose()
        await self._pipe.close()
        self._end()
        await asyncio.to_thread(self._process.stop)

    async def _connect(self) -> "Link":
        # pyppeteer takes about as long to import as the browser to start, so they overlap.
        cdp = await asyncio.to_thread(import_module, "clipdown.sources.browser.cdp")
        link: Link = cdp.Link(self._pipe)
        self._link = link
        try:
            async with asyncio.timeout(START_SECONDS):
                version = await link.send("Browser.getVersion")
        except (ProtocolError, TimeoutError) as error:
            cause = self._process.last_words() or "it gave no answer and no reason"
            failure = unavailable(self._executable, cause)
            asyncio.get_running_loop().call_soon(self._end)
            raise failure from error
        link.ended.add_done_callback(self._end)
        # Applications choose their code by the browser's name, so ours is added to it.
        product = version["product"].removeprefix("Headless")
        self._user_agent = (
            f"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) Headless{product} Safari/537.36 "
            f"{USER_AGENT}"
        )
        return link

    def _end(self, *_: object) -> None:
        if not self.ended.done():
            self.ended.set_result(None)
