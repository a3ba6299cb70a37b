"""Connects the official SDK's stdio server to the operations."""

import json
from collections.abc import Callable, Collection
from contextlib import AsyncExitStack
from functools import cache
from typing import Any

from mcp import MCPError, stdio_server, types
from mcp.server.lowlevel import Server

from clipdown.errors import ClipdownError
from clipdown.native_host.mcp import wording
from clipdown.native_host.mcp.tools import DEFAULT_MAX_TOKENS, INSTRUCTIONS, TOOLS
from clipdown.native_host.operations import Operations, Params
from clipdown.policy.addresses import HostList
from clipdown.sources.tab import HubTabs
from clipdown.version import VERSION


async def serve_stdio(allow_private: Collection[str], ignore_robots: Collection[str]) -> None:
    """Until the client closes stdin. Only tabs go through the socket, so the flags stay ours."""
    HostList(allow_private, ignore_robots)  # a slip in a flag is for the person, not the model
    async with AsyncExitStack() as opened, stdio_server() as (incoming, outgoing):

        @cache
        def operations() -> Operations:
            """On first use: a client starts its servers in every conversation."""
            from clipdown.native_host.shared_reader import SharedReader

            tabs = HubTabs()
            reader = SharedReader(tabs, allow_private, ignore_robots)
            opened.push_async_callback(reader.aclose)
            return Operations(reader, tabs)

        server = _server(operations)
        await server.run(incoming, outgoing, server.create_initialization_options())


def _server(operations: Callable[[], Operations]) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=TOOLS)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        names = [tool.name for tool in TOOLS]
        if call.name not in names:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Use: {', '.join(names)}.")
        try:
            return await _call(operations(), call.name, call.arguments or {})
        except ClipdownError as error:
            return _result(wording.error_text(error), "error", error.to_dict())

    return Server(
        "clipdown",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _call(operations: Operations, name: str, arguments: Params) -> types.CallToolResult:
    if name == "tabs":
        tabs = await operations.call(name, arguments)
        return _result(wording.tabs_text(tabs), "tabs", tabs)
    if arguments.get("max_tokens") in (None, ""):
        arguments = arguments | {"max_tokens": DEFAULT_MAX_TOKENS}
    document = await operations.call(name, arguments)
    return _result(wording.document_text(document), "document", document)


def _result(text: str, kind: str, value: Any) -> types.CallToolResult:
    """Programs get the value in `_meta`. As structured content, it would reach models unfenced."""
    # A script can put half a surrogate pair in a tab's title, and the SDK would die writing it.
    text, value = json.loads(json.dumps([text, value], ensure_ascii=False).encode(errors="replace"))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        is_error=kind == "error",
        _meta={f"clipdown/{kind}": value},
    )
