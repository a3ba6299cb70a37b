"""Every failure that clipdown reports. Each message names the cause and the next step.

ClipdownError
    RefusedError                 we chose not to read the page
        BlockedError             blocked
        RobotsDisallowedError    robots_disallowed
        PrivateAddressError      private_address
    HttpError                    http_error
    EmptyError                   empty
    UnsupportedTypeError         unsupported_type
    TooLargeError                too_large
    TooComplexError              too_complex
    DeadlineError                timeout
    NetworkError                 network
    BrowserUnavailableError      browser_unavailable
    ConsentRequiredError         consent_required
    InvalidRequestError          invalid_request
    BusyError                    busy
    StorageError                 storage
    InternalError                internal
"""

from collections.abc import Mapping
from typing import Any, ClassVar

_BY_CODE: dict[str, type["ClipdownError"]] = {}


class ClipdownError(Exception):
    """A failure with a stable `code`, and `details` such as `url` and `http_status`."""

    code: ClassVar[str]

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = {name: value for name, value in details.items() if value is not None}

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            _BY_CODE.setdefault(cls.code, cls)

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, **self.details}

    @staticmethod
    def from_dict(fields: Mapping[str, Any]) -> "ClipdownError":
        """The error that another clipdown process reported with `to_dict`."""
        details = dict(fields)
        return _BY_CODE.get(details.pop("code"), InternalError)(**details)


class RefusedError(ClipdownError):
    """The site or our own policy said no. Never retried."""


class BlockedError(RefusedError):
    code = "blocked"


class RobotsDisallowedError(RefusedError):
    code = "robots_disallowed"


class PrivateAddressError(RefusedError):
    code = "private_address"


class HttpError(ClipdownError):
    code = "http_error"


class EmptyError(ClipdownError):
    code = "empty"


class UnsupportedTypeError(ClipdownError):
    code = "unsupported_type"


class TooLargeError(ClipdownError):
    code = "too_large"


class TooComplexError(ClipdownError):
    code = "too_complex"


class DeadlineError(ClipdownError):
    code = "timeout"


class NetworkError(ClipdownError):
    code = "network"


class BrowserUnavailableError(ClipdownError):
    code = "browser_unavailable"


class ConsentRequiredError(ClipdownError):
    code = "consent_required"


class InvalidRequestError(ClipdownError):
    code = "invalid_request"


class BusyError(ClipdownError):
    code = "busy"


class StorageError(ClipdownError):
    """A file, a folder or the keyring could not be read or written."""

    code = "storage"


class InternalError(ClipdownError):
    """A fault in clipdown itself, reported so that the caller still gets an answer."""

    code = "internal"
