"""The open table: where it was read from, and the choices that it opens with. Made in a worker."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.roles import choose_features, suggest, unusable
from wdgui.data.columns.categories import holds_labels
from wdgui.data.columns.codes import without_codes
from wdgui.data.columns.series import find_time
from wdgui.data.dataset import Dataset, prepare
from wdgui.errors import UserError
from wdgui.run.record import Run
from wdgui.settings import DatasetSettings, ReadingSettings
from wdgui.tables.readers import Entry, contents, read, read_like, read_pasted
from wdgui.tables.readers.formats import format_of
from wdgui.tables.readers.text.blocks import first_lines
from wdgui.tables.table import ProgressCallback, Table

FIRST_LINES = 200
LONGEST_LINE = 400  # characters shown of each
SHEET = ("decimal", "header_row", "dates")


@dataclass(frozen=True)
class Origin:
    """Files, a folder, or else pasted text. `lines` and `entries` are those of one file, once `looked_into`."""

    paths: tuple[Path, ...] = ()
    pasted: str = field(default="", repr=False)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    lines: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    overrides: tuple[str, ...] = ()  # the reading settings that have a say in this kind of file

    def read(self, watch: ProgressCallback) -> Table:
        return read(self.paths, self.reading, watch) if self.paths else read_pasted(self.pasted, self.reading)

    def looked_into(self) -> "Origin":
        """Add what helps to choose how it is read. What is wrong with the file is for `read` to say."""
        if self.lines or self.entries:
            return self
        if not self.paths:
            return self._with_lines(self.pasted[: FIRST_LINES * 10_000].split("\n")[:FIRST_LINES])
        with suppress(UserError, OSError):
            path = self.paths[0]
            if path.is_dir():  # its largest file is data, where its first may be a note
                path = max(filter(Path.is_file, path.iterdir()), key=lambda file: file.stat().st_size, default=path)
            if known := format_of(path):
                return replace(self, entries=contents(path), overrides=SHEET if known.module == "workbook" else ())
            return self._with_lines(first_lines(path, FIRST_LINES))
        return self

    def _with_lines(self, lines: list[str]) -> "Origin":
        while lines and not lines[-1].strip():
            lines.pop()
        shown = tuple(line.rstrip("\r")[:LONGEST_LINE] + ("…" if len(line) > LONGEST_LINE else "") for line in lines)
        return replace(self, lines=shown, overrides=("separator", *SHEET) if shown else ())


class Unread(UserError):
    """The file gave no table as it was read, but may in another way."""

    def __init__(self, error: UserError, origin: Origin) -> None:
        super().__init__(str(error), error.setting)
        self.origin = origin


@dataclass(frozen=True)
class Source:
    """`settings` names its inputs outright. `remarks` says, by column, why it is no input by default."""

    table: Table
    settings: DatasetSettings
    time: str
    remarks: dict[str, str]
    test_table: Table | None = None  # from a session, which does not need the file
    origin: Origin | None = None  # where it can be read again
    labelled: tuple[str, ...] = ()  # the columns that are categories by default
    # Runs on the same choices share one dataset, whose inputs are as large as the table.
    _latest: dict[DatasetSettings, Dataset] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, table: Table, settings: DatasetSettings | None = None, test_table: Table | None = None) -> "Source":
        settings = settings or suggest(table)
        with suppress(UserError):  # it is shown when the dataset is prepared
            features, _ = choose_features(table, settings)
            settings = replace(settings, target=features.targets, inputs=features.inputs, group=features.group)
            settings = replace(settings, categories=ColumnFinder(table).all_of(settings.categories))
        time = ""
        with suppress(UserError):
            time = find_time(table, settings.group, lagged=True)
        remarks = {column.name: unusable(column) for column in without_codes(table).columns}
        labelled = tuple(column.name for column in table.columns if holds_labels(column))
        return cls(table, settings, time, remarks, test_table, labelled=labelled)

    @classmethod
    def of_run(cls, run: Run) -> "Source":
        return cls.of(run.dataset.table, run.settings.dataset, run.dataset.test_table)

    @classmethod
    def opened(cls, origin: Origin, watch: ProgressCallback, earlier: "Source | None" = None) -> "Source":
        """Read a table. `earlier` is the same file read in another way, with the user's choices as its settings."""
        origin = origin.looked_into()
        try:
            table = origin.read(watch)
        except UserError as error:
            raise Unread(error, origin) from error
        watch(1)
        return replace(cls.of(table, earlier.carried_to(table) if earlier else None), origin=origin)

    def carried_to(self, table: Table) -> DatasetSettings:
        """Return the choices for another reading: what the user changed, where it applies, and else its defaults."""
        chosen, names = Source.of(self.table, self.settings).settings, set(table.names)
        suggested, fresh = Source.of(self.table).settings, suggest(table)
        changed = {name: value for name, value in vars(chosen).items() if value != getattr(suggested, name)}
        changed["target"] = tuple(name for name in changed.get("target", ()) if name in names) or fresh.target
        changed["categories"] = tuple(name for name in chosen.categories if name in names)
        if chosen.group not in names and chosen.group:
            changed["group"] = fresh.group
        if len(table) != len(self.table) or table.reading.select != self.table.reading.select:
            changed["exclude"] = ""  # the numbers would name other rows
        settings = replace(replace(fresh, **changed), inputs=(), ignore=())
        usual = set(Source.of(self.table, replace(chosen, inputs=(), ignore=())).settings.inputs)
        added, removed = set(chosen.inputs) - usual, usual - set(chosen.inputs)
        inputs = (set(Source.of(table, settings).settings.inputs) | added) - removed - set(settings.target)
        return replace(settings, inputs=tuple(name for name in table.names if name in inputs))

    def prepare(self, settings: DatasetSettings) -> Dataset:
        if not settings.test:
            dataset = self._latest.get(settings) or prepare(self.table, settings)
            self._latest.clear()
            self._latest[settings] = dataset
            return dataset
        kept = self.test_table if settings.test == self.settings.test else None
        try:
            test_table = kept or read_like(settings.test, self.table.reading)
        except UserError as error:
            raise UserError(str(error), "test") from error
        return prepare(self.table, settings, test_table)
