"""The OS keyring, called with a deadline: an unanswered unlock prompt blocks for good."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from clipdown.errors import StorageError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "clipdown"
KEYRING_SECONDS = 10.0  # time enough for a person to answer an unlock prompt

_Result = TypeVar("_Result")


async def store(kind: str, secret: str) -> str:
    """Keep a secret, and return the name of its entry.

    Every secret gets an entry of its own, so a write that lands after its deadline, or one from
    another `CLIPDOWN_HOME`, cannot replace a secret in use.
    """
    entry = f"{kind} {os.urandom(6).hex()}"

    def write_and_read(backend: "KeyringBackend") -> str | None:
        backend.set_password(SERVICE, entry, secret)
        return backend.get_password(SERVICE, entry)

    if await _call(write_and_read) != secret:
        raise StorageError("The OS keyring did not keep what was written to it.")
    return entry


async def fetch(entry: str) -> str:
    secret = await _call(lambda backend: backend.get_password(SERVICE, entry))
    if secret is None:
        raise StorageError("The OS keyring no longer has clipdown's entry.")
    return secret


async def discard(entry: str) -> bool:
    """Delete an entry that nothing refers to any more; False if the keyring would not."""
    with suppress(StorageError):
        await _call(lambda backend: backend.delete_password(SERVICE, entry))
        return True
    return False


async def backend_name() -> str:
    return await _call(lambda backend: str(backend.name))


async def keyring_problem() -> str | None:
    """Why the keyring cannot keep a secret, or None if it just did."""
    try:
        await discard(await store("check", os.urandom(6).hex()))
    except StorageError as error:
        return error.message
    return None


async def _call(action: Callable[["KeyringBackend"], _Result]) -> _Result:
    outcome: Future[_Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            import keyring

            outcome.set_result(action(keyring.get_keyring()))
        except Exception as error:  # noqa: BLE001 - each backend raises its own library's errors
            # Only the type is told, as a backend's message may quote the secret.
            cause = type(error).__name__
            outcome.set_exception(StorageError(f"The OS keyring is missing or locked ({cause})."))

    # Not an executor's thread, which the process would wait for at exit.
    threading.Thread(target=run, daemon=True).start()
    try:
        async with asyncio.timeout(KEYRING_SECONDS):
            return await asyncio.wrap_future(outcome)
    except TimeoutError:
        raise StorageError(f"The OS keyring gave no answer in {KEYRING_SECONDS:g} s.") from None
