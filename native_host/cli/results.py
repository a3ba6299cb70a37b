"""Where the Documents of one `clipdown read` go."""

import os
from pathlib import Path

from clipdown.errors import ClipdownError, InvalidRequestError
from clipdown.models import Document
from clipdown.native_host.cli.output import as_json, emit, exit_status, notice
from clipdown.storage import storage_errors, write_atomically


class Results:
    """Stdout, one file, or a folder with a file for each input."""

    def __init__(self, inputs: list[str], output: str | None, *, as_json: bool) -> None:
        self.status = 0
        self._is_batch = len(inputs) > 1
        self._as_json = as_json
        self._output = Path(output) if output and output != "-" else None
        self._names: set[str] = set()
        self._is_first = True
        self._is_folder = self._output is not None and (
            self._is_batch or self._output.is_dir() or str(output).endswith(("/", os.sep))
        )
        self._inputs = {os.path.realpath(typed) for typed in inputs}
        if self._output and not self._is_folder:
            self._check_is_no_input(self._output)

    def add(self, typed: str, outcome: Document | ClipdownError) -> None:
        if isinstance(outcome, ClipdownError):
            self._fail(typed, outcome)
            return
        text = as_json(outcome.to_dict()) if self._as_json else outcome.markdown
        if self._output is None:
            emit(text if self._is_first or self._as_json else f"\n{text}")
            if not text.endswith("\n"):  # a part that was cut inside a paragraph
                notice("")
        else:
            self._write(self._output / self._name(typed) if self._is_folder else self._output, text)
        self._is_first = False
        if not self._as_json:
            _report(outcome, f"{typed}: " if self._is_batch else "")

    def _fail(self, typed: str, error: ClipdownError) -> None:
        if not self._is_batch:
            raise error
        notice(f"clipdown: {typed}: {error.code}: {error.message}")
        if self._as_json:
            emit(as_json({"error": error.to_dict() | {"input": typed}}))
        self.status = self.status or exit_status(error)

    def _write(self, path: Path, text: str) -> None:
        self._check_is_no_input(path)
        content = text.encode("utf-8", "replace")
        with storage_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                path.write_bytes(content)
            else:
                write_atomically(path.resolve(), content)

    def _check_is_no_input(self, path: Path) -> None:
        if os.path.realpath(path) in self._inputs:
            raise InvalidRequestError(
                f"Writing {path} would overwrite an input. Choose another -o."
            )

    def _name(self, typed: str) -> str:
        """The input's own name, numbered if an earlier input took it."""
        from clipdown.archive.names import safe_name

        is_file = os.path.lexists(typed)
        stem = safe_name(
            Path(typed).stem if is_file else typed.split("://")[-1].replace("/", "-").strip("-")
        )
        name, number = stem, 1
        while name.casefold() in self._names:
            number += 1
            name = f"{stem} {number}"
        self._names.add(name.casefold())
        return name + (".json" if self._as_json else ".md")


def _report(document: Document, prefix: str) -> None:
    """What `--json` would have carried beside the Markdown."""
    for warning in document.warnings:
        notice(f"clipdown: {prefix}warning: {warning}")
    for part in document.left_out:
        notice(f"{prefix}left out {part.selector} ({part.words} words): {part.reason}: {part.text}")
    if document.next_cursor:
        notice(f"clipdown: {prefix}there is more; continue with --cursor {document.next_cursor}")
