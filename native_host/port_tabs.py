"""The person's tabs, as the hub sees them. The extension alone decides on consent."""

import asyncio
from typing import Any

from clipdown.errors import DeadlineError
from clipdown.models import Capture
from clipdown.native_host.port import Port
from clipdown.native_host.port_values import read_capture
from clipdown.options import Options

# The extension keeps the deadline itself and says what it was waiting for. This is the backstop.
ANSWER_MARGIN = 5.0


class PortTabs:
    def __init__(self, port: Port, name: str) -> None:
        self._port = port
        self.name = name

    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture:
        fields = await self._ask(
            "capture",
            options.timeout,
            url=url,
            tab=options.tab,
            wait_for=options.wait_for,
            timeout=options.timeout,
            snapshot=snapshot,
        )
        return read_capture(fields)

    async def standing(self, url: str) -> dict[str, Any]:
        return dict(await self._ask("standing", 0, url=url))

    async def list(self) -> list[dict[str, Any]]:
        return [*await self._ask("tabs", 0)]

    async def _ask(self, method: str, seconds: float, /, **params: Any) -> Any:
        try:
            async with asyncio.timeout(seconds + ANSWER_MARGIN):
                return await self._port.call(method, **params)
        except TimeoutError:
            raise DeadlineError(
                f"{self.name} did not answer. Check that it is responding, and try again."
            ) from None
