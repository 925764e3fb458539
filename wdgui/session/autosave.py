"""A folder that keeps runs as they end. Each table and each run is a file, so adding a run copies nothing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

from wdgui.errors import UserError
from wdgui.files import exists, replacing, unwritten
from wdgui.run.record import Run
from wdgui.session import checkpoints
from wdgui.session.edits import Edits
from wdgui.session.file import checked_table, table_key
from wdgui.tables.hdf5 import READ_ERRORS, Damaged, member
from wdgui.tables.table import Table
from wdgui.tables.writers.new_hdf5 import new_hdf5


class Autosave:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stem = folder / "run"  # of the checkpoints
        self._keys: WeakKeyDictionary[Table, str] = WeakKeyDictionary()
        self._turn = RLock()  # a training adds in one thread, and the user's edits come in another

    @property
    def files(self) -> list[Path]:
        """Return the runs' files, the oldest first."""
        return sorted(self.folder.glob("[0-9]*.run"))

    @property
    def home(self) -> Path | None:
        """Return the session to which the runs were to be saved, if there was one."""
        with suppress(OSError):
            return Path((self.folder / "home").read_text("utf-8", "surrogateescape"))
        return None

    @property
    def edits(self) -> Edits:
        with suppress(OSError, ValueError, TypeError):
            names, deleted = json.loads((self.folder / "edits").read_bytes())
            return Edits(dict(names), {key: (epochs, seconds) for key, (epochs, seconds) in dict(deleted).items()})
        return Edits()

    def add(self, runs: Sequence[Run], home: Path | None = None) -> None:
        """Keep the runs, each in the place of its earlier self."""
        with self._turn:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise unwritten(self.folder, error) from error
            for run in runs:
                keys = {table: self._add_table(table) for table in run.dataset.tables}
                files, ending = self.files, _ending(run.identifier)
                new = self.folder / f"{int(files[-1].name[:6]) + 1 if files else 0:06}{ending}"
                _write(next((file for file in files if file.name.endswith(ending)), new), run, keys)
                checkpoints.remove(self.stem, run)
            if home and home != self.home:
                with replacing(self.folder / "home") as temporary:
                    temporary.write_text(str(home), "utf-8", "surrogateescape")

    def edit(self, edits: Edits, restored: Sequence[Run], home: Path | None) -> None:
        """Keep all unsaved edits in place of the earlier ones. Deleted runs go, with the tables that only they use."""
        with self._turn:
            self.add(restored, home)
            with replacing(self.folder / "edits") as temporary:
                temporary.write_text(json.dumps([edits.names, edits.deleted]))
            with suppress(Damaged, OSError, *READ_ERRORS):  # what is left takes only room
                if files := [file for key in edits.deleted for file in self.folder.glob(f"*{_ending(key)}")]:
                    self._remove(files)

    def _remove(self, files: Sequence[Path]) -> None:
        import h5py

        for path in files:
            path.unlink()
        used: set[str] = set()
        for path in self.files:
            with h5py.File(path, "r", locking=False) as file:
                used.update(map(str, member(file, "dataset").attrs.values()))
        for path in self.folder.glob("*.table"):
            if path.stem not in used:
                path.unlink()

    def load(self) -> tuple[list[Run], int]:
        """Return the runs, each as at its checkpoint, and the count of those that are damaged."""
        import h5py

        from wdgui.session.records import read_run

        tables, runs, files = {}, [], self.files
        for path in self.folder.glob("*.table"):
            with suppress(Damaged, UserError, *READ_ERRORS), h5py.File(path, "r", locking=False) as file:
                tables[path.stem] = checked_table(file, path.stem, None)
        for path in files:
            with suppress(Damaged, UserError, *READ_ERRORS), h5py.File(path, "r", locking=False) as file:
                runs.append(checkpoints.latest(self.stem, read_run(file, Run, tables)))
        return runs, len(files) - len(runs)

    def forget_runs(self) -> None:
        """Remove all but the tables, which the next run is likely to need."""
        for file in self.folder.glob("*"):
            if file.suffix != ".table":
                with suppress(OSError):
                    file.unlink()

    def _add_table(self, table: Table) -> str:
        if table not in self._keys:
            self._keys[table] = table_key(table)
        if not exists(path := self.folder / f"{self._keys[table]}.table"):
            _write(path, table, {})
        return self._keys[table]


def _ending(identifier: str) -> str:
    return f"-{''.join(filter(str.isalnum, identifier))[:32]}.run"


def _write(path: Path, record: Any, tables: dict[Table, str]) -> None:
    from wdgui.session.records import write_record

    with new_hdf5(path) as file:
        file.attrs["format"] = "wdgui autosave 1"
        write_record(file, record, tables)
