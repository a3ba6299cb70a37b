"""Where settings and state live. `CLIPDOWN_HOME` moves them all to one folder."""

import os
from pathlib import Path
from typing import Literal

Kind = Literal["config", "data", "cache", "log"]


def folder(kind: Kind) -> Path:
    """The path of one of our folders, which may not exist yet."""
    if home := os.environ.get("CLIPDOWN_HOME"):
        root = Path(home).expanduser().absolute()
        return root if kind == "config" else root / kind
    import platformdirs

    path: Path = getattr(platformdirs.PlatformDirs("clipdown", False), f"user_{kind}_path")
    return path


def private_folder(kind: Kind, *names: str) -> Path:
    """A folder of ours, or one inside it, made if need be and open only to the user."""
    path = folder(kind)
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in names:
        path /= name
        path.mkdir(mode=0o700, exist_ok=True)
    return path
