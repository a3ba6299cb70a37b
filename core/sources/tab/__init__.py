"""The user's own tabs, read through the extension, which decides on consent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Protocol

from clipdown.errors import DeadlineError
from clipdown.models import Capture
from clipdown.options import Options
from clipdown.sources.tab.wire import decode_capture, tab_request

CONSENT_SECONDS = 15.0  # beyond a read's timeout, for the question that the extension may put

Tab = dict[str, Any]


class Tabs(Protocol):
    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture:
        """The open tab that shows `url`, or else a background tab that is closed again."""

    async def list(self) -> list[Tab]:
        """The tabs on granted sites, each with its `id`, `url`, `title` and `active`."""

    async def grants(self, url: str, options: Options) -> str | None:
        """None unless the site has a standing grant in the browser that would capture it.

        Otherwise a mark that changes with any grant there, so that a kept copy does not outlive
        a revoked one. Never asks the person.
        """

    async def aclose(self) -> None: ...


class HubTabs:
    """The tabs of every browser behind the socket. Costs nothing until it is used.

    Each call has a connection of its own, so cancelling is hanging up, and a takeover or a new
    token between two calls goes unnoticed.
    """

    async def capture(self, url: str, options: Options, *, snapshot: bool = False) -> Capture:
        async with capture_deadline(options):
            return decode_capture(await _ask("capture", tab_request(url, options, snapshot)))

    async def list(self) -> list[Tab]:
        tabs: list[Tab] = await _ask("tabs", {})
        return tabs

    async def grants(self, url: str, options: Options) -> str | None:
        mark: str | None = await _ask("grants", tab_request(url, options))
        return mark

    async def aclose(self) -> None:
        pass


@asynccontextmanager
async def capture_deadline(options: Options) -> AsyncIterator[None]:
    """The extension keeps to the timeout itself. This is for one that is frozen."""
    try:
        async with asyncio.timeout(options.timeout + CONSENT_SECONDS):
            yield
    except TimeoutError:
        raise DeadlineError(
            "The browser did not deliver the tab in time. Check that it responds, and try again."
        ) from None


async def hub_status() -> dict[str, Any]:
    """The socket's answer to `status`."""
    status: dict[str, Any] = await _ask("status", {})
    return status


async def _ask(method: str, params: dict[str, Any]) -> Any:
    from clipdown.sources.tab.link import ask_hub

    return await ask_hub(method, params)
