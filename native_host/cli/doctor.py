"""`clipdown doctor`: try each part for real, and name the next step for what fails."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from clipdown.errors import BrowserUnavailableError, ClipdownError
from clipdown.native_host.cli.output import FAILED, emit
from clipdown.native_host.install.browsers import System
from clipdown.native_host.install.checks import Finding, confinement_findings, host_findings
from clipdown.native_host.install.registration import known_targets
from clipdown.native_host.log import log_path
from clipdown.version import VERSION

_SCRIPTED_PAGE = (
    b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"
    b"<p>The answer is <script>document.write(6 * 7)</script>."
)


def configure(parser: argparse.ArgumentParser) -> None:
    pass


async def run(arguments: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], Awaitable[list[Finding]]]] = {
        "Websocket": _socket,  # first, as a host that we start may take the port for a moment
        "Native host": _native_host,
        "Headless browser": _headless_browser,
        "Keyring": _keyring,
    }
    emit(f"clipdown {VERSION}\n")
    failed = False
    for subject, check in checks.items():
        try:
            findings = await check()
        except ClipdownError as error:
            findings = [Finding("FAIL", f"{subject}: {error.message}")]
        for finding in findings:
            emit(f"{finding.verdict:4}  {finding.text}\n")
            failed |= finding.verdict == "FAIL"
    emit(f"The native host logs to {log_path()}\n")
    return FAILED if failed else 0


async def _native_host() -> list[Finding]:
    system = System()
    return [*host_findings(known_targets(system)), *confinement_findings(system)]


async def _headless_browser() -> list[Finding]:
    from clipdown.reader import Reader
    from clipdown.sources.browser import find_browser

    path = find_browser()

    async def answer(request: asyncio.StreamReader, reply: asyncio.StreamWriter) -> None:
        with closing(reply), suppress(asyncio.IncompleteReadError, ConnectionError):
            await request.readuntil(b"\r\n\r\n")
            reply.write(_SCRIPTED_PAGE)

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        host = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with Reader(allow_private=[host], cache="off") as reader:
            document = await reader.read(f"http://{host}/", mode="browser")
    if "42" not in document.markdown:
        raise BrowserUnavailableError(f"{path} ran no script. Name another in CLIPDOWN_BROWSER.")
    return [Finding("ok", f"Headless browser: {path} rendered a page")]


async def _keyring() -> list[Finding]:
    from clipdown.secrets.token import token_location
    from clipdown.secrets.vault import keyring_problem

    problem = await keyring_problem()
    return [
        Finding("note", f"Keyring: {problem}") if problem else Finding("ok", "Keyring: works"),
        Finding("ok", f"The agents' token is in {await token_location()}"),
    ]


async def _socket() -> list[Finding]:
    from clipdown.sources.tab import hub_status

    try:
        status = await hub_status()
    except BrowserUnavailableError as error:
        return [Finding("note", f"Websocket: {error.message}")]
    browsers = ", ".join(browser["name"] for browser in status["browsers"]) or "no browser"
    return [Finding("ok", f"Websocket: {status['address']}, with {browsers} connected")]
