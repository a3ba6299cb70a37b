import json
import subprocess
import sys

import pytest

from clipdown.native_host.cli.inputs import is_url
from clipdown.native_host.cli.main import COMMANDS, main
from tests.support.command import COMMAND, clipdown
from tests.support.pages import PROSE, page
from tests.support.server import Reply

MARKDOWN = f"# Siting a gauge\n\n{PROSE}\n"


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "my page.html"
    path.write_text(page())
    return path


def test_a_url_without_a_scheme_and_with_spaces(server):
    server.add("/a b", page())
    done = clipdown(f"{server.host}/a b")
    assert (done.returncode, done.stdout, done.stderr) == (0, MARKDOWN, "")


def test_only_the_typed_host_may_be_private(server, other_server):
    other_server.add("/", page())
    url = server.add("/", Reply("", 302, {"Location": f"http://localhost:{other_server.port}/"}))
    done = clipdown(url, "--json")
    assert (done.returncode, done.json()["error"]["code"]) == (3, "private_address")
    assert other_server.requests == []
    assert clipdown(url, "--allow-private", "localhost").stdout == MARKDOWN


@pytest.mark.parametrize(("status", "exit_status"), [(403, 3), (404, 1)])
def test_a_failure_goes_to_stderr_and_spares_the_output_file(server, saved, status, exit_status):
    done = clipdown("read", server.add("/", Reply(page(), status)), "-o", saved)
    assert (done.returncode, done.stdout) == (exit_status, "")
    assert f"HTTP {status}" in done.stderr
    assert saved.read_text() == page()


def test_stdin_with_a_base_in_any_locale():
    html = "<p>雨 café <a href='b'>here</a></p>"
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    done = clipdown("-", "--url", "a.example/x/", stdin=html, env=ascii_only)
    assert done.stdout == "雨 café [here](https://a.example/x/b)\n"


def test_a_closed_pipe_is_no_traceback(saved):
    with subprocess.Popen(
        [*COMMAND, saved], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


def test_a_file_does_not_load_the_network(saved):
    code = (
        "import sys; from clipdown.native_host.cli.main import main; main(sys.argv[1:]);"
        "print(*sorted({'aiohttp', 'asyncio', 'keyring', 'pyppeteer'} & set(sys.modules)), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code, saved], text=True) == MARKDOWN


def test_json_and_an_output_file(saved, tmp_path, capsys):
    assert main([str(saved), "--json", "-o", str(tmp_path / "new" / "a.json")]) == 0
    document = json.loads((tmp_path / "new" / "a.json").read_text())
    assert (document["markdown"], document["source"]) == (MARKDOWN, "file")
    assert capsys.readouterr() == ("", "")


def test_the_flags_reach_the_pipeline(saved, capsys):
    saved.write_text(page("<div><a href='/x'>a</a> <img src='i.png' alt='i'><b>b</b></div><p>c"))
    flags = "--select div --exclude b --no-links --no-images --front-matter --scope page"
    main([*flags.split(), saved.as_uri()])
    output = capsys.readouterr().out
    assert output.startswith("---\n")
    assert output.endswith("---\n\na\n")


def test_the_sample(capsys):
    assert main(["sample:"]) == 0
    output = capsys.readouterr().out
    assert "| Mill | Tuesday | 11.0 |" in output
    assert "```python\nreadings = [4.2, 11.0]\nprint(sum(readings))\n```" in output
    assert "cookies" not in output


def test_many_inputs_each_get_a_file_or_an_error(server, saved, tmp_path):
    twin = tmp_path / "My Page.htm"
    twin.write_text(page("<p>The twin.</p>"))
    done = clipdown(saved, "gone.html", twin, server.add("/", page()), "-o", tmp_path / "out")
    assert done.returncode != 0
    assert "gone.html" in done.stderr
    written = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert written.pop("my page.md") == MARKDOWN
    assert "The twin." in written.pop("My Page 2.md")
    assert list(written.values()) == [MARKDOWN]


def test_many_inputs_come_in_order(tmp_path):
    for number in range(20):
        (tmp_path / f"{number}.html").write_text(f"<p>Page {number}</p>")
    done = clipdown("--json", *(tmp_path / f"{number}.html" for number in range(20)))
    found = [json.loads(line)["markdown"] for line in done.stdout.splitlines()]
    assert found == [f"Page {number}\n" for number in range(20)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--frobnicate", "a.example"], "--frobnicate"),
        (["a.example", "--mode", "quick"], "auto, static"),
        (["a.example", "--select", "p["], "CSS selector"),
        (["ftp://a.example/"], "http or https"),
        (["gone.html"], "no file gone.html"),
        (["FILE", "-o", "FILE"], "overwrite"),
        (["FILE", "--mode", "browser"], "scripts are never run"),
    ],
)
def test_wrong_usage(words, cause, saved, capsys):
    assert main([*(str(saved) if word == "FILE" else word for word in words), "--json"]) == 2
    output, errors = capsys.readouterr()
    assert cause in errors
    assert json.loads(output)["error"]["code"] == "invalid_request"


def test_a_server_cannot_drive_the_terminal(server):
    url = server.add("/", Reply("", type="image/\x9b31m\xe2\x80\xae"))
    done = clipdown(url)
    assert "unsupported_type" in done.stderr
    assert done.stderr.strip().isprintable()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert COMMANDS[command] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *(
            (url, True)
            for url in ("a.example", "a.example/b.html", "localhost", "wiki:8080", "[::1]")
        ),
        *((path, False) for path in ("a.html", "docs/a", "./a.b", "/a.b", "notes", r"C:\a.b", "-")),
    ],
)
def test_urls_are_told_from_paths(typed, expected):
    assert is_url(typed) is expected
