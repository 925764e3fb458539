"""Checks of the values in use: notes on corrections, and warnings of outliers and of target leakage."""

from dataclasses import replace

import numpy as np

from wdgui.data.choosing.copies import copies_of
from wdgui.data.columns.categories import label_notes, labels_by_spelling, spellings_in, stray_notes
from wdgui.data.columns.codes import is_sentinel, without_codes
from wdgui.data.columns.series import unread_dates
from wdgui.data.features import Features
from wdgui.data.quality.corrections import Corrections
from wdgui.data.quality.look_alikes import notes_on_case
from wdgui.data.quality.suspects import Suspect, suspects
from wdgui.notes import Note
from wdgui.tables.table import Table
from wdgui.tables.waveforms import samples_of

MOST_WARNINGS = 3  # of one kind


def notes_on_values(features: Features, tables: tuple[Table, ...]) -> list[Note]:
    """Say what was put right in each table, and refuse a test table whose column is another quantity."""
    notes = []
    for table in tables:
        corrections = Corrections(features)
        corrections.add(table)
        notes += corrections.notes(table.source)
        notes += notes_on_case(features, tables[0], table, features.inputs + features.targets, "test")
    if not features.time and (dates := unread_dates(tables[0])):
        notes.append(Note.info("dates_unread", column=dates))
    return notes


def notes_on_labels(features: Features, table: Table) -> list[Note]:
    """Stray spellings in inputs and classes are counted elsewhere, by `Corrections`."""
    notes = [note for name in features.labels for note in label_notes(table.column(name))]
    if features.group not in features.labels and (group := table.find(features.group)) and group.kind == "text":
        spellings = spellings_in(group)
        labels = list(dict.fromkeys(labels_by_spelling(spellings).values()))
        notes += label_notes(group) + stray_notes(group.name, labels, spellings)
    return notes


def data_warnings(features: Features, tables: tuple[Table, ...], rows: np.ndarray) -> tuple[Note, ...]:
    """`rows` are those in use, numbered through both tables."""
    return (*_of_copies(features, tables[0]), *_of_values(features, tables, rows))


def _of_copies(features: Features, table: Table) -> list[Note]:
    if features.lags:
        return []
    samples, table = samples_of(table), without_codes(table, features.readings.measured)
    inputs = [table.column(name) for name in features.inputs if name not in samples]
    return [
        Note.warning("possible_copy", target=target, column=name)
        for target in features.targets
        if target not in samples
        for name in copies_of(table.column(target), inputs, target in features.target.labels)
    ][:MOST_WARNINGS]


def _of_values(features: Features, tables: tuple[Table, ...], rows: np.ndarray) -> list[Note]:
    warnings = []
    start = 0
    for table in tables:
        used = np.zeros(len(table), bool)
        used[rows[(rows >= start) & (rows < start + len(table))] - start] = True
        if features.lags:
            used[np.setdiff1d(features.past(table)[used], -1)] = True
        for suspect in _suspects(features, table):
            if used[suspect.rows].any():
                remedy = {"test_file": table.source} if start else {"flag": suspect.flag}
                warnings.append(Note.warning("suspect_values", suspect=vars(suspect.note), **remedy))
        start += len(table)
    if more := len(warnings[MOST_WARNINGS:]):
        warnings[MOST_WARNINGS - 1 :] = [Note.warning("suspect_values", more=more + 1)]
    return warnings


def _suspects(features: Features, table: Table) -> tuple[Suspect, ...]:
    """Look through the columns in use, without the values that are missing or that the user has vouched for."""
    columns = []
    for name, column in features.columns_of_numbers(table):
        settled = features.is_missing(name, column.values) | is_sentinel(column.values, features.readings.measured)
        columns.append(replace(column, values=np.where(settled, np.nan, column.values)) if settled.any() else column)
    return suspects(Table(table.source, tuple(columns))) if columns else ()
