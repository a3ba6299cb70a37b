"""A real gnome-keyring on a session bus of its own, and keyrings that misbehave."""

import os
import subprocess
import threading
from contextlib import contextmanager
from typing import ClassVar

import keyring.backend

_SESSION = """
printf password | gnome-keyring-daemon --foreground --components=secrets --unlock >/dev/null &
daemon=$!
until dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
    org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null; do
    kill -0 $daemon || exit 1
    sleep 0.05
done
echo "$DBUS_SESSION_BUS_ADDRESS"
read -r _
kill $daemon
wait
"""


@contextmanager
def gnome_keyring(folder):
    """Yields the environment variables under which a process uses it."""
    folder.chmod(0o700)
    places = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(folder))
    with subprocess.Popen(
        ["dbus-run-session", "--", "sh", "-c", _SESSION],
        env={"PATH": os.environ["PATH"], **places},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as session:
        address = session.stdout.readline().strip()
        assert address, "gnome-keyring did not start"
        # The library finds the backend by itself, as on a person's machine.
        yield {"DBUS_SESSION_BUS_ADDRESS": address, "PYTHON_KEYRING_BACKEND": None}


@contextmanager
def using(backend):
    """Make `backend` this process's keyring."""
    before = keyring.get_keyring()
    keyring.set_keyring(backend)
    try:
        yield backend
    finally:
        keyring.set_keyring(before)


class MemoryKeyring(keyring.backend.KeyringBackend):
    """Blocks while `unlocked` is clear, as a keyring does behind an unanswered prompt."""

    priority: ClassVar = 0
    viable = False  # never discovered

    def __init__(self):
        super().__init__()
        self.entries = {}
        self.unlocked = threading.Event()
        self.unlocked.set()

    def set_password(self, service, username, password):
        self.unlocked.wait()
        self.entries[username] = password

    def get_password(self, service, username):
        self.unlocked.wait()
        return self.entries.get(username)

    def delete_password(self, service, username):
        self.unlocked.wait()
        del self.entries[username]
