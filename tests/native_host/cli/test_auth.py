"""`clipdown auth` and `clipdown token` against a real gnome-keyring."""

import base64
import subprocess
import sys

import pytest

from tests.support.agents import agent, run_clipdown, serving
from tests.support.keyrings import gnome_keyring
from tests.support.server import Reply

PAGE = "<title>Wiki</title><p>For members only.</p>"


@pytest.fixture(scope="module")
def keyring(tmp_path_factory):
    with gnome_keyring(tmp_path_factory.mktemp("keyring")) as variables:
        yield variables


def secrets_in(keyring):
    """What the daemon holds for clipdown, asked with none of our code."""
    program = (
        "import secretstorage as s;"
        "print([i.get_secret() for i in s.search_items(s.dbus_init(), {'service': 'clipdown'})])"
    )
    bus = {name: value for name, value in keyring.items() if value}
    return subprocess.check_output([sys.executable, "-c", program], env=bus, text=True)


def files_holding(home, *secrets):
    files = [path for path in home.rglob("*") if path.is_file()]
    return [path for path in files if any(text.encode() in path.read_bytes() for text in secrets)]


async def test_the_token_is_kept_in_the_keyring_and_admits_an_agent(keyring, home):
    old = (await run_clipdown("token", env=keyring))[1].strip()
    assert old in secrets_in(keyring)
    _, printed, message = await run_clipdown("token", "--rotate", env=keyring)
    token = printed.strip()
    assert "in the OS keyring (SecretService" in message
    held = secrets_in(keyring)
    assert (token in held, old in held, files_holding(home, token, old)) == (True, False, [])
    # The server needs no keyring of its own, as when a browser starts it with no session bus.
    async with serving("--port", 0) as process, agent(await process.port(), token) as client:
        assert (await client.call("status"))["pid"] == process.pid


async def test_credentials_reach_their_origin_and_no_other(keyring, home, server, other_server):
    basic = base64.b64encode("ann:pässword".encode()).decode()
    url = server.add("/", PAGE)
    away = server.add("/away", Reply(status=302, headers={"Location": other_server.add("/", PAGE)}))
    said = []

    async def clipdown(*arguments, stdin=b""):
        status, *output = await run_clipdown(*arguments, stdin=stdin, env=keyring)
        assert status == 0, output
        said.extend(output)
        return output[0]

    def last_sent(site):
        return [site.requests[-1].headers.get(name) for name in ("authorization", "x-key")]

    typed = "\ufeffpässword\r\nhunter2\r\n".encode()  # as PowerShell pipes it
    await clipdown("auth", "set", server.origin, "--basic", "ann", "--header", "X-Key", stdin=typed)
    assert await clipdown("auth") == f"{server.origin}\tAuthorization, X-Key\tyou only\n"
    assert "hunter2" in secrets_in(keyring)
    await clipdown(url, away, "--fresh")
    sent = {request.headers.get("x-key") for request in server.requests if request.path == "/"}
    assert (sent, last_sent(server)[0]) == ({"hunter2"}, f"Basic {basic}")
    assert last_sent(other_server) == [None, None]

    token = (await clipdown("token")).strip()
    flags = ("--port", 0, "--allow-private", "127.0.0.1")
    async with (
        serving(*flags, env=keyring) as process,
        agent(await process.port(), token) as client,
    ):
        await client.call("read", url=url, fresh=True)
        assert last_sent(server) == [None, None]
        await clipdown("auth", "set", url, "--header", "X-Key", "--agents", stdin=b"hunter3")
        await client.call("read", url=url, fresh=True)
        assert last_sent(server) == [None, "hunter3"]
        assert files_holding(home, "hunter", basic) == []
        await clipdown("auth", "remove", server.origin)
        await client.call("read", url=url, fresh=True)
        assert last_sent(server) == [None, None]
    assert "hunter" not in secrets_in(keyring) + "".join(said) + process.stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--basic", "ann:hunter2"], "name alone"),
        (["--header", "X-Key: hunter2"], "name alone"),
        (["--basic", "ann", "--header", "authorization"], "each header once"),
        (["--basic", "ann", "--header", "X-Key"], "Give one for each"),
        (["--header", "X-Key"], "kept nowhere else"),
    ],
)
async def test_mistakes_are_explained_without_the_secret(flags, complaint):
    status, output, message = await run_clipdown("auth", "set", "a.test", *flags, stdin=b"hunter2")
    assert (status != 0, output, complaint in message) == (True, "", True)
    assert "hunter2" not in message
