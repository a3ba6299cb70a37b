"""Bytes that are not HTML, as text."""

from turbohtml.detect import detect


def decode_text(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """The text and its charset: by byte-order mark, else as declared, else as a browser guesses."""
    found = detect(data)
    if charset and not found.bom:
        return data.decode(f"whatwg-{charset}"), charset
    return data.decode(found.codec or "utf-8").removeprefix("\ufeff"), found.encoding or "UTF-8"
