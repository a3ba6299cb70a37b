"""The native host's log file, which holds no page content, addresses or secrets."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from clipdown.folders import folder, private_folder

MAX_LOG_BYTES = 1024 * 1024


def log_path() -> Path:
    return folder("log") / "host.log"


def log_to_file() -> None:
    with suppress(OSError):  # a full or read-only disk must not stop the button
        private_folder("log")
        handler = RotatingFileHandler(log_path(), "a", MAX_LOG_BYTES, 1, encoding="utf-8")
        handler.setFormatter(_DiscreetFormatter())
        logging.getLogger().addHandler(handler)
    logging.getLogger("clipdown").setLevel(logging.INFO)


class _DiscreetFormatter(logging.Formatter):
    """Other libraries' messages and any exception's text may quote a page, so only their
    places are written."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("clipdown")
        text = record.getMessage() if ours else f"from {record.filename}:{record.lineno}"
        line = f"{self.formatTime(record)} [{record.process}] {record.levelname} {text}"
        if record.exc_info and (error := record.exc_info[1]):
            line += f"\n{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}"
        return line
