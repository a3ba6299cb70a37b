"""The token that admits an agent to the socket.

Its record holds a digest, and says whether the token is in the keyring or in the record itself.
So every process agrees on one token, and the server checks it without opening the keyring.
"""

import hashlib
import hmac
import secrets
from contextlib import suppress

from clipdown.errors import StorageError
from clipdown.secrets import vault
from clipdown.secrets.records import Record, create_record, read_record, record_path, write_record

TOKEN_BYTES = 32

_NAME = "token"


async def load_token() -> str:
    """The token, which is made on first use."""
    record = await _record()
    if record["store"] == "file":
        return str(record["value"])
    try:
        return await vault.fetch(record["value"])
    except StorageError as error:
        raise StorageError(
            f"{error.message} The agents' token is kept there. "
            "Unlock the keyring, or make a new token with `clipdown token --rotate`."
        ) from None


async def rotate_token() -> str:
    """Replace the token. A running server notices, and ends the old one's connections."""
    old = None
    with suppress(StorageError):  # rotating is the way out of a damaged record
        old = _read()
    token, record = await _mint()
    write_record(_NAME, record)
    if old:
        await _discard(old)
    return token


async def token_location() -> str:
    """Where the token is, in words, once it was really read from there."""
    await load_token()
    if (await _record())["store"] == "file":
        return f"the file {record_path(_NAME)}"
    return f"the OS keyring ({await vault.backend_name()})"


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def is_current(digest: str) -> bool:
    record = _read()
    return record is not None and hmac.compare_digest(digest.encode(), record["digest"].encode())


def _read() -> Record | None:
    return read_record(_NAME, store=str, value=str, digest=str)


async def _record() -> Record:
    while (record := _read()) is None:
        _, minted = await _mint()
        if not create_record(_NAME, minted):
            await _discard(minted)
    return record


async def _mint() -> tuple[str, Record]:
    token = secrets.token_hex(TOKEN_BYTES)
    try:
        place = {"store": "keyring", "value": await vault.store("agents' token", token)}
    except StorageError:
        place = {"store": "file", "value": token}
    return token, place | {"digest": digest_of(token)}


async def _discard(record: Record) -> None:
    if record["store"] == "keyring":
        await vault.discard(record["value"])
