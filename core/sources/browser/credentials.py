"""Which requests of a rendered page carry the headers that the person keeps for a site."""

from yarl import URL

from clipdown.policy.gate import Gate
from clipdown.sources.browser.protocol import Json
from clipdown.sources.browser.tab import Tab


class Credentials:
    """Headers go to their exact origin, and only as a browser would send its strictest cookies:
    on a plain visit, and on the requests that the origin's own page makes."""

    def __init__(self, tab: Tab, gate: Gate) -> None:
        self.were_sent = False
        self._tab = tab
        self._gate = gate
        self._by_origin: dict[str, dict[str, str]] = {}

    async def look_up(self, url: str) -> None:
        """Call before the main frame visits `url`."""
        origin = _origin(url)
        if origin not in self._by_origin:
            self._by_origin[origin] = await self._gate.credentials(url)
            if self._by_origin[origin]:
                self._tab.intercept([{"urlPattern": f"{origin}/*"}])

    def changes(self, paused: Json, *, is_visit: bool) -> Json:
        """What to continue a paused request with. A redirect does not inherit it."""
        request = paused["request"]
        origin = _origin(request["url"])
        askers = (self._tab.main, self._tab.realm_of(paused.get("frameId")))
        is_own = all(realm and realm.origin == origin for realm in askers)
        secret = self._by_origin.get(origin)
        if not secret or not (is_own or (is_visit and request["method"] == "GET")):
            return {}
        self.were_sent = True
        headers = {name.lower(): value for name, value in request["headers"].items()}
        for name, value in secret.items():
            theirs = headers.get("cookie") if name.lower() == "cookie" else None
            headers[name.lower()] = f"{value}; {theirs}" if theirs else value
        return {"headers": [{"name": name, "value": value} for name, value in headers.items()]}


def _origin(url: str) -> str:
    try:
        return str(URL(url, encoded=True).origin())
    except ValueError:
        return ""
