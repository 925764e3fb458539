"""A folder that keeps runs as they end. Each table and each run is a file, so adding a run copies nothing."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from wdgui.data.hdf5 import READ_ERRORS, Damaged
from wdgui.data.table import Table
from wdgui.errors import UserError
from wdgui.files import exists, replacing, unwritten
from wdgui.run.record import Run
from wdgui.session import checkpoints
from wdgui.session.file import checked_table, table_key
from wdgui.session.writing import new_hdf5


class Autosave:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stem = folder / "run"  # of the checkpoints
        self._keys: WeakKeyDictionary[Table, str] = WeakKeyDictionary()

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

    def add(self, runs: Sequence[Run], home: Path | None = None) -> None:
        """Keep the runs, each in the place of its earlier self."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritten(self.folder, error) from error
        for run in runs:
            keys = {table: self._add_table(table) for table in run.dataset.tables}
            files, ending = self.files, f"-{''.join(filter(str.isalnum, run.identifier))[:32]}.run"
            new = self.folder / f"{len(files):06}{ending}"
            _write(next((file for file in files if file.name.endswith(ending)), new), run, keys)
            checkpoints.remove(self.stem, run)
        if home and home != self.home:
            with replacing(self.folder / "home") as temporary:
                temporary.write_text(str(home), "utf-8", "surrogateescape")

    def load(self) -> tuple[list[Run], int]:
        """Return the runs, each as at its checkpoint, and the count of those that are damaged."""
        import h5py

        from wdgui.session.records import read_fields

        tables, runs, files = {}, [], self.files
        for path in self.folder.glob("*.table"):
            with suppress(Damaged, UserError, *READ_ERRORS), h5py.File(path, "r", locking=False) as file:
                tables[path.stem] = checked_table(file, path.stem, None)
        for path in files:
            with suppress(Damaged, UserError, *READ_ERRORS), h5py.File(path, "r", locking=False) as file:
                runs.append(checkpoints.latest(self.stem, read_fields(file, Run, tables)))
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


def _write(path: Path, record: Any, tables: dict[Table, str]) -> None:
    from wdgui.session.records import write_fields

    with new_hdf5(path) as file:
        file.attrs["format"] = "wdgui autosave 1"
        write_fields(file, record, tables)
