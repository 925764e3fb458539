"""A column of a new table whose name matches the training table's only by letter case, as t does T."""

import numpy as np

from wdgui.data.columns.categories import LETTERS
from wdgui.data.columns.codes import limits
from wdgui.data.columns.series import numbers
from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.table import Column, Table

LONGEST_SYMBOL = 3  # letters, as in Cp or TOC; longer ones make a word, which is the same in any case
FAR, FAR_SHARE = 0.5, 0.2  # how many ranges beyond the training values, and in what share of the rows


def notes_on_case(features: Features, trained: Table, table: Table, names: tuple[str, ...], setting: str) -> list[Note]:
    """Tell of each of these columns that is found only by case, or refuse one that is evidently another quantity."""
    samples = {name for block in features.waveforms for name in features.inputs[block.places]}
    notes = []
    for name in names:
        column = table.find(name)
        if column is None or column.name == name or name in samples:
            continue
        if column.name in features.inputs + features.targets:
            raise UserError(f'{table.source} has no column "{name}"; its "{column.name}" is another one.', setting)
        own = trained.column(name)
        if not _differ_in_a_symbol(own.bare_name, column.bare_name):
            continue
        if name not in features.category_names and "text" not in (own.kind, column.kind):
            _check_range(features, own, column, table.source, setting)
        notes.append(Note.info("name_differs_in_case", source=table.source, column=column.name, wanted=name))
    return notes


def _differ_in_a_symbol(one: str, other: str) -> bool:
    pairs = zip(LETTERS.findall(one), LETTERS.findall(other), strict=False)
    return any(first != second and len(first) <= LONGEST_SYMBOL for first, second in pairs)


def _check_range(features: Features, own: Column, column: Column, source: str, setting: str) -> None:
    known, values = (_readings(features, own.name, each) for each in (own, column))
    low, high = limits([known])
    far = np.maximum(low - values, values - high) > FAR * (high - low)
    if far.sum() > FAR_SHARE * len(far) and far.sum() >= min(2, len(far)):  # a lone row among others is only an outlier
        raise UserError(
            f'{source} has no column "{own.name}". Its "{column.name}" differs in letter case, and runs from '
            f"{values.min():.4g} to {values.max():.4g} where the training data has {low:.4g} to {high:.4g}. "
            f'If it is the same quantity, call it "{own.name}".',
            setting,
        )


def _readings(features: Features, name: str, column: Column) -> np.ndarray:
    values = numbers(column, "")
    return values[np.isfinite(values) & ~features.is_missing(name, values)]
