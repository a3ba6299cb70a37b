"""Makes a page's addresses absolute, and refuses those that would run or carry a payload."""

import re
from urllib.parse import urljoin, urlsplit

from clipdown.markdown.characters import clean_text

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_REFUSED = ("javascript:", "vbscript:", "data:", "blob:", "about:", "livescript:")
_IGNORED_BY_BROWSERS = str.maketrans("", "", "\t\n\r")


class Resolver:
    def __init__(self, base: str | None) -> None:
        self._base = (base or "").partition("#")[0]
        try:
            parts = urlsplit(self._base)
        except ValueError:
            self._base, parts = "", urlsplit("")
        self._pages: dict[str, str | None] = {}
        self._origin = f"{parts.scheme}://{parts.netloc}" if parts.scheme and parts.netloc else ""

    def absolute(self, address: str) -> str | None:
        """None for an address that must not be written. Without a base it may stay relative."""
        address = address.strip()
        if not (address.isascii() and address.isprintable()):
            address = clean_text(address).translate(_IGNORED_BY_BROWSERS).strip()
        if address.startswith(("https://", "http://")):
            return address
        # urljoin is slow, and most addresses need none of it.
        if (
            self._origin
            and address[:1] == "/"
            and "/." not in address
            and address[1:2] not in "/\\"
        ):
            return self._origin + address
        if not _SCHEME.match(address):
            # A reference page links to thousands of places in a few other pages.
            page, mark, fragment = address.partition("#")
            if page not in self._pages:
                self._pages[page] = self._join(page)
            if (joined := self._pages[page]) is None:
                return None
            address = joined + mark + fragment
        return None if address[:11].lower().startswith(_REFUSED) else address

    def _join(self, address: str) -> str | None:
        path, mark, query = address.partition("?")
        try:
            return urljoin(self._base, path.replace("\\", "/") + mark + query)
        except ValueError:  # a malformed host
            return None
