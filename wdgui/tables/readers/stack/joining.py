"""Joining the columns of several files' tables by name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import check_memory
from wdgui.notes import Note
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_table
from wdgui.tables.readers.stack.listing import Skipped
from wdgui.tables.table import FILE_COLUMN, GAPS, Column, FileRecord, Table
from wdgui.tables.waveforms import waveforms


class MismatchedFilesError(UserError):
    """Some `files` do not fit the others. They can be given as `leave_out`."""

    def __init__(self, message: str, files: Sequence[str] = ()) -> None:
        super().__init__(message, "leave_out")
        self.files = tuple(files)


@dataclass(frozen=True)
class FileTable:
    """The table of one file, or of several that are alike, with the notes on each."""

    table: Table
    files: list[FileRecord]
    notes: list[tuple[Note, ...]]
    was_named: bool

    @property
    def label(self) -> str:
        return self.files[0].label


def join_tables(source: str, tables: list[FileTable], skipped: Skipped) -> Table:
    """Put the tables one below the other, with a column that names each row's file."""
    stack = _related(tables, skipped)
    names = list(dict.fromkeys(name for each in stack for name in each.table.names))
    records = tuple(file for each in stack for file in each.files)
    values = sum(file.rows for file in records) * len(names)
    check_table(source, values, len(names))
    check_memory(VALUE_BYTES * values, source, "give fewer files")
    _check_waveforms(stack)
    by_name = [dict(zip(each.table.names, each.table.columns, strict=True)) for each in stack]
    columns = [_joined(list(zip(stack, (found.get(name) for found in by_name), strict=True))) for name in names]
    stacked_by = FILE_COLUMN
    while stacked_by in map(str.casefold, names):
        stacked_by = f"source_{stacked_by}"
    notes = (Note.info("stacked", count=len(records), column=stacked_by), *skipped.notes, *_notes(stack, columns))
    table = Table(source, (Column(stacked_by, _label_of_each_row(records)), *columns), notes, stacked_by=stacked_by)
    return replace(table, files=records, left_out=tuple(skipped.labels))


def _label_of_each_row(files: Sequence[FileRecord]) -> np.ndarray:
    """`np.empty` would fill in None at once, and hold the GIL, and so the window, meanwhile. An iterator does not."""
    edges = np.cumsum([0, *(file.rows for file in files)]).tolist()
    flags: Any = ["refs_ok", "zerosize_ok"]
    (labels,) = np.nditer([None], flags, [["writeonly", "allocate"]], [object], itershape=(edges[-1],)).operands
    for file, (start, end) in zip(files, pairwise(edges), strict=True):
        labels[start:end] = file.label
    return labels


def _labels(tables: Sequence[FileTable]) -> list[str]:
    return [file.label for each in tables for file in each.files]


def _related(stack: list[FileTable], skipped: Skipped) -> list[FileTable]:
    """Keep the files that share a column with most of those that were named, or of a folder's values."""
    weights: Counter[frozenset[str]] = Counter()
    for each in stack:
        weights[frozenset(each.table.names)] += (
            len(each.files) if each.was_named else len(each.table) * len(each.table.columns)
        )
    usual = weights.most_common(1)[0][0]
    example = next(each.label for each in stack if usual == set(each.table.names))
    others = [each for each in stack if usual.isdisjoint(each.table.names)]
    if named := _labels([each for each in others if each.was_named]):
        files = f"that file and {len(named) - 1:,} more like it" if named[1:] else "that file"
        raise MismatchedFilesError(
            f"{named[0]} has no column in common with {example}; leave out {files} (--leave-out).", named
        )
    for label in _labels(others):
        skipped.add(label, Note.info("unrelated_file", name=label, other=example))
    return [each for each in stack if not usual.isdisjoint(each.table.names)]


def _mismatch(message: str, groups: Sequence[list[FileTable]], mend: str) -> MismatchedFilesError:
    """Return the error for files that fall into groups. All but the largest group are those that do not fit."""
    _, *others = sorted(map(_labels, groups), key=len, reverse=True)
    files = [label for labels in others for label in labels]
    more = f" and {len(files) - 1:,} more" if files[1:] else ""
    return MismatchedFilesError(f"{message}; {mend}, or leave out {files[0]}{more} (--leave-out).", files)


def _check_waveforms(stack: list[FileTable]) -> None:
    found: dict[str, dict[int, list[FileTable]]] = defaultdict(lambda: defaultdict(list))
    for each in stack:
        lengths: Counter[str] = Counter()
        for waveform in waveforms(each.table):
            lengths[waveform.name] += len(waveform.columns)
        for name, length in lengths.items():
            found[name][length].append(each)
    for name, groups in found.items():
        if len(groups) > 1:
            (one, first), (other, second), *_ = groups.items()
            message = f'"{name}" has {one:,} samples in {first[0].label} but {other:,} in {second[0].label}'
            raise _mismatch(message, list(groups.values()), "stack only waveforms of one length")


def _joined(columns: list[tuple[FileTable, Column | None]]) -> Column:
    """Return one column, given each table's, or None where a table lacks it."""
    present = [(each, column) for each, column in columns if column]
    filled = [(each, column) for each, column in present if not _is_empty(column)] or present
    name = filled[0][1].name
    units: dict[str, list[FileTable]] = defaultdict(list)
    for each, column in filled:
        if column.unit:
            units[column.unit].append(each)
    if len(units) > 1:
        where = " but ".join(f"{unit} in {tables[0].label}" for unit, tables in list(units.items())[:2])
        raise _mismatch(f'"{name}" is in {where}', list(units.values()), "convert one")
    kinds = {column.kind: each.label for each, column in reversed(filled)}
    fault, setting = next(((column.fault, column.fault_setting) for _, column in filled if column.fault), ("", ""))
    if len(kinds) > 1 and not fault:
        where = " but ".join(f"{kind} in {label}" for kind, label in kinds.items())
        fault = f'Column "{name}" is of the kind {where}. Correct it or leave the column out.'
    kind = "text" if len(kinds) > 1 else filled[0][1].kind

    def values(each: FileTable, column: Column | None) -> np.ndarray:
        if column is None or _is_empty(column):
            return np.repeat(GAPS[kind], len(each.table))
        return column.values if column.kind == kind else column.as_text()

    strays: dict[int, str] = {}
    start = 0
    for each, found in columns:
        strays |= {start + row: word for row, word in found.strays.items()} if found else {}
        start += len(each.table)
    joined = np.concatenate([values(*pair) for pair in columns])
    return Column(name, joined, next(iter(units), ""), fault, setting).with_strays(strays)


def _is_empty(column: Column) -> bool:
    return bool(replace(column, values=column.values[:1]).missing.all() and column.missing.all())


def _notes(stack: list[FileTable], columns: list[Column]) -> Iterator[Note]:
    """Yield what the files lack and what was noted in reading them, each thing once, in the first file's words."""
    units = {column.name: column.unit for column in columns}
    found: dict[Note, tuple[Note, list[str]]] = {}
    for each in stack:
        shared, names = [], set(each.table.names)
        if lacking := [name for name in units if name not in names]:
            shared.append(Note.info("columns_lacking", names=lacking))
        if bare := [column.name for column in each.table.columns if units[column.name] and not column.unit]:
            shared.append(Note.info("units_lacking", names=bare))
        alike: dict[int, tuple[tuple[Note, ...], list[str]]] = {}
        for file, notes in zip(each.files, each.notes, strict=True):
            alike.setdefault(id(notes), (notes, []))[1].append(file.label)
        for notes, labels in alike.values():
            for note in (*notes, *shared):
                general = {key: value for key, value in note.values.items() if key not in ("source", "excerpt")}
                key = replace(note, values={} if note.is_warning else general)
                found.setdefault(key, (note, []))[1].extend(labels)
    count = len(_labels(stack))
    for note, labels in found.values():
        if note.is_warning and len(labels) == 1:
            yield note  # which names its file
        else:
            yield note.within(each=True) if len(labels) == count else note.within(files=labels)
