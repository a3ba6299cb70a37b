"""The browser's throwaway profile. A lock marks it as in use, and dies with its process."""

import base64
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

PREFIX = "clipdown-profile-"
_LOCK = "in-use"
_NEVER_PREDICT = 2
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----(.*?)-----END", re.DOTALL)


class Profile:
    def __init__(self) -> None:
        # Not under the home folder: a browser from a Snap may not write to hidden folders there.
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX))
        self._lock = (self.path / _LOCK).open("wb")
        _try_lock(self._lock)
        # Written once the lock is held: only then may another process take the folder as stale.
        self._lock.write(b"1")
        self._lock.flush()
        (self.path / "Default").mkdir()
        (self.path / "Default" / "Preferences").write_text(json.dumps(_preferences()))

    def remove(self) -> None:
        self._lock.close()
        _remove(self.path)


def remove_stale_profiles() -> None:
    """Remove the profiles of clipdown processes that were killed."""
    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        # Another user's folder cannot be opened, and another process may be removing this one.
        with suppress(OSError):
            with (path / _LOCK).open("r+b") as lock:
                is_stale = os.fstat(lock.fileno()).st_size > 0 and _try_lock(lock)
            if is_stale and not path.is_symlink():
                _remove(path)


def _preferences() -> dict[str, object]:
    return {
        # A page that is fetched ahead of its navigation would not be judged.
        "net": {"network_prediction_options": _NEVER_PREDICT},
        "certificates": {"ca_certificates": _named_authorities()},
    }


def _named_authorities() -> list[str]:
    """What `SSL_CERT_FILE` makes a static fetch trust; Chromium does not read that variable."""
    path = Path(os.environ.get("SSL_CERT_FILE", ""))
    blocks = _PEM.findall(path.read_bytes()) if path.is_file() else []
    return [base64.b64encode(base64.b64decode(block)).decode() for block in blocks]


def _remove(path: Path) -> None:
    # A killed Chromium leaves this socket in a temporary folder of its own.
    with suppress(OSError):
        socket = (path / "SingletonSocket").readlink()
        for name in ("SingletonSocket", "SingletonCookie"):
            socket.with_name(name).unlink(missing_ok=True)
        socket.parent.rmdir()
    shutil.rmtree(path, ignore_errors=True)


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
