"""Exceptions that nobody expected: their details, and the log file."""

import logging
import platform
import traceback
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from wdgui.folders import log_folder
from wdgui.version import __version__

LOG_BYTES, OLDER_LOGS = 1_000_000, 3


def summary(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:200]


def details(error: BaseException) -> str:
    versions = f"wdgui {__version__}, Python {platform.python_version()}, {platform.platform()}"
    return f"{versions}\n{''.join(traceback.format_exception(error))}"


def log(error: BaseException) -> Path | None:
    """Add the details to the log, and return its path; or None if it cannot be written."""
    path = log_folder() / "wdgui.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_Log(path, "a", LOG_BYTES, OLDER_LOGS, "utf-8", errors="replace")) as file:
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            file.handle(logging.makeLogRecord({"msg": details(error)}))
    except OSError:
        return None
    return path


class _Log(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        raise OSError("the log could not be written")
