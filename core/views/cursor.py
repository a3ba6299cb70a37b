"""The token that says where a read stopped. It holds all that is needed to go on."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from hashlib import sha256

from clipdown.errors import InvalidRequestError
from clipdown.views.splitter import Position

VERSION = "c1"

_NUMBER = "[0-9a-f]{1,12}"
_FORMAT = re.compile(
    rf"{VERSION}\.([0-9a-f]{{16}})\.((?:{_NUMBER}-){{3,70}}{_NUMBER})(?:\.(o)|\.q([\w-]+))?",
    re.ASCII,
)


def fingerprint(markdown: str) -> str:
    return sha256(markdown.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Cursor:
    """A view of a document, and how much of it has been returned."""

    fingerprint: str  # of the whole document's Markdown
    max_tokens: int | None
    start: Position  # of the text still to come; for an outline or a query, of the section
    stop: int
    outline: bool = False
    query: str | None = None
    done: int = 0  # characters of the outline, or passages
    passage_size: int = 0

    def encode(self) -> str:
        numbers = [self.max_tokens or 0, self.stop, self.done, self.passage_size]
        numbers += [self.start.offset, *self.start.context]
        text = f"{VERSION}.{self.fingerprint}.{'-'.join(f'{number:x}' for number in numbers)}"
        if self.query:
            query = urlsafe_b64encode(self.query.encode(errors="replace"))
            return f"{text}.q{query.decode().rstrip('=')}"
        return f"{text}.o" if self.outline else text

    @classmethod
    def decode(cls, text: str) -> "Cursor":
        try:
            if not (found := _FORMAT.fullmatch(text.strip())):
                raise ValueError(text)
            numbers = [int(number, 16) for number in found[2].split("-")]
            max_tokens, stop, done, passage_size, offset, *context = numbers
            query = urlsafe_b64decode(f"{found[4]}==").decode() if found[4] else None
            if not max_tokens or offset >= stop or bool(query) != bool(passage_size):
                raise ValueError(text)
        except ValueError:
            raise InvalidRequestError(
                "That cursor is not one that clipdown gave. Pass next_cursor exactly as it came, "
                "or read again without a cursor."
            ) from None
        start = Position(offset, tuple(context))
        return cls(found[1], max_tokens, start, stop, bool(found[3]), query, done, passage_size)
