"""Writing a file so that a crash leaves the old one or the new one, never half."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clipdown.errors import StorageError

PARTIAL_SUFFIX = ".clipdown-partial"


@contextmanager
def storage_errors(action: str, path: Path) -> Iterator[None]:
    """Report the system's refusal to `action` (read, write) a path as our own error."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Could not {action} {path}: {error.strerror or error}. "
            "Check the path, its permissions and the free space.",
            path=str(path),
        ) from error


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace `path`. A private file is readable only by the user from its first byte."""
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    mode = 0o600 if private else 0o666
    with storage_errors("write", path):
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content)
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
