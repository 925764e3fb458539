"""How the columns of a table become a network's inputs and targets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

import numpy as np

from wdgui.data.series import numbers, past_rows
from wdgui.data.table import Table
from wdgui.errors import UserError

MOST_VALUES = 500_000_000
COLUMNS_AT_ONCE = 8  # a cache line of each row

Rows = np.ndarray | slice
ALL = slice(None)


@dataclass(frozen=True)
class Features:
    """The recipe that training and prediction share.

    With `lags`, a row's inputs are past values of each column in `inputs`, the latest `horizon` steps back.
    `time` names the column that orders the rows, and `step` is its usual step.
    """

    targets: tuple[str, ...]
    inputs: tuple[str, ...]
    target_units: tuple[str, ...]
    input_units: tuple[str, ...]
    lags: int = 0
    horizon: int = 1
    time: str = ""
    step: float = 0.0
    group: str = ""

    @property
    def width(self) -> int:
        return len(self.inputs) * max(self.lags, 1)

    def target_values(self, table: Table) -> np.ndarray:
        """Return [rows, targets], with NaN where a value is missing."""
        return stacked(self.target_columns(table), len(table), len(self.targets))

    def input_values(self, table: Table) -> np.ndarray:
        """Return [rows, width], with NaN where a value is missing. Each column's lags run from the latest."""
        return stacked(self.input_columns(table), len(table), self.width)

    def target_columns(self, table: Table, rows: Rows = ALL) -> Iterator[np.ndarray]:
        return _columns(table, self.targets, self.target_units, "target", rows)

    def input_columns(self, table: Table, rows: Rows = ALL) -> Iterator[np.ndarray]:
        """Return the columns of `input_values` one by one, so that a large table need not be copied."""
        if len(table) * self.width > MOST_VALUES:
            raise UserError(
                f"{len(table):,} rows of {self.width:,} inputs pass the limit of {MOST_VALUES:,} values; "
                "use fewer inputs or lags.",
                "inputs",
            )
        columns = _columns(table, self.inputs, self.input_units, "inputs", ALL if self.lags else rows)
        if not self.lags:
            return columns
        past = self.past(table)[rows]
        padded = (np.append(column, np.nan) for column in columns)  # row −1 is the missing past
        return (column[lag] for column in padded for lag in past.T)

    def past(self, table: Table) -> np.ndarray:
        """Return [rows, lags]: the rows that each row's inputs come from, or −1 where there are none."""
        return past_rows(table, self.time, self.group, self.step, self.horizon + np.arange(self.lags))


def units_of(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(table.column(name).unit for name in names)


def stacked(columns: Iterator[np.ndarray], rows: int, width: int) -> np.ndarray:
    """Return [rows, width], holding only a few of the columns at a time."""
    values = np.empty((rows, width))
    for start in range(0, width, COLUMNS_AT_ONCE):
        values[:, start : start + COLUMNS_AT_ONCE] = np.array(list(islice(columns, COLUMNS_AT_ONCE))).T
    return values


def _columns(
    table: Table, names: tuple[str, ...], units: tuple[str, ...], setting: str, rows: Rows
) -> Iterator[np.ndarray]:
    columns = [table.column(name, setting) for name in names]
    for column, unit in zip(columns, units, strict=True):
        if unit and column.unit and normalize("NFKC", unit) != normalize("NFKC", column.unit):
            raise UserError(
                f'{table.source}: column "{column.name}" is in {column.unit}, but the training data is in {unit}; '
                "convert it, or write its unit in the same way.",
                setting,
            )
    return (numbers(replace(column, values=column.values[rows]), table.source, setting) for column in columns)
