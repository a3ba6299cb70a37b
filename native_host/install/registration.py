"""Writing, reading and removing the manifests that tell browsers about the host."""

import json
from contextlib import suppress
from pathlib import Path

from clipdown.errors import StorageError
from clipdown.folders import folder
from clipdown.native_host.identity import FIREFOX_ID, HOST_NAME, chromium_origin
from clipdown.native_host.install import registry
from clipdown.native_host.install.browsers import Family, System, Target, find_targets
from clipdown.storage import storage_errors, write_atomically

RECORD_VERSION = 1


def host_manifest(family: Family, launcher: Path) -> dict[str, object]:
    allowed = (
        {"allowed_extensions": [FIREFOX_ID]}
        if family == "firefox"
        else {"allowed_origins": [chromium_origin()]}
    )
    description = "Converts pages to Markdown for the clipdown extension"
    fields = {"name": HOST_NAME, "description": description, "path": str(launcher), "type": "stdio"}
    return {**fields, **allowed}


def register(target: Target, launcher: Path) -> None:
    # Recorded first, so that `uninstall` also finds what an interrupted install left.
    _record([*(each for each in recorded_targets() if each != target), target])
    with storage_errors("write", target.manifest):
        target.manifest.parent.mkdir(parents=True, exist_ok=True)
        _write_json(target.manifest, host_manifest(target.family, launcher))
        for key in target.registry_keys:
            registry.write_key(key, str(target.manifest))


def unregister(target: Target, launcher: Path) -> bool:
    """Remove the target's manifest if it starts `launcher`, and say whether it did."""
    # Another installation, with a home of its own, may have taken the place since.
    ours = registered_launcher(target) in (launcher, None) and target.manifest.exists()
    with storage_errors("remove", target.manifest):
        for key in target.registry_keys:
            if registry.read_key(key) == str(target.manifest):
                registry.delete_key(key)
                ours = True
        if ours:
            target.manifest.unlink(missing_ok=True)
            with suppress(OSError):  # other hosts live there too
                target.manifest.parent.rmdir()
    _record([each for each in recorded_targets() if each != target])
    return ours


def registered_launcher(target: Target) -> Path | None:
    """What the browser would start for our extension, found the way the browser finds it."""
    if any(registry.read_key(key) != str(target.manifest) for key in target.registry_keys):
        return None
    try:
        manifest = json.loads(target.manifest.read_bytes())
        launcher = Path(manifest["path"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    expected = host_manifest(target.family, launcher)
    del expected["description"]
    return launcher if all(manifest.get(name) == expected[name] for name in expected) else None


def known_targets(system: System) -> list[Target]:
    return list(dict.fromkeys([*recorded_targets(), *find_targets(system)]))


def recorded_targets() -> list[Target]:
    """Every target that `install` wrote, including profiles and browsers since removed."""
    path = _record_path()
    if not path.exists():
        return []
    with storage_errors("read", path):
        text = path.read_bytes()
    with suppress(ValueError, KeyError, TypeError):
        record = json.loads(text)
        if record["version"] == RECORD_VERSION:
            return [
                Target(row["browser"], row["family"], Path(row["manifest"]), (*row["keys"],))
                for row in record["targets"]
            ]
    raise StorageError(
        f"{path} is damaged or from a newer clipdown. Delete it and run `clipdown install`."
    )


def _record(targets: list[Target]) -> None:
    rows = [
        {"browser": t.browser, "family": t.family, "manifest": t.manifest, "keys": t.registry_keys}
        for t in targets
    ]
    if rows:
        _write_json(_record_path(), {"version": RECORD_VERSION, "targets": rows})
    else:
        _record_path().unlink(missing_ok=True)


def _record_path() -> Path:
    return folder("data") / "host" / "registered.json"


def _write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2, default=str).encode() + b"\n")
