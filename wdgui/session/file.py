"""The session file: each table once under /datasets/<hash>, each run under /runs/<name>, and the studies.

h5py is imported only when a session is used, so that the window comes up without it.
"""

import hashlib
import io
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import Any

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.files import check_output, exists
from wdgui.run.checkpoint import advance
from wdgui.run.record import Run, unique_name
from wdgui.session import checkpoints
from wdgui.session.edits import Edits, copy_edited, group_name
from wdgui.session.opening import FORMAT, FORMAT_VERSION, opened
from wdgui.session.parts import write_parts
from wdgui.session.studies import add_studies
from wdgui.session.writing import locked
from wdgui.tables.hdf5 import Damaged, member, subgroup
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.new_hdf5 import LIBRARY_VERSIONS, new_hdf5

_saving = Lock()  # threads take turns without a time limit


def load(path: str | Path) -> list[Run]:
    """Return a session's runs, the oldest first, each as at its checkpoint if that is further on."""
    return [checkpoints.latest(path, run) for run in _stored(path, {})]


def _stored(path: str | Path, known: Mapping[str, Table]) -> list[Run]:
    from wdgui.session.records import read_run

    with opened(path) as file:
        datasets, runs = subgroup(file, "datasets"), subgroup(file, "runs")
        tables = {key: checked_table(subgroup(datasets, key), key, known.get(key)) for key in datasets}
        return [read_run(subgroup(runs, name), Run, tables) for name in runs]


def checked_table(group: Any, key: str, known: Table | None) -> Table:
    """Read a stored table. One that is in memory already is only checked, a column at a time."""
    from wdgui.session.records import note_from_stored, read_record

    if known is None:
        table = read_record(group, Table)
        found = table_key(table)
    else:
        table, stored = known, subgroup(group, "columns")
        notes = member(group, "notes").asstr()[()] if known.notes else ()
        title = Table(group.attrs["source"], (), tuple(map(note_from_stored, notes)), recipe=known.recipe)
        found = table_key(title, (read_record(subgroup(stored, str(index)), Column) for index in range(len(stored))))
    if found != key:
        raise Damaged("a table does not match its hash")
    return table


def pick(runs: Sequence[Run], name: str | None = None) -> Run:
    """Return the run of that name, or else the latest."""
    for run in reversed(runs):
        if name in (None, run.name):
            return run
    names = ", ".join(run.name for run in runs)
    raise UserError(f'The session has no run "{name}"; it has {names}.' if runs else "The session has no runs.")


def check_target(path: str | Path, known: Mapping[str, Table] | None = None) -> list[Run]:
    """Refuse a place that a session cannot be saved to, or a file that is not a whole session.

    Return the runs that are stored there, without a look at their checkpoints. They share the tables `known` by key.
    """
    check_output(path)
    try:
        return _stored(path, known or {}) if _occupied(path) else []
    except UserError as error:
        raise UserError(f"{error} It is left as it is; choose another name.") from error


def check_room(path: str | Path, dataset: Dataset) -> None:
    """Refuse a disk that is sure to be too full for a run on this dataset: a save writes the session anew."""
    data = sum(column.values.nbytes for table in dataset.tables for column in table.columns)
    needed = max(data, Path(path).stat().st_size if exists(path) else 0)
    usage = shutil.disk_usage(Path(path).resolve().parent)
    if usage.total and usage.free < needed:  # some network drives report no size
        sizes = f"{needed / 1e6:,.1f} MB, and its disk has {usage.free / 1e6:,.1f} MB free"
        raise UserError(f"Saving {path} takes at least {sizes}. Make room, or choose another place.")


def same_tables(one: Dataset, other: Dataset) -> bool:
    return table_keys(one) == table_keys(other)


def table_keys(dataset: Dataset) -> tuple[str, ...]:
    return tuple(map(table_key, dataset.tables))


def save(
    path: str | Path, runs: Sequence[Run], edits: Edits | None = None, studies: Mapping[str, Any] | None = None
) -> list[str]:
    """Add the runs that the session at `path` lacks, and return the name that each of `runs` has there.

    What the file already holds is kept, so a run that another program has added since is not lost.
    A run that has been continued, or given another working point, takes the name and place of its earlier self.
    Only `edits` renames or deletes. Each of `studies` takes the place of one of its name.
    """
    check_output(path)
    with _saving, locked(path):
        names, deleted = _write(path, runs, edits or Edits(), studies or {})
        for run in (*runs, *deleted):
            checkpoints.remove(path, run)
    return names


def save_in_parts(folder: Path, runs: Sequence[Run], part_bytes: int) -> None:
    """Write a new session as a folder of files of at most `part_bytes`."""
    import h5py

    content = io.BytesIO()
    with h5py.File(content, "w", libver=LIBRARY_VERSIONS) as file:
        _add(file, runs, _keys(runs), {})
    write_parts(folder, content.getbuffer(), part_bytes)


def _keys(runs: Sequence[Run]) -> dict[Table, str]:
    return {table: table_key(table) for table in {table for run in runs for table in run.dataset.tables}}


def _write(
    path: str | Path, runs: Sequence[Run], edits: Edits, studies: Mapping[str, Any]
) -> tuple[list[str], list[Run]]:
    """Return the names of `runs`, and the runs that were deleted."""
    keys = _keys(runs)
    found = check_target(path, {key: table for table, key in keys.items()})
    asked = [checkpoints.latest(path, run) for run in found if edits.deletes(run)]
    deleted = {run.identifier: run for run in asked if edits.deletes(run)}
    kept = [run for run in found if run.identifier not in deleted]
    stored = {run.identifier: run for run in kept}
    edited = bool(deleted or stored.keys() & edits.names)
    with new_hdf5(path, as_copy=_occupied(path) and not edited) as file:
        if edited:
            _copy_kept(path, file, kept, edits)
        names = _add(file, runs, keys, stored)
        add_studies(file, studies)
    return names, list(deleted.values())


def _add(file: Any, runs: Sequence[Run], keys: Mapping[Table, str], stored: Mapping[str, Run]) -> list[str]:
    """Write the runs that are new, or that supersede those `stored`, and return the names of all."""
    from wdgui.session.records import write_record

    file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION)
    if "runs" not in file:
        file.create_group("datasets")
        file.create_group("runs", track_order=True)
    names = {group.attrs["identifier"]: name for name, group in file["runs"].items()}
    for run in runs:
        if run.identifier in names and not _supersedes(run, stored.get(run.identifier, run)):
            continue
        tables = {table: keys[table] for table in run.dataset.tables}
        for table, key in tables.items():
            if key not in file["datasets"]:
                write_record(file["datasets"].create_group(key), table, {})
        name = names.setdefault(run.identifier, unique_name(group_name(run.name), set(names.values())))
        group = file["runs"].require_group(name)
        group.clear()
        group.attrs.clear()
        write_record(group, replace(run, name=name), tables)
    return [names[run.identifier] for run in runs]


def _supersedes(run: Run, stored: Run) -> bool:
    if advance(run) == advance(stored):
        return run.model.working_point != stored.model.working_point
    return advance(run) > advance(stored)


def _copy_kept(path: str | Path, file: Any, kept: Sequence[Run], edits: Edits) -> None:
    used = {table for run in kept for table in run.dataset.tables}
    with opened(path) as old:
        names = edits.named({run.identifier: run.name for run in kept})
        copy_edited(old, file, names, set(map(table_key, used)))


def _occupied(path: str | Path) -> bool:
    return exists(path) and Path(path).stat().st_size > 0


def table_key(table: Table, columns: Iterable[Column] | None = None) -> str:
    from wdgui.session.records import note_as_stored, storable

    def joined(texts: Iterable[str]) -> bytes:
        return "\0".join(map(storable, texts)).encode()

    digest = hashlib.sha256(joined((table.source, *map(note_as_stored, table.notes))))
    if settings := table.recipe.settings:
        digest.update(joined(repr(value) for value in vars(settings).values() if value))
    for column in chain(table.columns if columns is None else columns, table.recipe.reference):
        digest.update(joined(("", column.name, column.unit, column.fault, "")))
        digest.update(joined(column.values) if column.kind == "text" else column.values.tobytes())
        digest.update(joined(f"{row}:{word}" for row, word in column.strays.items()))
    return digest.hexdigest()[:16]
