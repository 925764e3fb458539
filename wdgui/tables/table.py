"""A table as it was read: named columns of numbers, times or text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum, auto
from functools import cached_property
from typing import Literal
from unicodedata import normalize

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import ReadingSettings, RecipeSettings
from wdgui.words import quoted

FILE_COLUMN = "file"  # what a stack of files is `stacked_by`, unless the files have a column of that name
GAPS = {"number": np.array(np.nan), "time": np.array("NaT", "M8[us]"), "text": np.array("", object)}  # by kind

Header = tuple[tuple[str, str], ...]  # the settings above a table, each a name and its value as written
ProgressCallback = Callable[[float], None]  # takes the fraction of a read or write that is done; may raise Cancelled


def ignore_progress(share: float) -> None:
    """Do nothing: the default ProgressCallback."""


def step_progress(watch: ProgressCallback, step: int, steps: int) -> ProgressCallback:
    """Return the callback for one of several equal steps, counted from 0."""
    return lambda share: watch((step + share) / steps)


class Provenance(StrEnum):
    """Where a column came from: the file's own table, or a step of a recipe."""

    READ = auto()
    NAME = auto()
    HEADER = auto()
    JOIN = auto()
    FORMULA = auto()


@dataclass(frozen=True)
class AxisPoint:
    """Where a column lies in a waveform that a recipe made. `axis` is "" if the samples are only counted."""

    waveform: str
    position: float
    axis: str
    unit: str


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Missing values are NaN in numbers, NaT in times and "" in text.

    A column that is meant as numbers or times but cannot be read as such (a stray word, an ambiguous date)
    stays text, and `fault` holds the sentence to show to whoever wants to use it.

    A few words among numbers are read as missing. They are kept as `stray_words`, since they may be labels.
    """

    name: str
    values: np.ndarray
    unit: str = ""
    fault: str = ""
    fault_setting: str = ""  # the field of ReadingSettings that would settle the fault, if one would
    stray_rows: tuple[int, ...] = ()
    stray_words: tuple[str, ...] = ()
    provenance: Provenance = Provenance.READ
    point: AxisPoint | None = None

    @property
    def kind(self) -> Literal["number", "time", "text"]:
        if self.values.dtype.kind in "fiu":
            return "number"
        return "time" if self.values.dtype.kind == "M" else "text"

    @property
    def bare_name(self) -> str:
        """Return the name without its unit: `U` for `U (mV)`, `U [mV]` or `U/mV`."""
        unit = re.escape(self.unit)
        endings = rf"\s*(?:[(\[（]\s*{unit}\s*[)\]）]|[/,] ?{unit})$" if self.unit else r" \[1\]$"
        return re.sub(endings, "", self.name) or self.name

    @property
    def missing(self) -> np.ndarray:
        """Return True for each row that has no value."""
        return self.values == "" if self.kind == "text" else ~np.isfinite(self.values)

    def as_text(self) -> np.ndarray:
        """Return the values as a column of text would hold them."""
        if self.kind == "text":
            return self.values
        texts = self.values.astype(str).astype(object)
        gaps, strays = np.flatnonzero(self.missing), self.strays
        texts[gaps] = [strays.get(row, "") for row in gaps.tolist()]
        return texts

    @property
    def strays(self) -> dict[int, str]:
        """Return the stray words by their rows."""
        return dict(zip(self.stray_rows, self.stray_words, strict=False))

    def with_strays(self, strays: dict[int, str]) -> "Column":
        return replace(self, stray_rows=tuple(strays), stray_words=tuple(strays.values()))

    def on_rows(self, rows: np.ndarray | slice) -> "Column":
        column = replace(self, values=self.values[rows])
        if not (strays := self.strays):
            return column
        taken = np.arange(len(self.values))[rows]
        places = np.flatnonzero(np.isin(taken, self.stray_rows)).tolist()
        return column.with_strays({place: strays[taken[place]] for place in places})


@dataclass(frozen=True)
class FileRecord:
    """One file of a stack: its value in the column of files, its number of rows, and its header's settings."""

    label: str
    rows: int
    header: Header = ()


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps that made a table from the files as read, with what it takes to repeat them on other files."""

    settings: RecipeSettings = field(default_factory=RecipeSettings)
    label: str = ""  # the column that names each row's file or column
    key: str = ""  # of the join, in the table
    other_key: str = ""  # and in the reference
    joined: tuple[str, ...] = ()  # the columns that the join added
    joined_from: tuple[str, ...] = ()  # and their names in the reference
    reference: tuple[Column, ...] = ()

    @property
    def joined_times(self) -> str:
        """Return the column of the reference's times, after a join by time; or ""."""
        return dict(zip(self.joined_from, self.joined, strict=True)).get(self.other_key, "")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. `source` names it in messages; `notes` say what was skipped, assumed or doubted."""

    source: str
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()
    paths: tuple[str, ...] = ()  # of the files or the folder that it was read from, as they were given
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    stacked_by: str = ""  # the column that holds each row's file, where several were stacked
    header: Header = ()  # of a single file
    files: tuple[FileRecord, ...] = ()  # of a stack, in the order of their rows
    left_out: tuple[str, ...] = ()  # the labels of a stack's skipped files; notes give the reasons
    recipe: Recipe = field(default_factory=Recipe)

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.is_warning)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def _by_spelling(self) -> dict[tuple[str, str], list[Column]]:
        found = defaultdict(list)
        for column in self.columns:
            bare = column.bare_name
            found["name", column.name].append(column)
            found["any case", column.name.casefold()].append(column)
            found["bare", bare].append(column)
            found["bare, any case", bare.casefold()].append(column)
            if column.unit:
                found["with unit", _spaced(f"{bare} {column.unit}")].append(column)
                found["with unit, any case", _spaced(f"{bare} {column.unit}").casefold()].append(column)
        return found

    def on_rows(self, rows: np.ndarray | slice) -> "Table":
        return replace(self, columns=tuple(column.on_rows(rows) for column in self.columns), files=())

    def extended(self, columns: Iterable[Column] = (), notes: Iterable[Note] = ()) -> "Table":
        """Add columns, at the end or before the samples that a recipe made; and notes."""
        place = next((place for place, column in enumerate(self.columns) if column.point), len(self.columns))
        columns = (*self.columns[:place], *columns, *self.columns[place:])
        return replace(self, columns=columns, notes=(*self.notes, *notes))

    def find(self, name: str) -> Column | None:
        """Return the column of that name, or the only one that differs from it in letter case or in its unit.

        The unit may be left out, or set off in another way: `U` and `U [mV]` both find `U (mV)`.
        """
        if name in self._by_name:
            return self._by_name[name]
        name = name.strip()
        spellings = {
            "name": name,
            "bare": name,
            "with unit": _spaced(name),
            "any case": name.casefold(),
            "bare, any case": name.casefold(),
            "with unit, any case": _spaced(name).casefold(),
        }
        alike = next(filter(None, map(self._by_spelling.get, spellings.items())), [])
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str, setting: str = "") -> Column:
        """Return what `find` does, or say which columns there are."""
        if found := self.find(name):
            return found
        alike = [column.name for column in self._by_spelling.get(("bare, any case", name.strip().casefold()), [])]
        shown = alike[:8] or get_close_matches(name, self.names, n=3) or self.names[:8]
        choices = quoted(shown) + (", …" if len(shown) < len(self.names) else "")
        raise UserError(f'{self.source} has no column "{name}"; it has {choices}.', setting)


def _spaced(name: str) -> str:
    """Put a space for whatever sets a unit off, and one spelling for the two signs of micro."""
    return re.sub(r"[\s()\[\]/,]+", " ", normalize("NFKC", name)).strip()


@dataclass(frozen=True)
class Entry:
    """A sheet, group, tree or array. `name` has "/" for nesting, and is the value for `select`.

    A table is read by itself; arrays are selected alone or side by side.
    """

    name: str
    shape: tuple[int, ...]
    is_table: bool
