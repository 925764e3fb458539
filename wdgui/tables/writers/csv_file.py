"""Writing a table as plain CSV, or with tabs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import numpy as np

from wdgui.files import check_not_hdf5, check_suffix, replacing
from wdgui.tables.readers.values.cells import guarded
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.table import Column, ProgressCallback, Table, ignore_progress

CELLS_AT_ONCE = 100_000
NEEDS_QUOTES = re.compile(r'[,"\r\n]')
SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}  # under any other name, commas


@dataclass
class CsvWriter:
    """Writes the pieces of one table. With `plain_wholes`, 2.0 is written as 2, as it is in a piece of integers."""

    file: TextIO
    plain_wholes: bool
    separator: str
    time_units: dict[int, str] = field(default_factory=dict)  # by column: a later piece is never spelled coarser
    has_header: bool = False

    def write(self, table: Table, watch: ProgressCallback = ignore_progress) -> None:
        if not self.has_header:
            headings = (cell_of(heading(column), self.separator) for column in table.columns)
            self.file.write(self.separator.join(headings) + "\n")
            self.has_header = True
        columns = [self._with_time_unit(place, column.values) for place, column in enumerate(table.columns)]
        step = max(CELLS_AT_ONCE // len(columns), 20)
        empty = self.separator * (len(columns) - 1)
        for start in range(0, len(table), step):
            watch(start / len(table))
            cells = (spelled(values[start : start + step], self.plain_wholes, self.separator) for values in columns)
            lines = list(map(self.separator.join, zip(*cells, strict=True)))
            if empty in lines:  # A row with nothing in it would be skipped by whoever reads the file.
                lines = ["NaN" + line if line == empty else line for line in lines]
            self.file.write("\n".join(lines) + "\n")

    def _with_time_unit(self, place: int, values: np.ndarray) -> np.ndarray:
        if values.dtype.kind != "M":
            return values
        coarsest = with_coarsest_times(values).dtype
        unit = np.promote_types(coarsest, self.time_units.get(place, coarsest))
        self.time_units[place] = unit.name
        return values.astype(unit)


@contextmanager
def writing_csv(path: str | Path, plain_wholes: bool = False) -> Iterator[CsvWriter]:
    """Give a writer whose file appears at `path` once it is complete."""
    check_suffix(path, tuple(SEPARATORS))
    check_not_hdf5(path)
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        yield CsvWriter(file, plain_wholes, SEPARATORS.get(Path(path).suffix.lower(), ","))


def write_csv(table: Table, path: str | Path, watch: ProgressCallback = ignore_progress) -> None:
    """Write UTF-8 with commas, one header row, ISO times, and nothing where a value is missing."""
    with writing_csv(path) as writer:
        writer.write(table, watch)


def heading(column: Column) -> str:
    if column.unit and unit_in_name(column.name) != column.unit:
        return f"{column.name} [{column.unit}]"
    return column.name


def with_coarsest_times(values: np.ndarray) -> np.ndarray:
    """Drop the fractions of a second, or the time of day, if the whole column has none."""
    if values.dtype.kind == "M":
        for unit in ("D", "s", "ms"):
            coarse = values.astype(f"datetime64[{unit}]")
            if np.array_equal(coarse, values, equal_nan=True):
                return coarse
    return values


def spelled(values: np.ndarray, plain_wholes: bool = False, separator: str = ",") -> list[str]:
    """Return the cells. Python spells numbers sooner than NumPy does, and needs no csv module to join them."""
    if values.dtype.kind == "O":
        texts = values.tolist()
        return list(map({text: cell_of(text, separator) for text in set(texts)}.__getitem__, texts))
    if values.dtype.kind in "iu":
        return list(map(repr, values.tolist()))
    known = np.isfinite(values)
    if values.dtype != float:
        return np.where(known, values.astype(str), "").tolist()
    whole = (values == np.trunc(values)) & (np.abs(values) < 2**53) & plain_wholes
    if known.all() and not whole.any():
        return list(map(repr, values.tolist()))
    cells = np.full(len(values), "", object)
    cells[whole] = spelled(values[whole].astype(np.int64))
    cells[known & ~whole] = list(map(repr, values[known & ~whole].tolist()))
    return cells.tolist()


def cell_of(text: str, separator: str) -> str:
    text = guarded(text)
    needs_quotes = separator in text or NEEDS_QUOTES.search(text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
