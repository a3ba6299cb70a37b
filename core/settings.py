"""The person's settings file: the only thing, beside their own flags, that widens access."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clipdown.errors import InvalidRequestError
from clipdown.folders import folder
from clipdown.storage import storage_errors

FORMAT_VERSION = 1
DEFAULT_PORT = 21847  # below the range that outgoing connections take their ports from


@dataclass(frozen=True, slots=True)
class Settings:
    allow_private: tuple[str, ...] = ()
    ignore_robots: tuple[str, ...] = ()
    port: int = DEFAULT_PORT


def settings_path() -> Path:
    return folder("config") / "settings.toml"


def load_settings() -> Settings:
    path = settings_path()
    with storage_errors("read", path):
        if not path.exists():
            return Settings()
        data = path.read_bytes()
    from clipdown.text import decode_text

    try:
        return _parse(tomllib.loads("\n".join(decode_text(data)[0].splitlines())))
    except ValueError as error:
        raise InvalidRequestError(
            f"The settings file {path} cannot be used: {error}. Correct it or remove it."
        ) from error


def _parse(fields: dict[str, Any]) -> Settings:
    if fields.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"this clipdown reads version {FORMAT_VERSION} of the file")
    port = fields.pop("port", DEFAULT_PORT)
    if type(port) is not int or not 0 <= port <= 65535:
        raise ValueError("port must be a number from 0 to 65535, with no quotes")
    settings = Settings(_hosts(fields, "allow_private"), _hosts(fields, "ignore_robots"), port)
    for name in fields:
        raise ValueError(f"there is no setting {name!r} (use allow_private, ignore_robots, port)")
    return settings


def _hosts(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    value = fields.pop(name, [])
    hosts = [value] if isinstance(value, str) else value
    if not isinstance(hosts, list) or not all(isinstance(host, str) for host in hosts):
        raise ValueError(f'{name} must be a list of hosts, such as ["localhost:3000"]')
    return tuple(hosts)
