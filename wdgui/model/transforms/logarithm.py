"""The logarithm of inputs or targets that span decades."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wdgui.model.transforms.transform import FitContext, LinearForm, Operation, Transform

LEAST_RATIO = 10  # of the high values to the low ones
LOG_GAIN = 0.15  # in the log-likelihood of a row
FLOOR = 1e-3  # of the lowest training value: what lower ones count as, so that each has a logarithm
CONTROL = 0.1  # of the lowest dose of a dilution series: what a dose of 0 counts as
MOST_DOSES = 24  # of a dilution series


@dataclass(frozen=True, eq=False)
class Logarithm(Transform):
    """Without it, the values of the lower decades crowd together, and no network can tell them apart."""

    places: np.ndarray
    floors: np.ndarray
    width: int

    exportable = True

    @classmethod
    def fit(cls, values: np.ndarray, context: FitContext) -> Self | None:
        if not context.logarithmic:
            return None
        columns = values[:, context.logarithmic]
        floors = [control_in(column) or FLOOR * _lowest_positive(column) for column in columns.T]
        return cls(np.array(context.logarithmic), np.array(floors), values.shape[1])

    def apply(self, values: np.ndarray) -> np.ndarray:
        values = values.astype(float)
        values[:, self.places] = np.log(np.maximum(values[:, self.places], self.floors))
        return values

    def invert(self, values: np.ndarray) -> np.ndarray:
        values = values.astype(float)
        with np.errstate(over="ignore"):
            values[:, self.places] = np.exp(values[:, self.places])
        return values

    def describe(self, subject: str) -> str:
        return ""  # the paragraph names the columns

    def inverse_operations(self) -> list[Operation]:
        return [Operation("exp", (np.isin(range(self.width), self.places).astype(float),))]

    def fold(self, form: LinearForm, typical: np.ndarray, codes: dict[int, np.ndarray]) -> LinearForm:
        terms = [int(np.flatnonzero(form.taken == place)[0]) for place in self.places]
        return replace(form, logarithms=dict(zip(terms, self.floors.tolist(), strict=True)))


def span_decades(columns: np.ndarray, spared: float = 0.0) -> np.ndarray:
    """Mark the columns that are positive and span a decade, but for the share `spared` of their values at each end."""
    low, high = np.quantile(columns, spared, axis=0, method="lower"), np.quantile(columns, 1 - spared, axis=0)
    return (low > 0) & (high / LEAST_RATIO >= low)


def is_dilution(column: np.ndarray) -> bool:
    """Tell whether a few doses, perhaps with a control of 0, span a decade and lie more evenly in logarithms."""
    doses = np.unique(column[column > 0])
    if (column < 0).any() or not 3 <= len(doses) <= MOST_DOSES or doses[-1] / LEAST_RATIO < doses[0]:
        return False
    plain, logarithmic = (abs((np.median(each) - each[0]) / np.ptp(each) - 0.5) for each in (doses, np.log(doses)))
    return bool(logarithmic < plain / 2)


def control_in(column: np.ndarray) -> float | None:
    """Return the value at which the zeros of a dilution series stand on a logarithmic scale, if it has any."""
    return CONTROL * _lowest_positive(column) if (column == 0).any() and is_dilution(column) else None


def _lowest_positive(column: np.ndarray) -> float:
    return float(column.min(where=column > 0, initial=np.inf))


def are_log_normal(columns: np.ndarray) -> np.ndarray:
    """Mark the positive columns that are clearly more nearly normal in logarithms, by the Box–Cox likelihood."""
    with np.errstate(all="ignore"):
        columns = columns / np.abs(columns).max(axis=0)
        logs = np.log(columns)
        gain = np.log(columns.std(axis=0) / logs.std(axis=0)) - logs.mean(axis=0)
    return gain > LOG_GAIN
