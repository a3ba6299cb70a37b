"""The host as a real process, spoken to as a browser would."""

import asyncio
import json
import struct
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from clipdown.native_host.identity import FIREFOX_ID, chromium_origin
from tests.support.agents import agent, eventually, move_port

HOST = [sys.executable, "-m", "clipdown.native_host.stdio"]


class Browser:
    """The extension's end of the port, sharing no code with the host."""

    def __init__(self, process):
        self.process = process

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message):
        body = json.dumps(message).encode()
        self.write(struct.pack("=I", len(body)) + body)

    def receive(self):
        parts = []
        while True:
            (length,) = struct.unpack("=I", self.process.stdout.read(4))
            assert length <= 1024 * 1024
            frame = json.loads(self.process.stdout.read(length))
            if "part" not in frame:
                return frame
            parts.append(frame["part"])
            if not frame["more"]:
                return json.loads("".join(parts))

    def call(self, method, **params):
        self.send({"id": 1, "method": method, "params": params})
        reply = self.receive()
        return reply.get("result", reply.get("error"))

    def hello(self):
        return self.call("hello", protocol=1, browser="Test")

    def convert(self, html):
        return self.call("convert", capture={"text": html, "url": "https://example.com/diary"})


@contextmanager
def started(*command):
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
    try:
        yield Browser(process)
    finally:
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(BrokenPipeError):
            process.stdin.close()


@pytest.fixture
def port(home):
    return move_port(home)


@pytest.fixture
def browser(port):
    with started(*HOST, chromium_origin()) as browser:
        yield browser


@pytest.mark.parametrize(
    "caller",
    [[], [f"chrome-extension://{'a' * 32}/"], ["host.json", "other@example.com"], [FIREFOX_ID]],
)
def test_only_our_extension_may_start_it(caller):
    host = subprocess.run([*HOST, *caller], input=b"", capture_output=True, check=False)
    assert (host.returncode, host.stdout) == (2, b"")
    assert b"Only the clipdown extension" in host.stderr


def test_nothing_is_done_before_a_hello_of_the_same_protocol(browser):
    assert browser.convert("<p>Words")["message"] == "Send hello first."
    mismatch = browser.call("hello", protocol=99)
    assert (mismatch["code"], mismatch["protocol"]) == ("protocol_mismatch", 1)
    assert mismatch["command"].endswith("clipdown install")
    assert browser.convert("<p>Words")["message"] == "Send hello first."
    assert browser.hello()["protocol"] == 1
    assert browser.convert("<p>Words")["markdown"] == "Words\n"


def test_bad_requests_get_errors_and_the_port_goes_on(browser):
    browser.hello()
    browser.write(b"\x03\x00\x00\x00{{{")
    assert browser.receive()["error"]["code"] == "invalid_request"
    for request in [
        {},
        {"method": "read"},
        {"method": "convert", "params": []},
        {"method": "convert", "params": {"capture": {"text": 5}}},
        {"method": "convert", "params": {"capture": {"base64": "%%"}}},
        {"method": "convert", "params": {"capture": {"text": ""}, "options": {"nope": 1}}},
        {"method": "save", "params": {"document": {"markdown": "x"}, "folder": "relative"}},
    ]:
        browser.send({"id": 7} | request)
        reply = browser.receive()
        assert (reply["id"], reply["error"]["code"]) == (7, "invalid_request")
    browser.send({"id": float("nan"), "method": "status"})  # its echo would not be JSON
    assert browser.receive()["id"] is None
    browser.send({"id": [], "result": "a reply that nobody waits for"})
    assert browser.convert("<p>Half a pair: \ud83d")["markdown"].startswith("Half a pair")


def test_an_oversized_frame_gets_an_error_without_waiting_for_its_bytes(browser):
    browser.write(b"GET / HTTP/1.1\r\n")
    assert "the limit is" in browser.receive()["error"]["message"]
    assert browser.process.wait() == 0


def test_only_frames_reach_stdout_and_no_content_reaches_the_log(port, home):
    noisy = """if True:
        import logging, os, subprocess, sys
        from clipdown.native_host import operations, stdio

        def document_of(capture, options):
            print("from Python", flush=True)
            os.write(1, b"from C")
            subprocess.run([sys.executable, "-c", "print('from a child'); input()"], stderr=-3)
            logging.getLogger("library").warning("while parsing %s", capture.body)
            raise ValueError(capture.body)

        operations.document_of = document_of
        stdio.main()"""
    with started(sys.executable, "-c", noisy, chromium_origin()) as browser:
        browser.send({"id": 0, "method": "hello", "params": {"protocol": 1}})
        assert "result" in browser.receive()
        assert browser.convert("<p>My private diary")["code"] == "internal"
        browser.process.stdin.close()
        assert browser.process.stdout.read() == b""
    log = (home / "log/host.log").read_text()
    assert "ValueError" in log
    assert "diary" not in log


def test_a_page_of_twenty_megabytes_goes_in_parts_and_its_markdown_comes_back_in_parts(browser):
    code = "\n".join(f"{number} Привет 你好 😀 " * 20 for number in range(4000)).strip()
    html = f"<!--{'x' * 18_000_000}--><pre>{code}</pre>"
    request = {"id": 1, "method": "convert", "params": {"capture": {"text": html, "excerpt": True}}}
    text = json.dumps(request, ensure_ascii=False)
    browser.hello()
    for start in range(0, len(text), 1 << 20):
        browser.send(
            {"part": text[start : start + (1 << 20)], "more": start + (1 << 20) < len(text)}
        )
    markdown = browser.receive()["result"]["markdown"]
    assert len(markdown.encode()) > 2_000_000
    assert markdown.split() == ["```", *code.split(), "```"]


async def test_it_serves_the_socket_and_leaves_no_process_when_the_browser_goes(browser, port):
    browser.hello()
    await eventually(lambda: browser.call("status")["warm"])
    workers = psutil.Process(browser.process.pid).children(recursive=True)
    async with agent(port) as client:
        _, reply = await client.start("tabs")
        request = await asyncio.to_thread(browser.receive)
        browser.send({"id": request["id"], "result": [{"id": 3, "url": "https://example.com/"}]})
        assert [(tab["browser"], tab["url"]) for tab in await reply] == [
            ("Test", "https://example.com/")
        ]
    browser.process.stdin.close()
    assert browser.process.wait() == 0
    assert workers
    await eventually(lambda: not any(worker.is_running() for worker in workers))


async def test_a_slip_in_the_settings_stops_the_socket_but_not_the_button(home):
    (home / "settings.toml").write_text("port = ")
    with started(*HOST, "host.json", FIREFOX_ID) as browser:
        browser.hello()
        assert "settings.toml" in await eventually(lambda: browser.call("status")["problem"])
        assert browser.convert("<p>Words")["markdown"] == "Words\n"
