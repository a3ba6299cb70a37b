"""One address for every browser, profile and agent.

Whichever process binds the port serves it. The others join that one, offer their browsers, and
race for the port when it ends. The port is the only lock, so a crash leaves nothing stale.
"""

from clipdown.native_host.hub.browsers import BrowserTabs
from clipdown.native_host.hub.process import Hub, State

__all__ = ["BrowserTabs", "Hub", "State"]
