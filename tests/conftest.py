import os

import pytest

import clipdown
from tests.support.server import Server

for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reads or writes the settings, state or keyring of the person who runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CLIPDOWN_HOME", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return folder


@pytest.fixture
def server():
    with Server() as site:
        yield site


@pytest.fixture
def other_server():
    with Server() as site:
        yield site


@pytest.fixture
async def reader():
    """May reach 127.0.0.1, and keeps no copies, so that every read is a real fetch."""
    async with clipdown.Reader(allow_private=["127.0.0.1"], cache="off") as opened:
        yield opened
