"""Responses that are never content. The same on every path: fetched, rendered or from a tab."""

from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus

from clipdown.errors import BlockedError, HttpError
from clipdown.formats.media import declared_charset
from clipdown.models import Capture
from clipdown.parse import parse_html
from clipdown.policy.bot_checks import vendor_in_page, vendor_in_response
from clipdown.tree import Element

_BLOCKING_STATUSES = frozenset({401, 403, 429, 451})
_HONEST_WAY = "Open the page in your own browser and use the clipdown button."


def check_capture(capture: Capture) -> None:
    """Judge a whole response. An error's body is read too, as it may show a bot check."""
    if _is_failure(capture.status) and capture.body:
        root, _ = parse_html(capture.body, declared_charset(capture.headers))
        check_page(root, capture.url, capture.status)
    check_response(capture.url, capture.status, capture.headers)


def check_response(url: str | None, status: int | None, headers: Mapping[str, str]) -> None:
    """Judge a response by its status and headers."""
    if vendor := vendor_in_response(url, headers):
        raise _bot_check(vendor, url, status)
    if status is None or not _is_failure(status):
        return
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    cause = f"{url or 'The site'} answered HTTP {status}{phrase}."
    details = {"url": url, "http_status": status, "retry_after": retry_after(headers)}
    if status in _BLOCKING_STATUSES:
        raise BlockedError(f"{cause} clipdown takes that as a no. {_HONEST_WAY}", **details)
    advice = "Try again later." if status >= 500 else "Check the address."
    raise HttpError(f"{cause} {advice}", **details)


def check_page(root: Element, url: str | None, status: int | None = None) -> None:
    """Judge a page by what it holds."""
    if vendor := vendor_in_page(root):
        raise _bot_check(vendor, url, status)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """How many seconds the server asked us to stay away."""
    value = headers.get("retry-after", "").strip()
    if not value:
        return None
    if value.isascii() and value.isdigit():
        return float(value[:12])
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return max(0.0, (moment - datetime.now(UTC)).total_seconds())


def _is_failure(status: int | None) -> bool:
    # A redirect that gets this far has nowhere to go. A tab reports a revalidated page as 304.
    return status is not None and status >= 300 and status not in (300, 304)


def _bot_check(vendor: str, url: str | None, status: int | None) -> BlockedError:
    return BlockedError(
        f"{url or 'The page'} is behind a bot check ({vendor}), and clipdown does not get "
        f"around those. {_HONEST_WAY}",
        url=url,
        http_status=status,
        bot_check=vendor,
    )
