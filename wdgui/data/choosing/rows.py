"""Which rows of a table can be used, with notes on the others."""

from dataclasses import replace

import numpy as np

from wdgui.data.choosing.provenance import far_from_reference
from wdgui.data.columns.series import group_numbers, time_order
from wdgui.data.features import Features
from wdgui.data.filling import fillable
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings.rows import marked_rows
from wdgui.tables.table import Table
from wdgui.words import counted

FEWEST_TRAINING_ROWS = 4  # so that a calibration of five points can be tested
# A filled input is a guess, whose error can swamp that of a precise fit. So a few rows are better left out.
SPARED_SHARE = 0.05
# What is said of the rows that were left out, by the code of their note.
CAUSES = {
    "rows_without_lags": "of {source} left out because their lags reach across the start, a gap or a group",
    "rows_incomplete": 'of {source} left out for missing values, most in "{column}"',
    "rows_like_test_rows": "left out as twins of test rows, or for sharing their group",
    "rows_far_from_reference": "left out because another row is nearer to the time of their joined target",
    "rows_unfillable": "left out after all, for lacking half of the remaining inputs",
}
SPARSE_TARGET = 'Most rows lack past values of "{target}"; to do without them, set Target lags to 0 (--target-lags 0).'


def usable_rows(
    table: Table, features: Features, notes: list[Note], settled: bool = False
) -> tuple[Features, np.ndarray]:
    """Return the features, which fill gaps if that is worth it and not yet `settled`, and the rows in time order."""
    gaps = np.zeros(len(table), np.int32)
    usable = np.ones(len(table), bool)
    layout, columns = features.layout, features.input_columns(table)  # first, since it refuses too many values
    unreached = features.past(table)[:, 0] < 0 if features.lags else np.zeros(len(table), bool)
    lacking: dict[str, int] = {}  # how many rows lack each column, itself or at a lag, of those that have a past
    for index, name in enumerate(features.inputs):
        missing = sum((np.isnan(next(columns)) for _ in layout.lags[index]), np.zeros(len(table), np.int32))
        gaps += missing
        lacking[name] = int(np.count_nonzero(missing[~unreached]))
    needed = dict(zip(features.targets, map(np.isnan, features.target_columns(table)), strict=False))  # or classes
    needed |= {name: table.column(name).missing for name in (features.group, features.time) if table.find(name)}
    for name, missing in needed.items():
        usable &= ~missing
        lacking[name] = max(lacking.get(name, 0), int(missing[~unreached].sum()))

    gappy = usable & (gaps > 0) & fillable(gaps, features.width)
    if not (settled or features.lags):
        features = replace(features, fills=bool(gappy.sum() > SPARED_SHARE * usable.sum()))
    usable &= (gaps == 0) | (gappy & features.fills)
    if features.fills and gappy.any():
        notes.append(Note.info("gaps_filled", source=table.source, count=gappy.sum(), gaps=gaps[gappy].sum()))

    if unreached.any():
        notes.append(Note.info("rows_without_lags", source=table.source, count=unreached.sum()))
    if incomplete := (~usable & ~unreached).sum():
        worst = max(lacking, key=lacking.__getitem__)
        notes.append(Note.info("rows_incomplete", source=table.source, count=incomplete, column=worst))
        if worst in features.targets and worst in features.inputs and lacking[worst] > len(table) / 2:
            notes.append(Note.info("target_too_sparse", target=worst))
    if (far := usable & far_from_reference(table, features.targets)).any():
        notes.append(Note.info("rows_far_from_reference", count=far.sum()))
        usable &= ~far
    order = time_order(table, features.time if table.find(features.time) else "", group_numbers(table, ""))
    return features, order[usable[order]]


def excluded_rows(table: Table, features: Features, exclude: str) -> np.ndarray:
    """Return the rows that the user has named, and those whose lags would take values from them."""
    marked = marked_rows(exclude, len(table), table.source)
    if features.lags:
        marked |= np.append(marked, False)[features.past(table)].any(axis=1)
    return np.flatnonzero(marked)


def check_enough(table: Table, count: int, notes: list[Note], setting: str = "") -> None:
    """Refuse too few training rows, and say where the others went."""
    if count >= FEWEST_TRAINING_ROWS:
        return
    message = f"{table.source} has too few rows: {count} to train on, where {FEWEST_TRAINING_ROWS} are needed"
    for note in notes:
        if note.code in CAUSES:
            message += f"; {counted(note.values['count'])} {CAUSES[note.code].format(**note.values)}"
    remedies = (f" {SPARSE_TARGET.format(**note.values)}" for note in notes if note.code == "target_too_sparse")
    raise UserError(f"{message}.{next(remedies, '')}", setting)
