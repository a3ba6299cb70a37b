"""Runs the real `clipdown` command."""

import json
import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "clipdown.native_host.cli"]


def clipdown(*arguments, stdin=b"", env=None, cwd=None):
    """The finished process, with `stdout` and `stderr` as text and `json()` to parse stdout."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
    done.json = lambda: json.loads(done.stdout)
    return done
