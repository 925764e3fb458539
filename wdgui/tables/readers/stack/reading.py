"""Reading the files of a stack: one by one, or in batches where they are alike."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from wdgui.errors import UserError
from wdgui.notes import Note, Severity
from wdgui.settings import ReadingSettings
from wdgui.tables.hdf5 import holds_runs
from wdgui.tables.readers.size_checks import check_table
from wdgui.tables.readers.stack.joining import FileTable, MismatchedFilesError
from wdgui.tables.readers.stack.listing import GivenFile, Skipped
from wdgui.tables.readers.threads import in_threads
from wdgui.tables.table import FileRecord, ProgressCallback, Table, step_progress

if TYPE_CHECKING:
    from wdgui.tables.readers.alike import AlikeFile


BATCH_BYTES = 2_000_000
ReadFile = Callable[[Path, ReadingSettings, ProgressCallback], Table]
Batch = list[tuple[GivenFile, "AlikeFile"]]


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

    def tables(self, files: list[GivenFile], together: bool) -> list[FileTable]:
        stack, values = list[FileTable](), 0
        with closing(in_threads(_parsed, self._batches(files, together), lambda: None)) as results:
            for batch, parsed in results:
                for each in [parsed] if parsed else self._apart(batch):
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

    def _batches(self, files: list[GivenFile], together: bool) -> Iterator[Batch | FileTable]:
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
            elif alone := self._alone(file, step_progress(self.watch, self.done, self.count)):
                if split:
                    templates.learn(Path(file.path), split, alone.table)
                yield alone
        if batch:
            yield batch

    def _apart(self, batch: Batch | FileTable) -> Iterator[FileTable]:
        """Halve a batch that could not be parsed, down to the files that have to be read alone."""
        assert not isinstance(batch, FileTable)
        if len(batch) == 1:
            yield from filter(None, [self._alone(batch[0][0], lambda _: self.watch((self.done + 1) / self.count))])
            return
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            yield from [parsed] if (parsed := _parsed(half)) else self._apart(half)

    def _alone(self, file: GivenFile, watch: ProgressCallback) -> FileTable | None:
        if not file.was_named and holds_runs(file.path):
            self.unread[file] = None
            return None
        try:
            table = self.read(Path(file.path), self.reading, watch)
        except UserError as error:
            if error.setting in ("decimal", "dates") or (file.was_named and error.setting):  # the user can settle it
                raise
            if file.was_named:
                raise MismatchedFilesError(str(error), [file.label]) from error
            self.unread[file] = error
            return None
        return FileTable(table, [FileRecord(file.label, len(table), table.header)], [table.notes], file.was_named)


def _why_unread(file: GivenFile, error: UserError | None) -> Note:
    if error is None:
        return Note.info("session_file", name=file.label)
    note = Note.info("unreadable_file", error=str(error))
    is_table = ", line " in str(error)  # with a faulty row, and not a picture or an empty file
    return replace(note, severity=Severity.WARNING) if is_table else note


def _parsed(batch: Batch | FileTable) -> FileTable | None:
    from wdgui.tables.readers.alike import parse_together

    if isinstance(batch, FileTable):
        return batch
    if (table := parse_together([alike for _, alike in batch])) is None:
        return None
    records = [FileRecord(file.label, alike.rows, alike.header) for file, alike in batch]
    notes = [alike.template.table.notes for _, alike in batch]
    return FileTable(table, records, notes, any(file.was_named for file, _ in batch))
