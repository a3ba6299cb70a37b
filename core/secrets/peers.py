"""The key by which the user's clipdown processes know each other.

Any program can listen on a free loopback port. So before one of our processes says anything to
the listener, the listener proves that it can read this user's key.
"""

import hmac
import secrets

from clipdown.secrets.records import create_record, read_record, record_path

KEY_BYTES = 32

_NAME = "peers"


def has_peer_key() -> bool:
    """False if no process has ever served the socket for this user."""
    return record_path(_NAME).exists()


def peer_key() -> str:
    while (record := read_record(_NAME, key=str)) is None:
        create_record(_NAME, {"key": secrets.token_hex(KEY_BYTES)})
    return str(record["key"])


def proof(port: int, challenge: str) -> str:
    """The port is signed too, or a stranger could relay the challenge to a real server."""
    return hmac.digest(peer_key().encode(), _bytes(f"{port} {challenge}"), "sha256").hex()


def matches(given: str, expected: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")  # a header may hold any byte
