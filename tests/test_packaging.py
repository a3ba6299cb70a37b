"""The package as users install it: outside the checkout, with the pins that it declares."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pages import PROSE, page

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.timeout(300)


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The work tree as a git repository of its own, so that uncommitted work is tested too."""
    copy = tmp_path / "repository"
    for name in ("core", "native_host", "extension"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *step, cwd=copy)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works(source, repository, tmp_path, server):
    if source == "wheel":
        run("uv", "build", "--python", sys.executable, "-o", tmp_path / "dist", cwd=repository)
        [requirement] = (tmp_path / "dist").glob("*.whl")
    else:
        requirement = f"git+{repository.as_uri()}"
    run("uv", "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run("uv", "pip", "install", "--python", "env", requirement, cwd=tmp_path)
    shutil.rmtree(repository)
    clipdown = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "clipdown"

    assert "# Reading a rain gauge" in run(clipdown, "sample:", cwd=tmp_path)
    app = page(f"<div id='app'></div><script>app.innerHTML = '<p>{PROSE}</p>'</script>")
    assert PROSE in run(clipdown, server.add("/", app), cwd=tmp_path)
    extension = Path(run(clipdown, "extension-path", cwd=tmp_path).strip())
    assert (extension / "manifest.json").is_file()
