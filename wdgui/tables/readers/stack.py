"""Several files, or a folder's, as one table."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.limits import MOST_FILES, check_memory
from wdgui.notes import Note, Severity
from wdgui.settings import ReadingSettings
from wdgui.tables.hdf5 import holds_runs
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_table
from wdgui.tables.readers.threads import in_threads
from wdgui.tables.table import FILE_COLUMN, GAPS, Column, FileRecord, ProgressCallback, Table, step_progress
from wdgui.tables.waveforms import waveforms

if TYPE_CHECKING:
    from wdgui.tables.readers.alike import AlikeFile

BATCH_BYTES = 2_000_000
DIGITS = re.compile(r"([0-9]+)")

ReadFile = Callable[[Path, ReadingSettings, ProgressCallback], Table]


class MisfitFiles(UserError):
    """Some `files` do not fit the others. They can be given as `leave_out`."""

    def __init__(self, message: str, files: Sequence[str] = ()) -> None:
        super().__init__(message, "leave_out")
        self.files = tuple(files)


class GivenFile(NamedTuple):
    """`was_named` if the user gave the file itself, and not only its folder."""

    path: str
    label: str
    was_named: bool
    is_regular: bool


@dataclass(frozen=True)
class Part:
    """The table of one file, or of several that are alike, with the notes on each."""

    table: Table
    files: list[FileRecord]
    notes: list[tuple[Note, ...]]
    was_named: bool

    @property
    def label(self) -> str:
        return self.files[0].label


Batch = list[tuple[GivenFile, "AlikeFile"]]


@dataclass
class Skipped:
    notes: list[Note] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    def add(self, label: str, note: Note) -> None:
        self.labels.append(label)
        self.notes.append(note)


def read_stack(
    paths: Sequence[Path], reading: ReadingSettings, read: ReadFile, watch: ProgressCallback, together: bool = True
) -> Table:
    """Unless files that are alike are parsed `together`, each is given to `read`."""
    first = paths[0].resolve().name if paths[0].name in ("", "..") else paths[0].name
    source = first + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
    skipped = Skipped()
    files = _files(paths, reading.leave_out, skipped)
    reading = with_landmarks(paths, reading)
    stack = _related(StackReader(source, reading, read, skipped, watch, len(files)).parts(files, together), skipped)
    names = list(dict.fromkeys(name for part in stack for name in part.table.names))
    records = tuple(file for part in stack for file in part.files)
    values = sum(file.rows for file in records) * len(names)
    check_table(source, values, len(names))
    check_memory(VALUE_BYTES * values, source, "give fewer files")
    _check_waveforms(stack)
    by_name = [dict(zip(part.table.names, part.table.columns, strict=True)) for part in stack]
    columns = [_joined(list(zip(stack, (found.get(name) for found in by_name), strict=True))) for name in names]
    stacked_by = FILE_COLUMN
    while stacked_by in map(str.casefold, names):
        stacked_by = f"source_{stacked_by}"
    labels = np.repeat(np.array([file.label for file in records], object), [file.rows for file in records])
    notes = (Note.info("stacked", count=len(records), column=stacked_by), *skipped.notes, *_notes(stack, columns))
    table = Table(source, (Column(stacked_by, labels), *columns), notes, reading=reading, stacked_by=stacked_by)
    return replace(table, files=records, left_out=tuple(skipped.labels))


def example_file(paths: Sequence[Path], leave_out: Sequence[str] = ()) -> Path:
    """Return the file in which picked lines are counted: the first of those with the commonest ending."""
    files = [file.path for file in _files(paths, leave_out, Skipped())] or [str(paths[0])]
    endings = [file.rpartition(".")[2].casefold() for file in files]
    return Path(files[endings.index(Counter(endings).most_common(1)[0][0])])


def with_landmarks(paths: Sequence[Path], reading: ReadingSettings) -> ReadingSettings:
    from wdgui.tables.readers.formats import format_of
    from wdgui.tables.readers.text.blocks import TextSpan
    from wdgui.tables.readers.text.picking import picked

    if not reading.lines or " " in reading.lines or format_of(example := example_file(paths, reading.leave_out)):
        return reading
    return picked(TextSpan.of_file(example), reading)[1]


def _files(paths: Sequence[Path], leave_out: Sequence[str], skipped: Skipped) -> list[GivenFile]:
    found: dict[str, GivenFile] = {}
    for path in paths:
        named = [(os.path.realpath(path), GivenFile(str(path), path.name, True, os.path.isfile(path)))]  # noqa: PTH113
        for real, file in _in_folder(path, skipped) if is_a_folder(path) else named:
            if real in found:
                raise UserError(f"{file.path} is given twice, which would double its rows; give it once.")
            found[real] = file
        if len(found) > MOST_FILES + len(leave_out):
            raise UserError(f"{len(found):,} files are over the limit of {MOST_FILES:,}; give fewer.")
    repeated, unwanted = Counter(file.label for file in found.values()), set(leave_out)
    files = [file if repeated[file.label] == 1 else file._replace(label=file.path) for file in found.values()]
    left = [file for file in files if file.label in unwanted or file.path in unwanted]
    if unknown := unwanted - {name for file in left for name in (file.label, file.path)}:
        raise UserError(f'There is no file "{min(unknown)}" to leave out; give its name as it is listed.', "leave_out")
    skipped.labels += [file.label for file in left]
    skipped.notes += [Note.info("files_left_out", names=[file.label for file in left])] if left else []
    return [file for file in files if file.label not in unwanted and file.path not in unwanted]


def _in_folder(folder: Path, skipped: Skipped) -> Iterator[tuple[str, GivenFile]]:
    """Yield each file's real path, and the file. Paths are strings, which are many times quicker to make."""

    def natural(entry: os.DirEntry[str]) -> tuple[list[int | str], str]:
        runs = DIGITS.split(entry.name.casefold())
        return [int(run) if place % 2 else run for place, run in enumerate(runs)], entry.name

    try:
        entries, real = sorted(os.scandir(folder), key=natural), str(folder.resolve()) + os.sep
        for entry in entries:
            if entry.name.startswith((".", "~$")):
                skipped.add(entry.name, Note.info("hidden_file", name=entry.name))
            elif entry.is_dir():
                skipped.add(entry.name, Note.info("inner_folder", name=entry.name))
            else:
                file = GivenFile(entry.path, entry.name, False, entry.is_file())
                yield os.path.realpath(entry) if entry.is_symlink() else real + entry.name, file
    except OSError as error:
        raise UserError(f"{folder} could not be read ({error.strerror}).") from error


@dataclass
class StackReader:
    """Reads files alone until it knows their layout, and those that are like them in batches."""

    source: str
    reading: ReadingSettings
    read: ReadFile
    skipped: Skipped
    watch: ProgressCallback
    count: int
    done: int = 0
    unread: dict[GivenFile, UserError | None] = field(default_factory=dict)  # None for a session

    def parts(self, files: list[GivenFile], together: bool) -> list[Part]:
        stack, values = list[Part](), 0
        with closing(in_threads(_parsed, self._batches(files, together), lambda: None)) as results:
            for batch, part in results:
                for each in [part] if part else self._apart(batch):
                    values += len(each.table) * len(each.table.columns)
                    check_table(self.source, values, 0)
                    stack.append(each)
        for file in filter(self.unread.__contains__, files):  # in their order, whichever was tried first
            self.skipped.add(file.label, _why_unread(file, self.unread[file]))
        if not stack:
            errors = list(filter(None, self.unread.values()))
            reason, setting = (f" {errors[0]}", errors[0].setting) if errors else ("", "")
            raise UserError(f"{self.source} is a folder with no table in it.{reason}", setting)
        return stack

    def _batches(self, files: list[GivenFile], together: bool) -> Iterator[Batch | Part]:
        from wdgui.tables.readers.alike import Templates, split_file

        templates, batch, size = Templates(), Batch(), 0
        for self.done, file in enumerate(files):
            self.watch(self.done / self.count)
            split = split_file(file.path, bool(self.reading.lines)) if together and file.is_regular else None
            alike = split and templates.match(split)
            if batch and (not alike or alike.template.kind != batch[0][1].template.kind or size > BATCH_BYTES):
                yield batch
                batch, size = [], 0
            if alike:
                batch.append((file, alike))
                size += len(alike.body)
            elif part := self._alone(file, step_progress(self.watch, self.done, self.count)):
                if split:
                    templates.learn(Path(file.path), split, part.table)
                yield part
        if batch:
            yield batch

    def _apart(self, batch: Batch | Part) -> Iterator[Part]:
        """Halve a batch that could not be parsed, down to the files that have to be read alone."""
        assert not isinstance(batch, Part)
        if len(batch) == 1:
            yield from filter(None, [self._alone(batch[0][0], lambda _: self.watch((self.done + 1) / self.count))])
            return
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            yield from [part] if (part := _parsed(half)) else self._apart(half)

    def _alone(self, file: GivenFile, watch: ProgressCallback) -> Part | None:
        if not file.was_named and holds_runs(file.path):
            self.unread[file] = None
            return None
        try:
            table = self.read(Path(file.path), self.reading, watch)
        except UserError as error:
            if error.setting in ("decimal", "dates") or (file.was_named and error.setting):  # the user can settle it
                raise
            if file.was_named:
                raise MisfitFiles(str(error), [file.label]) from error
            self.unread[file] = error
            return None
        return Part(table, [FileRecord(file.label, len(table), table.header)], [table.notes], file.was_named)


def _why_unread(file: GivenFile, error: UserError | None) -> Note:
    if error is None:
        return Note.info("session_file", name=file.label)
    note = Note.info("unreadable_file", error=str(error))
    is_table = ", line " in str(error)  # with a faulty row, and not a picture or an empty file
    return replace(note, severity=Severity.WARNING) if is_table else note


def _parsed(batch: Batch | Part) -> Part | None:
    from wdgui.tables.readers.alike import parse_together

    if isinstance(batch, Part):
        return batch
    if (table := parse_together([alike for _, alike in batch])) is None:
        return None
    records = [FileRecord(file.label, alike.rows, alike.header) for file, alike in batch]
    notes = [alike.template.table.notes for _, alike in batch]
    return Part(table, records, notes, any(file.was_named for file, _ in batch))


def _labels(parts: Sequence[Part]) -> list[str]:
    return [file.label for part in parts for file in part.files]


def _related(stack: list[Part], skipped: Skipped) -> list[Part]:
    """Keep the files that share a column with most of those that were named, or of a folder's values."""
    weights: Counter[frozenset[str]] = Counter()
    for part in stack:
        weights[frozenset(part.table.names)] += (
            len(part.files) if part.was_named else len(part.table) * len(part.table.columns)
        )
    usual = weights.most_common(1)[0][0]
    example = next(part.label for part in stack if usual == set(part.table.names))
    others = [part for part in stack if usual.isdisjoint(part.table.names)]
    if named := _labels([part for part in others if part.was_named]):
        files = f"that file and {len(named) - 1:,} more like it" if named[1:] else "that file"
        raise MisfitFiles(f"{named[0]} has no column in common with {example}; leave out {files} (--leave-out).", named)
    for label in _labels(others):
        skipped.add(label, Note.info("unrelated_file", name=label, other=example))
    return [part for part in stack if not usual.isdisjoint(part.table.names)]


def _misfit(message: str, groups: Sequence[list[Part]], mend: str) -> MisfitFiles:
    """Return the error for files that fall into groups. All but the largest group are those that do not fit."""
    _, *others = sorted(map(_labels, groups), key=len, reverse=True)
    files = [label for labels in others for label in labels]
    more = f" and {len(files) - 1:,} more" if files[1:] else ""
    return MisfitFiles(f"{message}; {mend}, or leave out {files[0]}{more} (--leave-out).", files)


def _check_waveforms(stack: list[Part]) -> None:
    found: dict[str, dict[int, list[Part]]] = defaultdict(lambda: defaultdict(list))
    for part in stack:
        lengths: Counter[str] = Counter()
        for waveform in waveforms(part.table):
            lengths[waveform.name] += len(waveform.columns)
        for name, length in lengths.items():
            found[name][length].append(part)
    for name, groups in found.items():
        if len(groups) > 1:
            (one, first), (other, second), *_ = groups.items()
            message = f'"{name}" has {one:,} samples in {first[0].label} but {other:,} in {second[0].label}'
            raise _misfit(message, list(groups.values()), "stack only waveforms of one length")


def _joined(columns: list[tuple[Part, Column | None]]) -> Column:
    """Return one column, given each part's, or None where a part lacks it."""
    present = [(part, column) for part, column in columns if column]
    filled = [(part, column) for part, column in present if not _is_empty(column)] or present
    name = filled[0][1].name
    units: dict[str, list[Part]] = defaultdict(list)
    for part, column in filled:
        if column.unit:
            units[column.unit].append(part)
    if len(units) > 1:
        where = " but ".join(f"{unit} in {parts[0].label}" for unit, parts in list(units.items())[:2])
        raise _misfit(f'"{name}" is in {where}', list(units.values()), "convert one")
    kinds = {column.kind: part.label for part, column in reversed(filled)}
    fault, setting = next(((column.fault, column.fault_setting) for _, column in filled if column.fault), ("", ""))
    if len(kinds) > 1 and not fault:
        where = " but ".join(f"{kind} in {label}" for kind, label in kinds.items())
        fault = f'Column "{name}" is of the kind {where}. Correct it or leave the column out.'
    kind = "text" if len(kinds) > 1 else filled[0][1].kind

    def values(part: Part, column: Column | None) -> np.ndarray:
        if column is None or _is_empty(column):
            return np.repeat(GAPS[kind], len(part.table))
        return column.values if column.kind == kind else column.as_text()

    strays: dict[int, str] = {}
    start = 0
    for part, found in columns:
        strays |= {start + row: word for row, word in found.strays.items()} if found else {}
        start += len(part.table)
    joined = np.concatenate([values(*each) for each in columns])
    return Column(name, joined, next(iter(units), ""), fault, setting).with_strays(strays)


def _is_empty(column: Column) -> bool:
    return bool(replace(column, values=column.values[:1]).missing.all() and column.missing.all())


def _notes(stack: list[Part], columns: list[Column]) -> Iterator[Note]:
    """Yield what the files lack and what was noted in reading them, each thing once, in the first file's words."""
    units = {column.name: column.unit for column in columns}
    found: dict[Note, tuple[Note, list[str]]] = {}
    for part in stack:
        shared, names = [], set(part.table.names)
        if lacking := [name for name in units if name not in names]:
            shared.append(Note.info("columns_lacking", names=lacking))
        if bare := [column.name for column in part.table.columns if units[column.name] and not column.unit]:
            shared.append(Note.info("units_lacking", names=bare))
        alike: dict[int, tuple[tuple[Note, ...], list[str]]] = {}
        for file, notes in zip(part.files, part.notes, strict=True):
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
