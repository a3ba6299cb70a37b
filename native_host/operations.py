"""The one set of operations behind the native port, the websocket and MCP."""

import logging
import traceback
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from clipdown.errors import BusyError, ClipdownError, InternalError, InvalidRequestError
from clipdown.models import Capture, Document
from clipdown.options import Options
from clipdown.sources.tab import Tab, Tabs
from clipdown.version import VERSION

if TYPE_CHECKING:
    from clipdown.reader import Reader

MAX_REQUESTS = 512  # running or waiting, from all clients together

Params = dict[str, Any]
Method = Callable[[Params], Awaitable[Any]]

_log = logging.getLogger(__name__)


class Operations:
    """Parameters and results are JSON values. No parameter can widen what the Reader allows."""

    def __init__(
        self,
        reader: "Reader",
        tabs: Tabs,
        describe: Callable[[], Awaitable[dict[str, Any]]] | None = None,
    ) -> None:
        self._reader = reader
        self._tabs = tabs
        self._describe = describe  # what the process adds to `status`
        self._requests = 0
        self.methods: dict[str, Method] = {
            "read": self._read,
            "convert": self._convert,
            "tabs": self._list_tabs,
            "status": self._status,
        }

    async def call(self, method: str, params: Params) -> Any:
        """The result of a method. Whatever fails, the error is a ClipdownError."""
        if method not in self.methods:
            raise InvalidRequestError(f"There is no such method. Use: {', '.join(self.methods)}.")
        with faults_reported(method):
            return await self.methods[method](params)

    async def convert_capture(self, capture: Capture, options: Options) -> Document:
        """For the person at the button, who is never told that agents keep us busy."""
        return await self._reader.run(document_of, capture, options)

    async def _read(self, params: Params) -> dict[str, Any]:
        options = dict(params)
        url = _take_text(options, "url", 'read needs a url, such as "https://example.com/".')
        Options.parse(options)  # before any name is used as a keyword
        with self._admitted():
            return (await self._reader.read(url, **options)).to_dict()

    async def _convert(self, params: Params) -> dict[str, Any]:
        options = {"url": ""} | {name: value for name, value in params.items() if value is not None}
        html = _take_text(options, "html", "convert needs html: the page, as a string.")
        url = _take_text(options, "url", "url must be a string: the page's address.")
        with self._admitted():
            capture = Capture(html, url or None)
            return (await self.convert_capture(capture, Options.parse(options))).to_dict()

    async def _list_tabs(self, params: Params) -> list[Tab]:
        _take_nothing("tabs", params)
        with self._admitted():
            return await self._tabs.list()

    async def _status(self, params: Params) -> dict[str, Any]:
        _take_nothing("status", params)
        return {
            "version": VERSION,
            **(await self._describe() if self._describe else {}),
            "requests": self._requests,
        }

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._requests >= MAX_REQUESTS:
            raise BusyError(f"{MAX_REQUESTS} requests are under way. Try again in a few seconds.")
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1


def document_of(capture: Capture, options: Options) -> Document:
    """Imports the pipeline where it runs, in a worker or a thread, and not in the event loop."""
    from clipdown import pipeline

    return pipeline.document_of(capture, options)


@contextmanager
def faults_reported(method: str) -> Iterator[None]:
    """Turn a fault of ours into an answer. Its message, which may quote a page, is dropped."""
    try:
        yield
    except ClipdownError:
        raise
    except Exception as fault:
        kind = type(fault).__name__
        _log.error("%s in %s:\n%s", kind, method, "".join(traceback.format_tb(fault.__traceback__)))
        raise InternalError(
            f"clipdown failed with {kind}. Please report it, with the traceback from its log."
        ) from fault


def _take_text(params: Params, name: str, complaint: str) -> str:
    text = params.pop(name, None)
    if not isinstance(text, str):
        raise InvalidRequestError(complaint)
    return text


def _take_nothing(method: str, params: Params) -> None:
    if params:
        raise InvalidRequestError(f"{method} takes no parameters. Leave them out.")
