"""What is said of the values in use: notes on what was put right, and warnings of what is doubtful."""

from dataclasses import replace

import numpy as np

from wdgui.data.choosing.copies import copies_of
from wdgui.data.codes import is_sentinel, without_codes
from wdgui.data.corrections import Corrections
from wdgui.data.features import Features
from wdgui.data.look_alikes import notes_on_case
from wdgui.data.suspects import Suspect, suspects
from wdgui.errors import ResultWarning
from wdgui.tables.table import Table
from wdgui.tables.waveforms import samples_of

MOST_WARNINGS = 3  # of one kind
LONGEST_FLAG = 60


def notes_on_values(features: Features, tables: tuple[Table, ...]) -> list[str]:
    """Say what was put right in each table, and refuse a test table whose column is another quantity."""
    notes = []
    for table in tables:
        corrections = Corrections(features)
        corrections.add(table)
        notes += corrections.notes(table.source)
        notes += notes_on_case(features, tables[0], table, features.inputs + features.targets, "test")
    return notes


def doubts(features: Features, tables: tuple[Table, ...], rows: np.ndarray) -> tuple[ResultWarning, ...]:
    """`rows` are those in use, numbered through both tables."""
    return (*_of_copies(features, tables[0]), *_of_values(features, tables, rows))


def _of_copies(features: Features, table: Table) -> list[ResultWarning]:
    if features.lags:
        return []
    samples, table = samples_of(table), without_codes(table, features.readings.measured)
    inputs = [table.column(name) for name in features.inputs if name not in samples]
    return [
        ResultWarning(
            "possible_copy",
            f'"{target}" follows from the input "{name}" to the last digit. If one was computed from the other, '
            "the error is too good: leave that input out. If each is measured by itself, all is well.",
        )
        for target in features.targets
        if target not in samples
        for name in copies_of(table.column(target), inputs, bool(features.classes))
    ][:MOST_WARNINGS]


def _of_values(features: Features, tables: tuple[Table, ...], rows: np.ndarray) -> list[ResultWarning]:
    texts, start = [], 0
    for table in tables:
        used = np.zeros(len(table), bool)
        used[rows[(rows >= start) & (rows < start + len(table))] - start] = True
        if features.lags:
            used[np.setdiff1d(features.past(table)[used], -1)] = True
        for suspect in _suspects(features, table):
            if used[suspect.rows].any():
                in_test = f"In {table.source}, {suspect.sentence} If that is no measurement, correct the file."
                texts.append(in_test if start else f"{suspect.sentence} {_remedy(suspect)}")
        start += len(table)
    if more := len(texts[MOST_WARNINGS:]):
        texts[MOST_WARNINGS - 1 :] = [f"The Data tab and wdgui inspect list {more + 1:,} more suspect values in use."]
    return [ResultWarning("suspect_values", text) for text in texts]


def _suspects(features: Features, table: Table) -> tuple[Suspect, ...]:
    """Look through the columns in use, without the values that are missing or that the user has vouched for."""
    columns = []
    for name, column in features.columns_of_numbers(table):
        settled = features.is_missing(name, column.values) | is_sentinel(column.values, features.readings.measured)
        columns.append(replace(column, values=np.where(settled, np.nan, column.values)) if settled.any() else column)
    return suspects(Table(table.source, tuple(columns))) if columns else ()


def _remedy(suspect: Suspect) -> str:
    flag = suspect.flag if len(suspect.flag) <= LONGEST_FLAG else "the flag that wdgui inspect gives"
    return f"If that is no measurement, tick it under Suspect values in the Data tab, or train with {flag}."
