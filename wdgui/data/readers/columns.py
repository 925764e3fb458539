"""From pandas' series to named columns of numbers, times or text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from wdgui.data.readers import cells as spelling
from wdgui.data.readers.rows import shortened
from wdgui.data.readers.times import TIME, clock_seconds, read_times
from wdgui.data.readers.units import unit_in_name
from wdgui.data.table import Column, Table
from wdgui.data.writer import unguarded

SAMPLE_CELLS = 1000
OR_LEAVE_OUT = "or leave the column out."


@dataclass(frozen=True)
class Cells:
    """A column's text. `present` marks the rows that have a value, and `texts` holds those values.

    `labels` has every row, and is what the column holds if it stays text.
    """

    name: str
    texts: np.ndarray
    present: np.ndarray
    labels: np.ndarray

    def spread(self, values: np.ndarray, gap: object) -> np.ndarray:
        """Return one value for each row, given one for each of `texts`."""
        if self.present.all():
            return values
        full = np.full(len(self.present), gap, values.dtype if values.dtype.kind == "M" else float)
        full[self.present] = values
        return full


@dataclass(frozen=True)
class TableBuilder:
    """Makes one table. `positions` number its rows for messages, as a "line" or a "row" (`place`)."""

    source: str
    place: str
    positions: np.ndarray
    decimal: str
    notes: list[str] = field(default_factory=list)

    def build(self, data: Sequence[pd.Series], names: Sequence[str], units: Sequence[str]) -> Table:
        names = [unguarded(" ".join(unicodedata.normalize("NFC", name).split())) for name in names]
        taken = set(names)
        columns: dict[str, Column] = {}
        for index, (series, given, unit) in enumerate(zip(data, names, units, strict=True)):
            if not given and series.isna().all():
                continue
            name = given
            if not given or given in columns:
                name = unused_name(given or f"column_{index + 1}", taken)
                taken.add(name)
                if any(names):
                    problem = "has the name of another" if given else "has no name"
                    self.notes.append(f'Column {index + 1} {problem}, and is called "{name}".')
            column = self.column(name, series)
            columns[name] = replace(column, unit=column.unit or unit or unit_in_name(given))
        return Table(self.source, tuple(columns.values()), tuple(self.notes))

    def column(self, name: str, series: pd.Series) -> Column:
        kind = series.dtype.kind
        if kind == "M":
            return Column(name, pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy(TIME, copy=True))
        if kind == "m":
            return Column(name, narrowed(series.dt.total_seconds().to_numpy(float)), "s")
        if kind in "biu" and not series.hasnans and int(series.max()) < 2**63:
            return Column(name, series.to_numpy(np.int64, copy=True))
        if kind in "biuf":
            return Column(name, narrowed(series.to_numpy(float, na_value=np.nan)))
        return self.from_text(split_cells(name, series))

    def from_text(self, cells: Cells) -> Column:
        """Read the column as what at least half of its cells are."""
        if not cells.present.any():
            return Column(cells.name, np.full(len(cells.present), np.nan))
        sample = cells.texts[:: len(cells.texts) // SAMPLE_CELLS + 1]
        for resembles, convert in (
            (spelling.MOMENT.fullmatch, self.times),
            (spelling.CLOCK.fullmatch, self.clock_times),
            (
                lambda cell: spelling.is_number(cell) or spelling.DECORATED_NUMBER.fullmatch(cell),
                self.numbers,
            ),
        ):
            if 2 * sum(bool(resembles(cell)) for cell in sample) >= len(sample):
                return convert(cells)
        return Column(cells.name, cells.labels)

    def numbers(self, cells: Cells) -> Column:
        codes, distinct = pd.factorize(cells.texts)
        decimal = spelling.decimal_mark(distinct) or self.decimal
        parsed = np.array([spelling.to_number(cell, decimal or ".") for cell in distinct], object)[codes]
        if pd.isna(parsed).any():
            return self.faulty(cells, pd.isna(parsed), "is not a number. Correct it")
        unclear = np.array([not decimal and "," in cell for cell in distinct])[codes]
        if unclear.any():
            problem = "may have a decimal comma or a thousands comma. Write it with a decimal point or no mark,"
            return self.faulty(cells, unclear, problem)
        whole = all(isinstance(number, int) and abs(number) < 2**63 for number in parsed)
        values = cells.spread(parsed.astype(np.int64 if whole else float), np.nan)
        return Column(cells.name, values if values.dtype.kind == "i" else narrowed(values))

    def times(self, cells: Cells) -> Column:
        first, *others = read_times(cells.texts)
        if first.failures:
            return self.faulty(cells, np.isnat(first.times), "is not a date like the others. Correct it")
        if others:
            problem = f"may be {first.order} or {others[0].order}. Write the dates like 2026-12-31,"
            return self.faulty(cells, first.times != others[0].times, problem)
        if first.order:
            self.notes.append(f'Read the dates in "{cells.name}" as {first.order}.')
        if re.search(r":\d\d.*[+-]\d\d", cells.texts[0]):
            self.notes.append(f'Converted the times in "{cells.name}" to UTC.')
        return Column(cells.name, cells.spread(first.times, np.datetime64("NaT", "us")))

    def clock_times(self, cells: Cells) -> Column:
        seconds = np.array([clock_seconds(cell) for cell in cells.texts])
        if np.isnan(seconds).any():
            return self.faulty(cells, np.isnan(seconds), "is not a time like the others. Correct it")
        self.notes.append(f'Read "{cells.name}" as hours:minutes or hours:minutes:seconds, in seconds.')
        return Column(cells.name, narrowed(cells.spread(seconds, np.nan)), "s")

    def faulty(self, cells: Cells, wrong: np.ndarray, problem: str) -> Column:
        """Return the column as text, with a fault that points to the first wrong cell."""
        index = int(np.argmax(wrong))
        where = f"{self.source}, {self.place} {self.positions[cells.present][index]}"
        fault = f'{where}: "{shortened(cells.texts[index])}" in column "{cells.name}" {problem} {OR_LEAVE_OUT}'
        return Column(cells.name, cells.labels, fault=fault)


def split_cells(name: str, series: pd.Series) -> Cells:
    codes, distinct = pd.factorize(series.astype(str).to_numpy(object))
    # A missing value has the code -1, which picks the empty text at the end.
    texts = np.array([*(tidied(cell) for cell in distinct), ""], object)
    present = np.array([not spelling.is_missing(text) for text in texts])
    is_label = present | np.array([text in spelling.ALSO_LABELS for text in texts])
    return Cells(name, texts[codes][present[codes]], present[codes], np.where(is_label, texts, "")[codes])


def tidied(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u202f", " ")
    return unguarded(cell.strip())


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """Return a copy: of integers if every number is one, and otherwise with NaN for infinities."""
    for part in (numbers[:100], numbers):
        if not np.all((np.abs(part) <= 2**53) & (part == np.round(part))):
            return np.where(np.isinf(numbers), np.nan, numbers)
    return numbers.astype(np.int64)


def unused_name(stem: str, taken: set[str]) -> str:
    name, count = stem, 1
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return name
