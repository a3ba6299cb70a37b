"""A Document's metadata as a YAML block."""

import json
import re

from clipdown.models import Document

FIELDS = ("title", "url", "author", "published", "site", "language", "description", "fetched_at")

# JSON leaves these as they are; YAML forbids them or reads them as line breaks. `<` is for the
# renderers that know no front matter, which would take a title's `<img>` for HTML.
_UNSAFE = re.compile("[<\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]|(?<=\\])\\(")


def front_matter(document: Document, **extra: str | int | None) -> str:
    """The block and the blank line after it. Every string is quoted, so `no` stays a string."""
    fields = {name: getattr(document, name) for name in FIELDS} | extra
    lines = [f"{name}: {_scalar(value)}\n" for name, value in fields.items() if value is not None]
    return f"---\n{''.join(lines) or '{}' + chr(10)}---\n\n"


def _scalar(value: str | int) -> str:
    return _UNSAFE.sub(
        lambda unsafe: f"\\u{ord(unsafe[0]):04x}", json.dumps(value, ensure_ascii=False)
    )
