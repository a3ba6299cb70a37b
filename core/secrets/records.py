"""Small versioned JSON files that only the user can read."""

import json
import os
from pathlib import Path
from typing import Any

from clipdown.errors import StorageError
from clipdown.folders import folder, private_folder
from clipdown.storage import storage_errors, write_atomically

FORMAT_VERSION = 1

Record = dict[str, Any]


def record_path(name: str) -> Path:
    return folder("data") / "secrets" / f"{name}.json"


def read_record(name: str, **fields: type) -> Record | None:
    """The record, which must have these fields, or None if there is none."""
    path = record_path(name)
    with storage_errors("read", path):
        try:
            record = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            record = None
    if (
        not isinstance(record, dict)
        or record.get("version") != FORMAT_VERSION
        or not all(isinstance(record.get(field), kind) for field, kind in fields.items())
    ):
        raise StorageError(
            f"{path} is damaged, or from another version of clipdown. Delete it and try again.",
            path=str(path),
        )
    return record


def write_record(name: str, record: Record) -> None:
    path = record_path(name)
    with storage_errors("write", path):
        private_folder("data", "secrets")
    write_atomically(path, json.dumps({"version": FORMAT_VERSION, **record}).encode(), private=True)


def create_record(name: str, record: Record) -> bool:
    """Write the record unless it exists. Of several processes that race, one gets True."""
    draft = f".{os.urandom(6).hex()}"
    write_record(draft, record)
    with storage_errors("write", record_path(name)):
        try:
            record_path(name).hardlink_to(record_path(draft))
        except FileExistsError:
            return False
        finally:
            record_path(draft).unlink()
    return True


def delete_record(name: str) -> None:
    with storage_errors("delete", record_path(name)):
        record_path(name).unlink(missing_ok=True)
