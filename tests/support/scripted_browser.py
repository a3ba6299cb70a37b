"""A browser that follows a script, to test the hub's routing without starting one.

`python -m tests.support.scripted_browser JSON` runs it behind a real hub, as a native host does.
"""

import asyncio
import json
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from clipdown.errors import ConsentRequiredError
from clipdown.models import Capture, Resource, Snapshot
from clipdown.native_host.hub import Hub
from tests.support.agents import running

SNAPSHOT = Snapshot("<p>look</p>", {"https://a.test/i": Resource(b"\0\xff", "image/png")}, b"\x89P")


@dataclass
class ScriptedBrowser:
    name: str
    open: list = field(default_factory=list)  # URLs
    granted: list = field(default_factory=list)  # host names
    focused_at: float = 0
    captures: int = 0

    async def list(self):
        return [
            {"id": number, "url": url, "title": f"Tab {number}", "active": number == 0}
            for number, url in enumerate(self.open)
            if self._is_granted(url)
        ]

    async def standing(self, url):
        granted = self._is_granted(url)
        return {
            "open": url in self.open,
            "granted": granted,
            "focused_at": self.focused_at,
            "grants": " ".join(self.granted) if granted else None,
        }

    async def capture(self, url, options, *, snapshot=False):
        self.captures += 1
        if not self._is_granted(url):
            raise ConsentRequiredError(f"{self.name} asks first.", url=url)
        if url.endswith("/never"):
            print("capturing", file=sys.stderr, flush=True)
            try:
                await asyncio.Future()
            finally:
                print("tab closed", file=sys.stderr, flush=True)
        html = f"<title>Inbox</title><p>Seen by {self.name} in tab {options.tab}.</p>"
        return Capture(html, url, "tab", private=True, snapshot=SNAPSHOT if snapshot else None)

    def _is_granted(self, url):
        return urlsplit(url).hostname in self.granted


def browser_process(name, **script):
    """Its stderr says `serving` or `joined` at each change."""
    command = [sys.executable, "-m", __name__, json.dumps({"name": name, **script})]
    return running(*command, env={"PYTHONPATH": str(Path(__file__).parents[2])})


async def _host(script):
    def say(state):
        print(state.role, state.problem or "", file=sys.stderr, flush=True)

    async with Hub(ScriptedBrowser(**script), on_change=say):
        await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(_host(json.loads(sys.argv[1])))
