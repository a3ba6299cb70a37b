"""Who may open the socket."""

from dataclasses import dataclass
from http import HTTPStatus

from websockets.datastructures import Headers

from clipdown.secrets.peers import matches, peer_key
from clipdown.secrets.token import digest_of, is_current
from clipdown.sources.tab.link import HOST, KEY_HEADER, MEMBER_PATH, STATUS_PATH, TABS_PATH

AGENT_PATH = "/"
_PEER_PATHS = (MEMBER_PATH, STATUS_PATH, TABS_PATH)


@dataclass(frozen=True, slots=True)
class Refusal:
    status: HTTPStatus
    reason: str


def refusal_of_source(headers: Headers, port: int) -> Refusal | None:
    """Keeps out web pages: directly, and under a name of theirs that resolves to loopback."""
    if _only(headers, "Host").lower() not in (f"{HOST}:{port}", f"localhost:{port}"):
        return Refusal(HTTPStatus.FORBIDDEN, f"Connect to {HOST}:{port}, under no other name.")
    # Some client libraries send our own address, which no page has, as we serve none.
    if headers.get_all("Origin") not in ([], [f"http://{HOST}:{port}"]):
        return Refusal(HTTPStatus.FORBIDDEN, "Web pages may not connect. Send no Origin header.")
    return None


def refusal_of_caller(path: str, headers: Headers) -> Refusal | None:
    """Agents need the token. Posing as a browser, or getting a tab's HTML, needs the key."""
    if needs_token(path) and not is_current(token_digest(headers)):
        return Refusal(
            HTTPStatus.UNAUTHORIZED,
            "Send the header `Authorization: Bearer TOKEN`; `clipdown token` prints the token.",
        )
    if path == AGENT_PATH:
        return None
    if path in _PEER_PATHS and matches(_only(headers, KEY_HEADER), peer_key()):
        return None
    return Refusal(HTTPStatus.NOT_FOUND, f"Connect to the path {AGENT_PATH}.")


def needs_token(path: str) -> bool:
    return path not in (MEMBER_PATH, STATUS_PATH)


def token_digest(headers: Headers) -> str:
    scheme, _, token = _only(headers, "Authorization").partition(" ")
    return digest_of(token.strip() if scheme.lower() == "bearer" else "")


def _only(headers: Headers, name: str) -> str:
    values = headers.get_all(name)
    return values[0] if len(values) == 1 else ""
