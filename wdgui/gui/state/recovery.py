"""A window's unsaved runs in the user's data folder, and those that crashed windows have left there."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from wdgui import session
from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.folders import data_folder, fresh_name
from wdgui.run.checkpoint import advance
from wdgui.run.record import Run, unique_name
from wdgui.session.autosave import Autosave
from wdgui.session.edits import Edits
from wdgui.studies import kept


def folder() -> Path:
    return data_folder() / "unsaved"


@dataclass(frozen=True)
class OpenedRuns:
    """The runs that a window is to show. `saved` are those that the session at `path` holds as they are."""

    runs: list[Run]
    path: Path | None = None
    saved: set[Run] = field(default_factory=set)
    warning: str = ""
    edits: Edits = field(default_factory=Edits)
    studies: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def session(cls, path: Path) -> "OpenedRuns":
        runs = session.load(path)
        return cls(runs, path, set(runs), studies=kept.load(path))

    @classmethod
    def left_at(cls, place: Path) -> "OpenedRuns":
        """Return what a crashed window left, after the runs of its session if that still opens."""
        if not is_a_folder(place):  # the first release left a session
            return cls(session.load(place))
        autosave, base = Autosave(place), cls([])
        found, damaged = autosave.load()
        warning = f"{damaged} of the runs in {place} could not be read." if damaged else ""
        if not (found or autosave.edits):
            raise UserError(warning or f"{place} holds no runs any more.")
        if home := autosave.home:
            try:
                base = cls.session(home)
            except UserError as error:
                warning = f"{warning} Only the unsaved runs are back: {error}".strip()
        runs = {run.identifier: run for run in base.runs}
        for run in found:
            if (earlier := runs.get(run.identifier)) is None:
                runs[run.identifier] = replace(run, name=unique_name(run.name, {each.name for each in runs.values()}))
            elif advance(run) > advance(earlier):
                runs[run.identifier] = replace(run, name=earlier.name)
        edits = autosave.edits
        if all(map(edits.deletes, runs.values())):  # a window opens on a run
            edits = Edits(edits.names)
        names = edits.named({key: run.name for key, run in runs.items() if not edits.deletes(run)})
        kept = [
            run if run.name == names[key] else replace(run, name=names[key])
            for key, run in runs.items()
            if key in names
        ]
        deleted = {key: value for key, value in edits.deleted.items() if key not in names}
        return cls(kept, base.path, base.saved, warning, Edits(edits.names, deleted), base.studies)


class FileLock(Protocol):
    def unlock(self) -> None: ...


TryLock = Callable[[Path], FileLock | None]  # None where a living program has the lock


class Recovery:
    """A window locks the places that it uses, and removes them as it closes. What a crash leaves is `abandoned`."""

    def __init__(self, try_lock: TryLock) -> None:
        self._try_lock = try_lock
        self.recovering: Path | None = None  # locked, but not yet in the window
        self._current: Autosave | None = None
        self._locks: dict[Path, FileLock] = {}
        self.abandoned: list[Path] = []  # the oldest first
        for place in sorted(folder().glob("[0-9]*")):
            if place.suffix in ("", ".h5") and (lock := self._try_lock(place)):
                if place.suffix or Autosave(place).files or Autosave(place).edits:
                    self.abandoned.append(place)
                else:
                    remove(place)
                lock.unlock()

    @property
    def places(self) -> list[Path]:
        return list(self._locks)

    def places_but(self, kept: Path | None) -> list[Path]:
        """Return the places that may be removed. One that is being recovered never may."""
        return [place for place in self._locks if place not in (kept, self.recovering)]

    def autosave(self) -> Autosave:
        """Return where this window's runs go."""
        if self._current is None:
            self._current = Autosave(folder() / fresh_name())
        if self._current.folder not in self._locks:
            with suppress(OSError):  # the run then says that it is not kept
                folder().mkdir(parents=True, exist_ok=True)
            self.adopt(self._current.folder)
        return self._current

    def adopt(self, place: Path) -> bool:
        """Make a place this window's own, unless another window has taken it."""
        if lock := self._try_lock(place):
            self._locks[place] = lock
        return bool(lock)

    def start_anew(self, recovered: Path | None = None) -> None:
        """Keep further runs in a new folder, or with those that were recovered."""
        self._current = Autosave(recovered) if recovered and is_a_folder(recovered) else None

    def release(self, places: list[Path]) -> None:
        """Let go of places, whether they have been removed or are left for another window."""
        for place in places:
            if lock := self._locks.pop(place, None):
                lock.unlock()

    def forget_runs(self) -> None:
        """Remove what has been saved. The tables stay for the next run."""
        if self._current:
            self._current.forget_runs()
        self._remove(self.places_but(self._current.folder if self._current else None))

    def clear(self) -> None:
        self._remove(self.places_but(None))
        self.release(self.places)
        self.start_anew()

    def _remove(self, places: list[Path]) -> None:
        for place in places:
            remove(place)
        self.release(places)


def remove(place: Path) -> None:
    """Remove a folder of runs; or a session, with its checkpoints and temporary files."""
    shutil.rmtree(place, ignore_errors=True)
    with suppress(OSError):
        for file in place.parent.iterdir():
            if file.name.lstrip(".").startswith(place.name) and file.suffix != ".lock":
                file.unlink()
