"""The user's own folders for wdgui."""

import os
import uuid
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path, user_log_path


def data_folder() -> Path:
    return Path(os.environ.get("WDGUI_DATA") or user_data_path("wdgui", appauthor=False))


def log_folder() -> Path:
    return Path(os.environ.get("WDGUI_LOGS") or user_log_path("wdgui", appauthor=False))


def fresh_name() -> str:
    """Return a name that no other program takes, and that sorts by time."""
    return f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
