"""Streaming files of any size as a sequence of tables with the same columns, one in memory at a time."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from wdgui.files import exists, is_a_folder
from wdgui.settings import ReadingSettings
from wdgui.tables.readers import read_like
from wdgui.tables.readers.formats import format_of
from wdgui.tables.readers.stack import read_stack, with_landmarks
from wdgui.tables.readers.text.streaming import NeedsWhole, ReadAgain, TextStream
from wdgui.tables.stamps import with_time_stamps
from wdgui.tables.table import GAPS, Column, ProgressCallback, Table, step_progress

WHOLE_BYTES = 20_000_000  # up to here, the data is read in one go
HEAD_ROWS = 8


@dataclass
class Pieces:
    """`earlier` is the training table's reading. After ReadAgain, ask for the tables anew."""

    paths: Sequence[str | Path]
    earlier: ReadingSettings
    reading: ReadingSettings
    texts: dict[Path, TextStream] = field(default_factory=dict)

    @property
    def is_large(self) -> bool:
        files = [Path(path) for path in self.paths]
        with suppress(OSError):  # which the reader puts into words
            files = [file for path in files for file in (path.iterdir() if is_a_folder(path) else [path])]
        return sum(map(size_of, files)) > WHOLE_BYTES

    def tables(self, watch: ProgressCallback) -> Generator[Table, None, None]:
        if self.paths[1:] or is_a_folder(self.paths[0]):
            yield from self._stacked(watch)
            return
        model: Table | None = None
        for table in self._of_file(Path(self.paths[0]), watch):
            model = model or head_of(table)
            yield conformed(table, model)

    def _of_file(self, path: Path, watch: ProgressCallback) -> Generator[Table, None, None]:
        selects = self.reading.select or any(name.startswith("table ") for name in self.earlier.select)
        if size_of(path) <= WHOLE_BYTES or format_of(path) or selects:
            yield read_like(path, self.earlier, self.reading, step_progress(watch, 0, 2))
        else:
            stream = self.texts.setdefault(path, TextStream(path, self.reading, self.earlier))
            with closing(stream.tables(watch)) as tables:
                yield from map(with_time_stamps, tables)

    def _stacked(self, watch: ProgressCallback) -> Iterator[Table]:
        """The first rows of all files are stacked as usual, which settles the columns and the files to skip."""
        heads: dict[Path, Table] = {}

        def read_head(path: Path, reading: ReadingSettings, _: ProgressCallback) -> Table:
            while path not in heads:
                with suppress(ReadAgain), closing(self._of_file(path, lambda _: watch(0))) as tables:
                    heads[path] = head_of(next(tables))
            return heads[path]

        paths = [Path(path) for path in self.paths]
        self.reading = with_landmarks(paths, self.reading)
        model = read_stack(paths, self.reading, read_head, lambda _: watch(0), together=False)
        labels = set(model.columns[0].values)
        files = {path: label for path in heads for label in (path.name, str(path)) if label in labels}
        notes = [note for note in model.notes if not note.is_warning]
        for done, (path, label) in enumerate(files.items()):
            for table in self._of_file(path, step_progress(watch, done, len(files))):
                told = (*heads[path].notes, *table.warnings)
                notes += [note.within(file=label) for note in table.notes if note not in told]
                origin = Column(model.stacked_by, np.full(len(table), label, object))
                table = replace(table, columns=(origin, *table.columns), notes=(*notes, *table.warnings))
                yield replace(conformed(table, model), source=model.source, stacked_by=model.stacked_by)
                notes = []


def size_of(path: Path) -> int:
    """A packed file counts for what it may unpack to."""
    return path.stat().st_size * (5 if path.suffix == ".gz" else 1) if exists(path) and path.is_file() else 0


def head_of(table: Table) -> Table:
    """Return the first rows, with each column's first values moved up so that its kind shows."""
    columns = tuple(column.on_rows(np.argsort(column.missing, kind="stable")[:HEAD_ROWS]) for column in table.columns)
    return replace(table, columns=columns)


def conformed(table: Table, model: Table) -> Table:
    """Return the table with the model's columns, in their order and of their kinds."""
    found, columns = dict(zip(table.names, table.columns, strict=True)), []
    for wanted in model.columns:
        column = found.get(wanted.name)
        if column is not None and column.kind == wanted.kind:
            values = column.values
        elif column is None or column.missing.all():
            values = np.repeat(GAPS[wanted.kind], len(table))
        elif wanted.kind == "text":
            values = column.as_text()
        else:
            raise NeedsWhole(f'"{wanted.name}" is not of one kind throughout')
        columns.append(replace(wanted, values=values).with_strays(column.strays if column else {}))
    return replace(table, columns=tuple(columns))
