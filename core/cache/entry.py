"""A kept page, and its form on disk."""

import json
from dataclasses import asdict, dataclass, fields
from typing import Any

from clipdown.models import Capture, Document, LeftOut, Page
from clipdown.version import VERSION

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Entry:
    page: Page
    conversion: dict[str, Any]  # the options that made its Document
    fragment: str  # of the URL that was asked for
    received: float  # when the site last vouched for it, by `time.time()`

    def to_bytes(self) -> bytes:
        """A line of JSON, then the body as it was captured."""
        capture = self.page.capture
        body = capture.body
        described = {field.name: getattr(capture, field.name) for field in fields(capture)}
        headers = {name: value for name, value in capture.headers.items() if "cookie" not in name}
        record = {
            "format": [FORMAT, VERSION],  # another version may convert the page differently
            "capture": described | {"body": None, "headers": headers, "snapshot": None},
            "is_text": isinstance(body, str),
            "document": asdict(self.page.document),
            "anchors": dict(self.page.anchors),
            "conversion": self.conversion,
            "fragment": self.fragment,
            "received": self.received,
        }
        data = body.encode(errors="surrogatepass") if isinstance(body, str) else body
        return b"%d %b\n%b" % (len(data), json.dumps(record).encode(), data)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Entry | None":
        """None for a file that is damaged or of another version: it is only a cache."""
        line, _, body = data.partition(b"\n")
        length, _, text = line.partition(b" ")
        try:
            record = json.loads(text)
            if record["format"] != [FORMAT, VERSION] or int(length) != len(body):
                return None
            capture, document = record["capture"], record["document"]
            capture["body"] = body.decode(errors="surrogatepass") if record["is_text"] else body
            capture["warnings"] = tuple(capture["warnings"])
            document["warnings"] = tuple(document["warnings"])
            document["left_out"] = tuple(LeftOut(**part) for part in document["left_out"])
            page = Page(Capture(**capture), Document(**document), record["anchors"])
            return cls(page, record["conversion"], record["fragment"], record["received"])
        except (ValueError, KeyError, TypeError):
            return None
