"""Whatever the state file holds, a crawl works or says what is wrong, and stays in its folder."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from clipdown.archive.crawl import Plan
from clipdown.errors import ClipdownError, NetworkError, StorageError
from clipdown.options import Options
from clipdown.sources.http import HttpClient
from tests.support.crawls import article, serve_tree
from tests.support.exhibit import picture

STATE = ".clipdown/crawl.sqlite"
PLAN = {"save_images": True, "options": Options(mode="static")}
ODD_VALUES = [
    "",
    "../escape.md",
    "/",
    "a\0b",
    "http://",
    "\n",
    "queued",
    "ok",
    -1,
    0,
    2**62,
    None,
    b"x",
    0.5,
]


@pytest.fixture(autouse=True)
def only_our_server(server, monkeypatch):
    """Damage can turn a stored URL into any host's."""
    get = HttpClient.get

    async def guarded(client, url, *rest):
        if str(url.origin()) != server.origin:
            raise NetworkError("This is not the test's server.")
        return await get(client, url, *rest)

    monkeypatch.setattr(HttpClient, "get", guarded)


def execute(path, *statements):
    with closing(sqlite3.connect(path)) as database:
        for statement in statements:
            database.execute(statement)
        database.commit()


def damage_bytes(path, chance):
    data = bytearray(path.read_bytes())
    used = [place for place, byte in enumerate(data) if byte]
    for place in chance.sample(used, chance.choice([1, 2, 8])):
        data[place] = chance.randrange(256)
    path.write_bytes(data[: chance.choice(used)] if chance.random() < 0.1 else data)


def damage_value(path, chance):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA ignore_check_constraints = ON")
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        (table,) = chance.choice(tables)
        column = chance.choice(database.execute(f"PRAGMA table_info({table})").fetchall())[1]
        value = chance.choice(ODD_VALUES if column != "id" else [-1, 0, 2**62])
        database.execute(
            f"UPDATE OR IGNORE {table} SET {column} = ? WHERE rowid % 2 = ?",
            (value, chance.randrange(2)),
        )
        database.commit()


async def fuzz(server, run, out, damage, seeds):
    serve_tree(server, 4)
    server.add("/part1/1", article("Pictured", "/gone", more='<p><img src="/red.png" alt="Red">'))
    server.add("/red.png", picture("red"))
    await run(**PLAN)
    signature = Plan(**PLAN).signature([server.url()])
    sound = shutil.copytree(out, out.with_name("sound"))
    refused = 0
    for seed in seeds:
        shutil.rmtree(out)
        shutil.copytree(sound, out)
        if seed % 2:  # as if it had been killed
            execute(
                out / STATE,
                f"UPDATE settings SET value = '{signature}' WHERE name = 'unfinished'",
                "UPDATE urls SET status = 'queued' WHERE id > 2",
                "UPDATE pages SET published = ''",
                "UPDATE lists SET done = 0",
            )
        damage(out / STATE, random.Random(seed))
        try:
            await run(**PLAN)
        except ClipdownError:
            refused += 1
        assert sorted(path.name for path in out.parent.iterdir()) == ["site", "sound"], seed
    return refused


@pytest.mark.parametrize("damage", [damage_bytes, damage_value])
async def test_fuzzed_state(server, run, out, damage):
    assert 0 < await fuzz(server, run, out, damage, range(30)) < 30


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 2", "newer clipdown"),
        ("DROP TABLE aliases", "damaged"),
        ("UPDATE pages SET path = '../escape.md'", "damaged"),
        ("UPDATE parts SET packed = x'00'", "damaged"),
    ],
)
async def test_bad_state_is_named(server, run, out, statement, cause):
    serve_tree(server, 1)
    await run()
    execute(out / STATE, statement)
    with pytest.raises(StorageError, match=cause):
        await run()
