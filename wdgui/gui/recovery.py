"""Sessions in the user's data folder, which hold the long runs of a window that has no file of its own."""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths


def folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "unsaved"


class Recovery:
    """A window locks the files that it uses, and removes them as it closes. What a crash leaves is `abandoned`."""

    def __init__(self) -> None:
        self.current: Path | None = None
        self._locks: dict[Path, QLockFile] = {}
        self.abandoned = [path for path in sorted(folder().glob("*.h5")) if _locked(path)]  # the oldest first

    def place(self) -> Path:
        """Return the session for this window's runs. The file is made only once a run has lasted."""
        if self.current is None:
            self.current = folder() / f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex[:6]}.h5"
            with suppress(OSError):  # the run then says that it has no checkpoint
                folder().mkdir(parents=True, exist_ok=True)
            self.adopt(self.current)
        return self.current

    def adopt(self, path: Path) -> None:
        """Make a session this window's own, unless another window has taken it."""
        if lock := _locked(path):
            self.current, self._locks[path] = path, lock

    def clear(self) -> None:
        """Remove this window's sessions, with their checkpoints and temporary files."""
        for path, lock in self._locks.items():
            with suppress(OSError):
                for file in path.parent.iterdir():
                    if file.name.lstrip(".").startswith(path.name) and file.suffix != ".lock":
                        file.unlink()
            lock.unlock()
        self.current, self._locks = None, {}


def _locked(path: Path) -> QLockFile | None:
    """Return a lock, which lasts as long as it is kept; or None if a living program has it."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None
