"""Turn a web page into faithful Markdown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clipdown.errors import (
    BlockedError,
    BrowserUnavailableError,
    BusyError,
    ClipdownError,
    ConsentRequiredError,
    DeadlineError,
    EmptyError,
    HttpError,
    InternalError,
    InvalidRequestError,
    NetworkError,
    PrivateAddressError,
    RefusedError,
    RobotsDisallowedError,
    StorageError,
    TooComplexError,
    TooLargeError,
    UnsupportedTypeError,
)
from clipdown.version import VERSION

if TYPE_CHECKING:
    from clipdown.archive.capture import capture
    from clipdown.archive.crawl import Plan, crawl
    from clipdown.blocking import read
    from clipdown.models import Document
    from clipdown.pipeline import convert
    from clipdown.reader import Reader

__version__ = VERSION
__all__ = [
    "BlockedError",
    "BrowserUnavailableError",
    "BusyError",
    "ClipdownError",
    "ConsentRequiredError",
    "DeadlineError",
    "Document",
    "EmptyError",
    "HttpError",
    "InternalError",
    "InvalidRequestError",
    "NetworkError",
    "Plan",
    "PrivateAddressError",
    "Reader",
    "RefusedError",
    "RobotsDisallowedError",
    "StorageError",
    "TooComplexError",
    "TooLargeError",
    "UnsupportedTypeError",
    "capture",
    "convert",
    "crawl",
    "read",
]

# Loaded on first use, so that converting a file never imports the network's libraries.
_MODULES = {
    "Document": "models",
    "Reader": "reader",
    "convert": "pipeline",
    "read": "blocking",
    "capture": "archive.capture",
    "crawl": "archive.crawl",
    "Plan": "archive.crawl",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'clipdown' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"clipdown.{_MODULES[name]}"), name)
        return value
