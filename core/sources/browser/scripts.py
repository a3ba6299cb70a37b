"""The JavaScript that runs in pages, read from the installed package."""

from functools import cache
from importlib.resources import files


@cache
def own_script(name: str) -> str:
    return files("clipdown.sources.browser").joinpath(name).read_text(encoding="utf-8")


@cache
def shared_script(name: str) -> str:
    """One that the extension injects too."""
    return files("clipdown").joinpath("extension", "page", name).read_text(encoding="utf-8")
