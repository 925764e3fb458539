"""Several files, or a folder's, as one table."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.limits import MOST_FILES, check_memory
from wdgui.notes import Note
from wdgui.tables.hdf5 import holds_runs
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_table
from wdgui.tables.table import FILE_COLUMN, GAPS, Column, ProgressCallback, Table, step_progress
from wdgui.tables.waveforms import waveforms


@dataclass(frozen=True)
class StackedFile:
    """One file's table. `was_named` if the user gave the file itself, and not only its folder."""

    label: str
    table: Table
    was_named: bool


def read_stack(
    paths: Sequence[Path], read: Callable[[Path, ProgressCallback], Table], watch: ProgressCallback
) -> Table:
    first = paths[0].resolve().name if paths[0].name in ("", "..") else paths[0].name
    source = first + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
    notes: list[Note] = []
    files = _files(paths, notes)
    stack = _alike(_read_files(files, source, read, watch, notes), notes)
    names = list(dict.fromkeys(name for one in stack for name in one.table.names))
    lengths = [len(one.table) for one in stack]
    check_table(source, sum(lengths) * len(names), len(names))
    check_memory(VALUE_BYTES * sum(lengths) * len(names), source, "give fewer files")
    _check_waveforms(stack)
    by_name = [dict(zip(one.table.names, one.table.columns, strict=True)) for one in stack]
    columns = [_joined(list(zip(stack, (found.get(name) for found in by_name), strict=True))) for name in names]
    stacked_by = FILE_COLUMN
    while stacked_by in map(str.casefold, names):
        stacked_by = f"source_{stacked_by}"
    origin = Column(stacked_by, np.repeat(np.array([one.label for one in stack], object), lengths))
    notes = [Note.info("stacked", count=len(stack), column=stacked_by), *notes, *_notes_of_files(stack, columns)]
    notes += dict.fromkeys(warning for one in stack for warning in one.table.warnings)
    return Table(source, (origin, *columns), tuple(notes), stacked_by=stacked_by)


def _files(paths: Sequence[Path], notes: list[Note]) -> dict[Path, bool]:
    """Return each file, and whether it was named."""
    files: dict[Path, bool] = {}
    seen = set()
    for path in paths:
        is_folder = is_a_folder(path)
        for file in _in_folder(path, notes) if is_folder else [path]:
            if file.resolve() in seen:
                raise UserError(f"{file} is given twice, which would double its rows; give it once.")
            seen.add(file.resolve())
            files[file] = not is_folder
        _check_count(len(files))
    return files


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise UserError(f"{files:,} files are over the limit of {MOST_FILES:,}; give fewer.")


def _in_folder(folder: Path, notes: list[Note]) -> list[Path]:
    def natural(path: Path) -> tuple[list[int | str], str]:
        runs = re.split(r"([0-9]+)", path.name.casefold())
        return [int(run) if place % 2 else run for place, run in enumerate(runs)], path.name

    try:
        found = sorted(folder.iterdir(), key=natural)
    except OSError as error:
        raise UserError(f"{folder} could not be read ({error.strerror}).") from error
    _check_count(sum(not path.name.startswith(".") for path in found))  # before each is opened
    files = []
    for path in found:
        if path.name.startswith((".", "~$")):
            notes.append(Note.info("hidden_file", name=path.name))
        elif is_a_folder(path):
            notes.append(Note.info("inner_folder", name=path.name))
        elif holds_runs(path):
            notes.append(Note.info("session_file", name=path.name))
        else:
            files.append(path)
    return files


def _read_files(
    files: dict[Path, bool],
    source: str,
    read: Callable[[Path, ProgressCallback], Table],
    watch: ProgressCallback,
    notes: list[Note],
) -> list[StackedFile]:
    repeated = Counter(file.name for file in files)
    stack, refusals, values = [], [], 0
    for done, (file, was_named) in enumerate(files.items()):
        watch_file = step_progress(watch, done, len(files))
        watch_file(0)
        try:
            table = read(file, watch_file)
        except UserError as error:
            if was_named or error.setting in ("decimal", "dates"):  # it is a table, and the user can settle it
                raise
            refusals.append(error)
            notes.append(Note.info("unreadable_file", error=str(error)))
            continue
        values += len(table) * len(table.columns)
        check_table(source, values, 0)
        stack.append(StackedFile(file.name if repeated[file.name] == 1 else str(file), table, was_named))
    if not stack:
        reason, setting = (f" {refusals[0]}", refusals[0].setting) if refusals else ("", "")
        raise UserError(f"{source} is a folder with no table in it.{reason}", setting)
    return stack


def _alike(stack: list[StackedFile], notes: list[Note]) -> list[StackedFile]:
    """Keep the files that share a column with those that hold most of the values."""
    weights: Counter[frozenset[str]] = Counter()
    for one in stack:
        weights[frozenset(one.table.names)] += len(one.table) * len(one.table.columns)
    usual = weights.most_common(1)[0][0]
    example = next(one for one in stack if usual == set(one.table.names))
    kept = []
    for one in stack:
        if not usual.isdisjoint(one.table.names):
            kept.append(one)
        elif one.was_named:
            raise UserError(f"{one.label} has no column in common with {example.label}; open them one at a time.")
        else:
            notes.append(Note.info("unrelated_file", name=one.label, other=example.label))
    return kept


def _check_waveforms(stack: list[StackedFile]) -> None:
    first: dict[str, tuple[str, int]] = {}
    for one in stack:
        lengths: Counter[str] = Counter()
        for waveform in waveforms(one.table):
            lengths[waveform.name] += len(waveform.columns)
        for name, length in lengths.items():
            label, usual = first.setdefault(name, (one.label, length))
            if length != usual:
                raise UserError(
                    f'"{name}" has {usual:,} samples in {label} but {length:,} in {one.label}; '
                    "stack only waveforms of one length."
                )


def _joined(columns: list[tuple[StackedFile, Column | None]]) -> Column:
    """Return one column, given each file's, or None where a file lacks it."""
    present = [(one.label, column) for one, column in columns if column]
    filled = [(label, column) for label, column in present if not column.missing.all()] or present
    name = filled[0][1].name
    units = {column.unit: label for label, column in reversed(filled) if column.unit}
    if len(units) > 1:
        where = " but ".join(f"{unit} in {label}" for unit, label in list(units.items())[::-1][:2])
        raise UserError(f'"{name}" is in {where}; convert one, or open them one at a time.')
    kinds = {column.kind: label for label, column in reversed(filled)}
    fault, setting = next(((column.fault, column.fault_setting) for _, column in filled if column.fault), ("", ""))
    if len(kinds) > 1 and not fault:
        where = " but ".join(f"{kind} in {label}" for kind, label in kinds.items())
        fault = f'Column "{name}" is of the kind {where}. Correct it or leave the column out.'
    kind = "text" if len(kinds) > 1 else filled[0][1].kind

    def values(one: StackedFile, column: Column | None) -> np.ndarray:
        if column is None or column.missing.all():
            return np.repeat(GAPS[kind], len(one.table))
        return column.values if column.kind == kind else column.as_text()

    strays: dict[int, str] = {}
    start = 0
    for one, column in columns:
        strays |= {start + row: word for row, word in column.strays.items()} if column else {}
        start += len(one.table)
    joined = np.concatenate([values(*each) for each in columns])
    return Column(name, joined, next(iter(units), ""), fault, setting).with_strays(strays)


def _notes_of_files(stack: list[StackedFile], columns: list[Column]) -> list[Note]:
    """Return what the files lack and what was noted in reading them, each thing once."""
    units = {column.name: column.unit for column in columns}
    files: dict[Note, list[str]] = {}
    for one in stack:
        notes = [note for note in one.table.notes if not note.is_warning]
        names = set(one.table.names)
        if lacking := [name for name in units if name not in names]:
            notes.append(Note.info("columns_lacking", names=lacking))
        if bare := [column.name for column in one.table.columns if units[column.name] and not column.unit]:
            notes.append(Note.info("units_lacking", names=bare))
        for note in notes:
            files.setdefault(note, []).append(one.label)
    return [note.within(each=True) if len(on) == len(stack) else note.within(files=on) for note, on in files.items()]
