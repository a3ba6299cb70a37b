"""Keeps the real native host under mixed load, while its processes and its clients are killed.

    uv run python -m tools.soak --rounds 10 --seconds 60

Everything stays on loopback, and only processes that descend from this one are killed. It passes
if every request got exactly one fitting answer, and the host holds no more at the end than it did
once it was warm.
"""

import argparse
import asyncio
import os
import random
import re
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import psutil

from tests.support.agents import (
    Agent,
    RpcError,
    agent,
    eventually,
    isolate,
    long_page,
    move_port,
    running,
)
from tests.support.native_pipe import NativePipe, native_host
from tests.support.server import Reply, Server

CLIENTS = 6
REPLY_SECONDS = 120  # a reply that takes longer counts as lost
KILL_SECONDS = 3.0  # the mean time between two kills
WARM_ROUNDS = 2  # the cache and the pools fill in these
MEMORY_GROWTH = 1.15
SPARE_DESCRIPTORS = 12  # kept-alive connections come and go

# A page's path, and the error that reading it must give. "" means the page with its own marker.
EXPECTED = {
    "static": "",
    "long": "",
    "slow": "",
    "rendered": "",
    "tab": "",
    "silent": "timeout",
    "cut": "network",
    "binary": "unsupported_type",
    "missing": "http_error",
    "refused": "blocked",
    "disallowed": "robots_disallowed",
    "private": "private_address",
}
WEIGHTS = dict.fromkeys(EXPECTED, 1) | {"static": 8, "long": 3, "rendered": 3}
# What a request may honestly answer when the process that was working on it is killed.
AFTER_A_KILL = {"rendered": {"browser_unavailable", "too_complex"}}

_RENDERED = """<title>App</title><div id=root></div><script>
setTimeout(() => { root.textContent = `A script wrote marker${location.search.slice(1)}.` }, 30);
</script>"""


def add_pages(site: Server) -> None:
    def marked(handler: Any) -> str:
        return f"<title>Page</title><p>This is marker{handler.path.partition('?')[2]}.</p>"

    def cut(handler: Any) -> None:
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>It breaks o")

    def silent(handler: Any) -> None:
        handler.rfile.read(1)  # until the host hangs up

    site.routes |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /disallowed", type="text/plain"),
        "/static": marked,
        "/long": lambda handler: long_page(60).replace("</h1>", f"</h1>{marked(handler)}"),
        "/slow": lambda handler: site.closing.wait(0.5) or marked(handler),
        "/rendered": _RENDERED,
        "/silent": silent,
        "/cut": cut,
        "/binary": Reply(bytes(range(256)), type="application/zip"),
        "/refused": Reply("Forbidden", 403),
    }


class Load:
    def __init__(self, port: int, origin: str, private_origin: str, seed: int) -> None:
        self._port, self._origin, self._private_origin = port, origin, private_origin
        self._chance = random.Random(seed)
        self.outcomes: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()

    async def client(self, until: float) -> None:
        async with agent(self._port) as client:
            while asyncio.get_running_loop().time() < until:
                await self.read(client, *self._chance.choices([*WEIGHTS], [*WEIGHTS.values()]))
        if client.strays:
            self.faults["answered twice"] += len(client.strays)

    async def read(self, client: Agent, kind: str) -> None:
        marker = self._chance.randrange(10**12)
        request_id, reply = await client.start(
            "read",
            url=f"{self._private_origin if kind == 'private' else self._origin}/{kind}?{marker}",
            mode="tab" if kind == "tab" else "auto",
            timeout=1 if kind == "silent" else 60,
            max_tokens=500,
        )
        if cancels := self._chance.random() < 0.05:
            await asyncio.wait([reply], timeout=self._chance.random() / 5)
            await client.call("cancel", id=request_id)
        try:
            document = await asyncio.wait_for(reply, REPLY_SECONDS)
            self._judge(kind, "" if f"marker{marker}." in document["markdown"] else "wrong page")
        except TimeoutError:
            self.faults[f"{kind}: no answer"] += 1
        except RpcError as error:
            if cancels and error.code == "cancelled":
                self.outcomes["cancelled"] += 1
            else:
                self._judge(kind, error.code, error.message)

    async def button(self, pipe: NativePipe, until: float) -> None:
        while asyncio.get_running_loop().time() < until:
            marker = f"marker{self._chance.randrange(10**12)}."
            async with asyncio.timeout(REPLY_SECONDS):
                reply = await pipe.ask("convert", capture={"text": f"<p>This is {marker}</p>"})
            if error := reply.get("error"):
                self._judge("static", error["code"], error["message"])
            else:
                self._judge("static", "" if marker in reply["result"]["markdown"] else "wrong page")
            await asyncio.sleep(0.5)

    def _judge(self, kind: str, code: str, message: str = "") -> None:
        lost_its_worker = code == "internal" and "lack of memory" in message
        if code == EXPECTED[kind]:
            self.outcomes["as expected"] += 1
        elif lost_its_worker or code in AFTER_A_KILL.get(kind, ()):
            self.outcomes[f"{code} after a kill"] += 1
        else:
            self.faults[
                f"{kind}: {code or 'no error'} {re.sub(r'[?][0-9]+', '', message):.200}"
            ] += 1


def victims(host: psutil.Process) -> dict[str, list[psutil.Process]]:
    found: dict[str, list[psutil.Process]] = {}
    for process in host.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            words = " ".join(process.cmdline())
            if "--type=renderer" in words:
                found.setdefault("renderer", []).append(process)
            elif "--remote-debugging-pipe" in words and "--type=" not in words:
                found.setdefault("browser", []).append(process)
            elif "clipdown.worker" in words:
                found.setdefault("worker", []).append(process)
    return found


async def kill_at_random(
    host: psutil.Process, client_command: list[Any], until: float, kills: Counter[str]
) -> None:
    chance = random.Random(kills.total())
    while asyncio.get_running_loop().time() < until:
        pause = chance.uniform(0, 2 * KILL_SECONDS)
        kind = chance.choice(("renderer", "renderer", "browser", "worker", "client"))
        if kind == "client":
            async with running(*client_command) as client:
                await client.says("reading")
                await asyncio.sleep(pause)
                client.child.kill()
            kills[kind] += 1
            continue
        await asyncio.sleep(pause)
        if candidates := victims(host).get(kind):
            with suppress(psutil.NoSuchProcess):
                chance.choice(candidates).kill()
                kills[kind] += 1


@dataclass(frozen=True)
class Holdings:
    megabytes: int  # of the host itself
    descriptors: int
    threads: int
    processes: int
    temporary_files: int  # at the top of the temporary folder


async def at_rest(host: psutil.Process, port: int, load: Load, scratch: Path) -> Holdings:
    """With no request left, and a browser that is running, whatever was killed last."""
    async with agent(port) as client:

        async def is_idle() -> bool:
            status = await client.call("status")
            return (status["requests"], status["clients"]) == (0, 1)

        await eventually(is_idle)
        for kind in ("rendered", "rendered", "static"):
            await load.read(client, kind)
    await asyncio.sleep(3)  # closed pages' processes end by themselves
    return Holdings(
        host.memory_info().rss // 10**6,
        host.num_handles() if sys.platform == "win32" else host.num_fds(),
        host.num_threads(),
        len(host.children(recursive=True)),
        len(os.listdir(scratch)),  # noqa: PTH208 - a count needs no paths
    )


def growth(rounds: list[Holdings]) -> list[str]:
    """What is higher in all of the last third than in any round of the first, once warm."""
    warm = rounds[WARM_ROUNDS - 1 :]
    third = max(len(warm) // 3, 1)
    early = Holdings(*map(max, zip(*map(astuple, warm[:third]), strict=True)))
    late = Holdings(*map(min, zip(*map(astuple, warm[-third:]), strict=True)))
    limits = {
        "megabytes": early.megabytes * MEMORY_GROWTH,
        "descriptors": early.descriptors + SPARE_DESCRIPTORS,
        "threads": early.threads + 4,
        "processes": early.processes + 4,
        "temporary_files": early.temporary_files,
    }
    return [f"{name} grew" for name, limit in limits.items() if getattr(late, name) > limit]


async def soak(rounds: int, seconds: float, home: Path, scratch: Path) -> list[str]:
    with Server() as site, Server() as private_site:
        add_pages(site)
        port = move_port(home, allow_private=[site.host])
        load, kills = Load(port, site.origin, private_site.origin, seed=0), Counter[str]()
        doomed = [sys.executable, "-m", "tools.soak", "--client", port, site.origin]
        doomed.append(private_site.origin)
        history = []
        print("| Round | Answers | Host, MB | Descriptors | Threads | Processes | Temporary |")
        print("|---" * 7 + "|")
        async with native_host(env={"TMPDIR": str(scratch)}) as pipe:
            host = psutil.Process(pipe.pid)
            await eventually(pipe.is_warm)
            for number in range(1, rounds + 1):
                until = asyncio.get_running_loop().time() + seconds
                await asyncio.gather(
                    *(load.client(until) for _ in range(CLIENTS)),
                    load.button(pipe, until),
                    kill_at_random(host, doomed, until, kills),
                )
                history.append(await at_rest(host, port, load, scratch))
                row = (number, load.outcomes.total(), *astuple(history[-1]))
                print("|", " | ".join(map(str, row)), "|", flush=True)
            family = host.children(recursive=True)
        _, alive = await asyncio.to_thread(psutil.wait_procs, family, 20)
    print(f"\nKilled: {dict(kills)}\nAnswers: {dict(load.outcomes)}")
    problems = [f"{count} x {fault}" for fault, count in load.faults.items()] + growth(history)
    problems += [f"process {process.pid} outlived the host" for process in alive]
    problems += [f"{name} was left behind" for name in os.listdir(scratch)]  # noqa: PTH208
    problems += ["the private site was reached"] * bool(private_site.requests)
    return problems + [line for line in _log_lines(home) if " ERROR " in line]


def _log_lines(home: Path) -> list[str]:
    return [line for path in home.glob("log/*") for line in path.read_text("utf-8").splitlines()]


async def be_a_doomed_client(port: str, origin: str, private_origin: str) -> None:
    load = Load(int(port), origin, private_origin, seed=os.getpid())
    print("reading", file=sys.stderr, flush=True)
    until = asyncio.get_running_loop().time() + 10 * KILL_SECONDS
    await asyncio.gather(load.client(until), load.client(until))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=60, help="of load in each round")
    parser.add_argument("--client", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.client:
        asyncio.run(be_a_doomed_client(*arguments.client))
        return 0
    if arguments.rounds <= WARM_ROUNDS:
        parser.error(f"growth cannot be judged in fewer than {WARM_ROUNDS + 1} rounds")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as scratch:
        isolate(home)
        problems = asyncio.run(soak(arguments.rounds, arguments.seconds, Path(home), Path(scratch)))
    print("\n".join(problems) or "Every request was answered once, and nothing grew.")
    return 1 if problems else 0


if __name__ == "__main__":
    raise SystemExit(main())
