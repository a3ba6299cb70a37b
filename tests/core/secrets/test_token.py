import asyncio
import hmac
import os
import stat

import keyring.backends.null
import pytest

from clipdown.errors import StorageError
from clipdown.secrets import token, vault
from clipdown.secrets.records import record_path
from tests.support.keyrings import MemoryKeyring, using


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_the_token_lives_in_the_keyring_and_in_no_file(home):
    with using(MemoryKeyring()) as ring:
        value = await token.load_token()
        assert await token.load_token() == value
        assert "keyring" in await token.token_location()
    assert list(ring.entries.values()) == [value]
    assert value.encode() not in stored_bytes(home)
    assert len(bytes.fromhex(value)) == 32


async def test_with_no_keyring_it_lives_in_a_file_that_only_the_user_can_read():
    value = await token.load_token()
    path = record_path("token")
    assert await token.token_location() == f"the file {path}"
    assert value in path.read_text()
    if os.name == "posix":
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700


async def test_a_keyring_that_drops_writes_is_not_trusted():
    with using(keyring.backends.null.Keyring()):
        assert await token.load_token() == await token.load_token()
        assert "did not keep" in await vault.keyring_problem()
        assert (await token.token_location()).startswith("the file")


async def test_an_unanswered_unlock_prompt_meets_the_deadline(monkeypatch):
    monkeypatch.setattr(vault, "KEYRING_SECONDS", 0.05)
    with using(MemoryKeyring()) as ring:
        ring.unlocked.clear()
        async with asyncio.timeout(20):
            value = await token.load_token()
        ring.unlocked.set()  # the late write must not change the token
        assert await token.load_token() == value


async def test_a_token_in_a_keyring_that_is_gone_is_an_error_and_not_a_new_token():
    with using(MemoryKeyring()):
        value = await token.load_token()
    with pytest.raises(StorageError, match="token --rotate"):
        await token.load_token()
    assert token.is_current(token.digest_of(value))
    assert await token.rotate_token() == await token.load_token() != value


async def test_racing_first_uses_agree_and_leave_one_entry():
    with using(MemoryKeyring()) as ring:
        values = await asyncio.gather(*(token.load_token() for _ in range(8)))
    assert set(values) == set(ring.entries.values())
    assert len(ring.entries) == 1


async def test_rotation_retires_the_old_token():
    with using(MemoryKeyring()) as ring:
        old, new = await token.load_token(), await token.rotate_token()
    assert list(ring.entries.values()) == [new]
    assert token.is_current(token.digest_of(new))
    assert not token.is_current(token.digest_of(old))


async def test_the_comparison_takes_constant_time(monkeypatch):
    await token.load_token()
    monkeypatch.setattr(hmac, "compare_digest", lambda *_: "decided by compare_digest")
    assert token.is_current("guess") == "decided by compare_digest"


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"version": 2}', b'{"version": 1}'])
async def test_a_damaged_record_is_named_and_rotation_mends_it(content):
    await token.load_token()
    record_path("token").write_bytes(content)
    with pytest.raises(StorageError, match=r"token\.json is damaged"):
        await token.load_token()
    assert await token.rotate_token() == await token.load_token()


async def test_a_backends_message_is_not_repeated():
    class Talkative(MemoryKeyring):
        def set_password(self, service, username, password):
            raise ValueError(f"cannot store {password}")

    with using(Talkative()), pytest.raises(StorageError) as raised:
        await vault.store("test", "hunter2")
    assert "hunter2" not in raised.value.message
