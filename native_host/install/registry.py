"""The Windows registry, where a key's default value names a host manifest."""

from importlib import import_module
from typing import Any


def read_key(key: str) -> str | None:
    winreg = _winreg()
    try:
        return str(winreg.QueryValue(winreg.HKEY_CURRENT_USER, key))
    except FileNotFoundError:
        return None


def write_key(key: str, value: str) -> None:
    winreg = _winreg()
    winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)


def delete_key(key: str) -> None:
    winreg = _winreg()
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def _winreg() -> Any:
    return import_module("winreg")  # exists only on Windows
