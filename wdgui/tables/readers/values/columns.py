"""From what pandas parsed to named columns of numbers, times or text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from wdgui.notes import Note, Severity, first_and_count
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.values import cells as spelling
from wdgui.tables.readers.values.cells import unguarded
from wdgui.tables.readers.values.numbers import are_strays, narrowed, shared_unit, to_numbers, without_unit
from wdgui.tables.readers.values.texts import SAMPLE_CELLS, Texts
from wdgui.tables.readers.values.times import TIME, are_dotted_clocks, clock_seconds, read_times, split_moments
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.stamps import CLOCK_NAME
from wdgui.tables.table import Column, ProgressCallback, Table, ignore_progress
from wdgui.words import shortened

OR_LEAVE_OUT = "or leave the column out."
IN_MINUTES = re.compile(r"(?i)mins?|minutes|s|secs?|seconds|(?:mm?|min):(?:ss?|sec)")
TWO_FIELDS = re.compile(r"\d+:\d\d")


@dataclass
class Findings:
    """What a table's cells showed of the settings that they are read with, and what they left open."""

    date_orders: list[str] = field(default_factory=list)  # choices of Dates, one for each column that shows one
    has_ambiguous_dates: bool = False
    has_ambiguous_commas: bool = False


@dataclass(frozen=True)
class TableBuilder:
    """Makes one table. `positions` number its rows for messages, as a "line" or a "row" (`place`)."""

    source: str
    place: str
    positions: np.ndarray
    decimal: str
    notes: list[Note] = field(default_factory=list)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    watch: ProgressCallback = ignore_progress
    findings: Findings = field(default_factory=Findings)
    counts_minutes: bool = False  # the unit of the column in hand says that 12:30 is twelve and a half minutes

    def build(self, data: Sequence[pd.Series | list[np.ndarray]], names: Sequence[str], units: Sequence[str]) -> Table:
        """A column is a series, or a list of its chunks."""
        names = [unguarded(" ".join(unicodedata.normalize("NFC", name).split())) for name in names]
        taken = set(names)
        suffixes: dict[str, int] = {}
        columns: dict[str, Column] = {}
        for index, (values, given, unit) in enumerate(zip(data, names, units, strict=True)):
            pause = partial(self.watch, index / len(data))
            pause()
            if not given and is_empty(values if isinstance(values, list) else [values]):
                continue
            name = given
            if not given or given in columns:
                name = unused_name(given or f"column_{index + 1}", taken, suffixes)
                taken.add(name)
                if any(names):
                    self.notes.append(Note.info("column_named", number=index + 1, name=name, was_taken=bool(given)))
            unit = unit or unit_in_name(given)
            builder = replace(self, counts_minutes=True) if IN_MINUTES.fullmatch(unit) else self
            column = (
                builder.from_pieces(name, values, pause) if isinstance(values, list) else builder.column(name, values)
            )
            columns[name] = replace(column, unit=column.unit or unit)
        return Table(self.source, tuple(columns.values()), tuple(self.notes))

    def column(self, name: str, series: pd.Series) -> Column:
        kind = series.dtype.kind
        if kind == "M":
            return Column(name, pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy(TIME, copy=True))
        if kind == "m":
            return Column(name, narrowed(series.dt.total_seconds().to_numpy(float, copy=True)), "s")
        if kind in "biuf":
            return self.from_pieces(name, [series.to_numpy(float if series.hasnans else None, copy=True)])
        return self.from_pieces(name, [series.astype(str).to_numpy(object)])

    def from_pieces(self, name: str, chunks: list[np.ndarray], pause: Callable[[], object] = lambda: None) -> Column:
        """Read the column as what at least half of its cells are."""
        kinds = {chunk.dtype.kind for chunk in chunks}
        if kinds <= set("biuf"):
            whole = "f" not in kinds and all(chunk.dtype.kind != "u" or chunk.max() < 2**63 for chunk in chunks)
            values = chunks[0] if len(chunks) == 1 else np.concatenate(chunks)
            return Column(name, narrowed(values.astype(np.int64 if whole else float, copy=False)))
        texts = Texts(name, chunks, pause)
        if kinds & set("if"):
            return self.numbers(texts)
        sample = texts.sample(SAMPLE_CELLS)
        if not sample:
            return Column(name, np.full(len(self.positions), np.nan))
        if unit := shared_unit(sample):
            return self.numbers(texts, unit)
        if CLOCK_NAME.fullmatch(name) and are_dotted_clocks(sample):
            return self.clock_times(texts)
        for resembles, convert in (
            (spelling.MOMENT.fullmatch, self.times),
            (spelling.DURATION.fullmatch, self.clock_times),
            (lambda cell: spelling.is_number(cell) or spelling.DECORATED_NUMBER.fullmatch(cell), self.numbers),
        ):
            if 2 * sum(bool(resembles(cell)) for cell in sample) >= len(sample):
                return convert(texts)
        return Column(name, texts.labels)

    def numbers(self, texts: Texts, unit: str = "") -> Column:
        """`unit` follows the number in each cell."""
        settled = self.reading.decimal != "auto"
        decimal = (
            self.decimal if settled else spelling.decimal_mark(without_unit(texts.distinct(), unit)) or self.decimal
        )
        values = texts.converted(lambda cells: to_numbers(without_unit(cells, unit), decimal or "."))
        wrong = texts.present & np.isnan(values)
        if wrong.any() and (unit or not self.are_few(texts, wrong)):
            if other := [row for row in np.flatnonzero(wrong)[:1000] if spelling.is_number(texts.cell(row))]:
                mend = "Correct it, choose the Decimal mark (--decimal),"
                return self.faulty(texts, other[0], f"is not a number. {mend}", "decimal")
            return self.faulty(texts, np.argmax(wrong), "is not a number. Correct it")
        if not decimal:
            unclear = texts.converted(lambda cells: np.array(["," in cell for cell in cells]), numbers=False) & ~wrong
            if unclear.any():
                self.findings.has_ambiguous_commas = True
                problem = "may have a decimal comma or a thousands comma. Choose the Decimal mark (--decimal),"
                return self.faulty(texts, np.argmax(unclear), problem, "decimal")
        self.note_strays(texts, wrong, "number")
        strays = {row: texts.cell(row) for row in np.flatnonzero(wrong).tolist()}
        return Column(texts.name, narrowed(values), unit).with_strays(strays)

    def times(self, texts: Texts) -> Column:
        moments = split_moments(texts.as_bytes())
        wrong = np.zeros(len(moments.clock), bool)
        if (unread := np.isnat(moments.clock)).any():
            wrong = unread & texts.present
        first, *others = read_times(moments, self.reading.dates, texts.pause)
        if first.failures or (wrong.any() and not self.are_few(texts, wrong)):
            failed = np.isnat(first.times) & ~unread if first.failures else wrong
            return self.faulty(texts, np.argmax(failed), "is not a date like the others. Correct it")
        if others:
            self.findings.has_ambiguous_dates = True
            mend = "Choose the order of Dates (--dates), write them like 2026-12-31,"
            differ = (first.times != others[0].times) & ~unread
            return self.faulty(texts, np.argmax(differ), f"may be {first.order} or {others[0].order}. {mend}", "dates")
        self.note_strays(texts, wrong, "date")
        if first.choice:
            self.findings.date_orders.append(first.choice)
        if first.order:
            self.notes.append(Note.info("date_order", column=texts.name, order=first.order.split(", ")))
        if re.search(r":\d\d.*[+-]\d\d", texts.cell(np.argmin(unread))):
            self.notes.append(Note.info("times_to_utc", column=texts.name))
        return Column(texts.name, first.times)

    def clock_times(self, texts: Texts) -> Column:
        def spelled_out(cell: str) -> str:
            if spelling.DOTTED_CLOCK.fullmatch(cell):
                return cell.replace(".", ":")
            return f"{cell}.0" if self.counts_minutes and TWO_FIELDS.fullmatch(cell) else cell

        seconds = texts.converted(lambda cells: np.array([clock_seconds(spelled_out(cell)) for cell in cells]))
        wrong = texts.present & np.isnan(seconds)
        if wrong.any() and not self.are_few(texts, wrong):
            return self.faulty(texts, np.argmax(wrong), "is not a time like the others. Correct it")
        self.note_strays(texts, wrong, "time")
        is_short = re.fullmatch(r"\d+:\d+\.\d+", spelled_out(texts.cell(np.argmin(np.isnan(seconds)))))
        self.notes.append(Note.info("clock_times", column=texts.name, has_hours=not is_short))
        return Column(texts.name, narrowed(seconds), "s")

    def are_few(self, texts: Texts, wrong: np.ndarray) -> bool:
        return are_strays(map(texts.cell, np.flatnonzero(wrong)), int(wrong.sum()), int(texts.present.sum()))

    def note_strays(self, texts: Texts, wrong: np.ndarray, kind: str) -> None:
        if len(rows := np.flatnonzero(wrong)):
            where = first_and_count(self.positions[rows].tolist()) | {"place": self.place}
            example = shortened(texts.cell(rows[0]))
            note = Note.info("stray_words", column=texts.name, example=example, kind=kind, **where)
            is_lost = re.fullmatch(r"[-+]?\d[\d.,]* +\w+", example)  # a measured number with a mark after it
            self.notes.append(replace(note, severity=Severity.WARNING) if is_lost else note)

    def faulty(self, texts: Texts, row: int | np.integer, problem: str, setting: str = "") -> Column:
        """Return the column as text, with a fault that points to the row's cell."""
        where = f"{self.source}, {self.place} {self.positions[row]}"
        fault = f'{where}: "{shortened(texts.cell(row))}" in column "{texts.name}" {problem} {OR_LEAVE_OUT}'
        return Column(texts.name, texts.labels, fault=fault, fault_setting=setting)


def is_empty(chunks: Sequence[np.ndarray | pd.Series]) -> bool:
    return all(pd.isna(chunk).all() for chunk in chunks)


def unused_name(stem: str, taken: set[str], suffixes: dict[str, int]) -> str:
    """`suffixes` keeps each stem's last number, so that thousands of like names are not each counted up from 2."""
    name = stem
    while name in taken:
        suffixes[stem] = suffixes.get(stem, 1) + 1
        name = f"{stem}_{suffixes[stem]}"
    return name
