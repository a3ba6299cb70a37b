"""Headers that the person keeps for a site, in the keyring.

One record for each origin says that there are some, so other sites never open the keyring.
"""

import base64
import hashlib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass

from yarl import URL

from clipdown.errors import InvalidRequestError, StorageError
from clipdown.secrets import vault
from clipdown.secrets.records import delete_record, read_record, record_path, write_record

_HEADER_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e]+")
# These frame the request, or say honestly who sends it.
_RESERVED_HEADERS = frozenset(
    {"connection", "content-length", "host", "te", "transfer-encoding", "upgrade", "user-agent"}
)

_fetched: dict[str, dict[str, str]] = {}  # by entry, whose secret never changes


@dataclass(frozen=True, slots=True)
class Site:
    """What is kept for an origin, less the secrets."""

    origin: str
    headers: list[str]  # their names
    agents: bool
    entry: str


async def site_headers(origin: str, *, for_agent: bool) -> dict[str, str]:
    """The headers to send to exactly this origin; usually none."""
    site = _find(origin_of(origin))
    if site is None or (for_agent and not site.agents):
        return {}
    if site.entry not in _fetched:
        try:
            _fetched[site.entry] = json.loads(await vault.fetch(site.entry))
        except StorageError as error:
            raise StorageError(
                f"{error.message} The credentials for {site.origin} are kept there. Unlock the "
                f"keyring, or forget them with `clipdown auth remove {site.origin}`."
            ) from None
    return dict(_fetched[site.entry])


async def keep_site(origin: str, headers: Mapping[str, str], *, agents: bool) -> Site:
    """Replace what is kept for the origin."""
    origin = origin_of(origin)
    check_names(headers)
    for name, value in headers.items():
        if not _HEADER_VALUE.fullmatch(value):
            raise InvalidRequestError(f"The value of {name} must be one line of printable ASCII.")
    old = _find(origin)
    try:
        entry = await vault.store(origin, json.dumps(dict(headers)))
    except StorageError as error:
        raise StorageError(
            f"{error.message} A site's credentials are kept nowhere else. Unlock the keyring or "
            "install one (GNOME Keyring or KWallet on Linux), or read the site with --mode tab."
        ) from None
    site = Site(origin, list(headers), agents, entry)
    write_record(_record_name(origin), asdict(site))
    if old:
        await vault.discard(old.entry)
    return site


async def forget_site(origin: str) -> bool:
    """Stop sending the origin's headers; False if their entry had to stay in the keyring."""
    site = _find(origin := origin_of(origin))
    if site is None:
        raise InvalidRequestError(f"Nothing is kept for {origin}. See `clipdown auth list`.")
    delete_record(_record_name(origin))
    return await vault.discard(site.entry)


def kept_sites() -> list[Site]:
    pattern = record_path("site-*")
    sites = (_read(path.stem) for path in pattern.parent.glob(pattern.name))
    return sorted(filter(None, sites), key=lambda site: site.origin)


def basic_header(user: str, password: str) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def check_names(headers: Collection[str], user: str | None = None) -> None:
    """A bad name is not quoted back, as it is most often `name:secret`."""
    if user is not None and ":" in user:
        raise InvalidRequestError("Give the user's name alone; the password is asked for.")
    for name in headers:
        if not _HEADER_NAME.fullmatch(name):
            raise InvalidRequestError("Give the header's name alone; its value is asked for.")
        if name.lower() in _RESERVED_HEADERS:
            raise InvalidRequestError(f"clipdown sets {name} itself. Keep a header that logs in.")
    sent = [name.lower() for name in headers] + ["authorization"] * (user is not None)
    if len(set(sent)) < len(sent):
        raise InvalidRequestError("Name each header once. Basic credentials use Authorization.")


def origin_of(site: str) -> str:
    """One spelling for a scheme, a host and a port. With no scheme, it is https."""
    try:
        url = URL(site if "://" in site else f"https://{site}")
        if url.scheme in ("http", "https") and url.raw_host and "*" not in url.raw_host:
            port = "" if url.is_default_port() else f":{url.port}"
            return f"{url.scheme}://{url.host_subcomponent}{port}"
    except ValueError:
        pass
    raise InvalidRequestError("That is not a site. Write it as https://HOST or https://HOST:PORT.")


def _record_name(origin: str) -> str:
    return "site-" + hashlib.sha256(origin.encode()).hexdigest()[:32]


def _find(origin: str) -> Site | None:
    return _read(_record_name(origin))


def _read(name: str) -> Site | None:
    record = read_record(name, origin=str, headers=list, agents=bool, entry=str)
    if record is None:
        return None
    return Site(record["origin"], record["headers"], record["agents"], record["entry"])
