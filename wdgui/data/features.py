"""How the columns of a table become a network's inputs and targets."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from wdgui.data.series import numbers, past_rows
from wdgui.data.table import Table
from wdgui.errors import UserError

MOST_VALUES = 500_000_000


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
        return _stack(table, self.targets, self.target_units, "target")

    def input_values(self, table: Table) -> np.ndarray:
        """Return [rows, width], with NaN where a value is missing. Each column's lags run from the latest."""
        if len(table) * self.width > MOST_VALUES:
            raise UserError(
                f"{len(table):,} rows of {self.width:,} inputs pass the limit of {MOST_VALUES:,} values; "
                "use fewer inputs or lags.",
                "inputs",
            )
        values = _stack(table, self.inputs, self.input_units, "inputs")
        if not self.lags:
            return values
        padded = np.vstack([values, np.full(len(self.inputs), np.nan)])  # row −1 is the missing past
        return padded[self.past(table)].transpose(0, 2, 1).reshape(len(table), self.width)

    def past(self, table: Table) -> np.ndarray:
        """Return [rows, lags]: the rows that each row's inputs come from, or −1 where there are none."""
        return past_rows(table, self.time, self.group, self.step, self.horizon + np.arange(self.lags))


def units_of(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(table.column(name).unit for name in names)


def _stack(table: Table, names: tuple[str, ...], units: tuple[str, ...], setting: str) -> np.ndarray:
    columns = [table.column(name, setting) for name in names]
    for column, unit in zip(columns, units, strict=True):
        if unit and column.unit and normalize("NFKC", unit) != normalize("NFKC", column.unit):
            raise UserError(
                f'{table.source}: column "{column.name}" is in {column.unit}, but the training data is in {unit}; '
                "convert it, or write its unit in the same way.",
                setting,
            )
    return np.column_stack([numbers(column, table.source, setting) for column in columns])
