"""Reading a finished page: the shared serializer, given what only the protocol can reach."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING

from clipdown.errors import BlockedError
from clipdown.formats.media import MAX_BYTES, too_large
from clipdown.parse import parse_html
from clipdown.policy.refusals import check_page
from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.realms import Realm, ScriptError, World
from clipdown.sources.browser.visit import Visit

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

FRAME_SECONDS = 2.0  # a frame that hangs must not cost the page
_MADE_CLOSED = "globalThis.__clipdownWatch?.hasClosed()"  # older browsers leave roots out of markup
_LEVELS = 40  # of the tree at a time; the protocol cannot send one that is much deeper
_CLOSED = 'shadowrootmode="closed"'
_OPTIONS = (
    f"{{lists: globalThis.collected?.lists, frames: globalThis.framesRead, maxLength: {MAX_BYTES}}}"
)
_KEEP_FRAME = "function (html) { (globalThis.framesRead ??= new Map()).set(this, html); }"
_KEEP_ROOT = "function () { clipdownPage.closedRoots.set(this.host, this); }"


async def reveal_closed_roots(realm: Realm) -> None:
    """No script can find a closed shadow root, and a declared one was never seen being made."""
    session, world = realm.world.session, await realm.isolated()
    document = await session.send(
        "Runtime.evaluate", expression="document", contextId=world.context
    )
    handle = document["result"]["objectId"]
    if await world.evaluate("document.documentElement?.textContent.length ?? 0") > MAX_BYTES:
        return
    # Far cheaper than the tree of nodes, which is fetched only if there is such a root.
    markup = await session.send("DOM.getOuterHTML", objectId=handle, includeShadowDOM=True)
    if _CLOSED in markup["outerHTML"] or await realm.world.evaluate(_MADE_CLOSED):
        roots = [root async for root in _closed_roots(session, handle)]
        await asyncio.gather(*(world.call_on(root, _KEEP_ROOT) for root in roots))


async def _closed_roots(session: "Session", document: str) -> AsyncIterator[int]:
    async def describe(**which: object) -> Json:
        answer = await session.send("DOM.describeNode", depth=_LEVELS, pierce=True, **which)
        node: Json = answer["node"]
        return node

    nodes = [await describe(objectId=document)]
    while nodes:
        node = nodes.pop()
        if node.get("childNodeCount") and "children" not in node:
            node = await describe(backendNodeId=node["backendNodeId"])
        if node.get("shadowRootType") == "closed":
            yield node["backendNodeId"]
        nodes += node.get("children", []) + node.get("shadowRoots", [])


async def serialize(visit: Visit, main: Realm) -> tuple[str, list[str]]:
    """The page as HTML, and warnings about frames that are missing from it."""
    warnings: list[str] = []
    world = await main.isolated()
    try:
        await _provide_frames(visit, main, warnings)
        html: str = await world.evaluate(f"clipdownPage.serialize(null, {_OPTIONS})")
    except ScriptError as error:
        if "too large" in str(error):
            raise too_large(visit.url) from error
        raise
    return html, warnings


async def _provide_frames(visit: Visit, parent: Realm, warnings: list[str]) -> None:
    world = await parent.isolated()
    frames = [frame for frame, owner in visit.tab.parents.items() if owner == parent.frame]
    await asyncio.gather(*(_provide_frame(visit, world, frame, warnings) for frame in frames))


async def _provide_frame(visit: Visit, parent: World, frame: str, warnings: list[str]) -> None:
    realm = visit.tab.realm_of(frame)
    html = None
    with suppress(ProtocolError):  # frames come and go
        if realm and frame not in visit.failed_frames:
            try:
                async with asyncio.timeout(FRAME_SECONDS):
                    html = await _frame_content(visit, realm, warnings)
            except TimeoutError:
                warnings.append(f"A frame from {realm.origin} did not answer, and was left out.")
        owner = await parent.session.send("DOM.getFrameOwner", frameId=frame)
        await parent.call_on(owner["backendNodeId"], _KEEP_FRAME, html)


async def _frame_content(visit: Visit, realm: Realm, warnings: list[str]) -> str | None:
    await _provide_frames(visit, realm, warnings)
    await reveal_closed_roots(realm)
    world = await realm.isolated()
    html: str | None = await world.evaluate(f"clipdownPage.frameContent({_OPTIONS})")
    try:
        if html:
            check_page(parse_html(html)[0], realm.origin)
    except BlockedError:
        return None  # a widget's "Verify you are human" is not the page's text
    return html
