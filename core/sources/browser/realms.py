"""The places where a page runs scripts: its frames, in whatever process, and its workers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from clipdown.sources.browser.protocol import Json, ProtocolError
from clipdown.sources.browser.scripts import shared_script

if TYPE_CHECKING:
    from clipdown.sources.browser.cdp import Session

_SHARED_SCRIPTS = ("serialize.js", "rows.js", "collect.js")


class ScriptError(ProtocolError):
    """A script threw. The message starts with the exception's name."""


@dataclass(eq=False, slots=True)
class World:
    """One JavaScript global."""

    session: "Session"
    context: int | None  # a worker has only one

    async def evaluate(self, expression: str) -> Any:
        where = {} if self.context is None else {"contextId": self.context}
        return _value(
            await self.session.send(
                "Runtime.evaluate",
                expression=expression,
                awaitPromise=True,
                returnByValue=True,
                **where,
            )
        )

    async def call_on(self, node: int, function: str, *values: Any) -> Any:
        """Call `function` with `this` as the DOM node that has this backend id."""
        found = await self.session.send(
            "DOM.resolveNode", backendNodeId=node, executionContextId=self.context
        )
        return _value(
            await self.session.send(
                "Runtime.callFunctionOn",
                objectId=found["object"]["objectId"],
                functionDeclaration=function,
                arguments=[{"value": value} for value in values],
                returnByValue=True,
            )
        )


@dataclass(eq=False, slots=True)
class Realm:
    """One document of a frame, or a worker."""

    world: World  # the page's own, where clock.js and watch.js run
    frame: str | None = None
    origin: str = ""
    is_starting: bool = False  # a worker whose script has not begun
    _isolated: World | None = field(default=None, init=False)

    async def isolated(self) -> World:
        """A world with the serializer in it, which the page can neither see nor tamper with."""
        if self._isolated is None:
            session = self.world.session
            made = await session.send(
                "Page.createIsolatedWorld", frameId=self.frame, worldName="clipdown"
            )
            world = World(session, made["executionContextId"])
            await world.evaluate("".join(map(shared_script, _SHARED_SCRIPTS)))
            self._isolated = world
        return self._isolated


def _value(answer: Json) -> Any:
    if details := answer.get("exceptionDetails"):
        raise ScriptError(details.get("exception", {}).get("description") or details["text"])
    return answer["result"].get("value")
