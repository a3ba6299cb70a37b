"""The one spelling of each page's URL."""

import re
from functools import lru_cache
from urllib.parse import unquote

from clipdown.urls import web_url

_TRACKING = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|[gd]clid|gclsrc|[gw]braid|gad_source|"
    r"fbclid|msclkid|twclid|ttclid|yclid|igshid|srsltid|mc_[ce]id|mkt_tok|_gal?|_gl|_hsenc|_hsmi|"
    r"__hs\w+|ref_src|li_fat_id|vero_id|oly_\w+_id|wt\.mc_id)(?:=|$)",
    re.I,
)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_ROUTE = re.compile(r"/|!.")
# docsify names a heading as `#/guide?id=install`.
_HEADING_OF_ROUTE = re.compile(r"[?&]id=([^&]*)$")
MAX_URL_LENGTH = 2000  # longer ones come from traps, and most servers refuse them
_REMEMBERED = 4096  # menus repeat on every page


def split_link(url: str) -> tuple[str, str] | None:
    """The key of the page that a link leads to, and the id of the place in it.

    A key has no tracking parameters, and no fragment unless that is an app's route.
    None for what is not a web address.
    """
    address, _, fragment = url.partition("#")
    key = _normalized(address)
    if key is None:
        return None
    if _ROUTE.match(fragment):
        route, _, fragment = fragment.partition("#")
        heading = _HEADING_OF_ROUTE.search(route)
        if heading and not heading[1].isdigit():  # `#/item?id=7` is a page of its own
            route, fragment = route[: heading.start()], heading[1]
        path, _, query = route.partition("?")
        route = _ESCAPE.sub(_plain, path) + _without_tracking(query)
        if route not in ("/", "!/"):
            key = str(web_url(f"{key}#{route}")) if len(url) <= MAX_URL_LENGTH else key
    return key, unquote(fragment)


def page_key(url: str) -> str | None:
    parts = split_link(url)
    return parts[0] if parts else None


@lru_cache(_REMEMBERED)
def _normalized(address: str) -> str | None:
    try:
        page, _, query = str(web_url(address)).partition("?")
    except ValueError:
        return None
    return _ESCAPE.sub(_plain, page) + _without_tracking(query)


def _without_tracking(query: str) -> str:
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"?{kept}" if kept else ""


def _plain(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    is_unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if is_unreserved else escape[0].upper()
