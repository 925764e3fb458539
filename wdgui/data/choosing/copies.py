"""Target leakage: telling a copy of the target from an input that merely predicts it well.

A column may be a copy if it differs from the target by nothing but a change of scale and the rounding of the written
digits, in every row that is looked at. Any share of the rows would give the same verdict, so it does not hang on the
test rows. A precise linear sensor does the same, so only a name or a unit of the same quantity makes a copy evident.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from math import isclose, log

import numpy as np

from wdgui.data.choosing.quantities import conversion, is_named_alike, unit_in_words, unit_of
from wdgui.data.columns.categories import as_labels, holds_labels
from wdgui.tables.table import Column
from wdgui.tables.waveforms import spread_rows

FEWEST_ROWS, SCREENED_ROWS, MOST_ROWS = 8, 64, 2000
MOST_DIGITS = 9
SINGLE_PRECISION = 2.0**-22
FINE = 0.05  # of the target's deviation: coarser rounding could hide a real relation behind a change of scale
COARSE = 10  # times the usual rounding, as a logarithm has it near zero
SAME_SLOPE = 0.02
DECIBELS = (10 / log(10), 20 / log(10))  # for each unit of a natural logarithm


@dataclass(frozen=True)
class Scale:
    apply: Callable[[np.ndarray], np.ndarray]
    derivative: Callable[[np.ndarray], np.ndarray]


LINEAR, LOGARITHM = Scale(np.positive, np.ones_like), Scale(np.log, np.reciprocal)
LOG_1P = Scale(np.log1p, lambda values: 1 / (1 + values))
SCALES = [  # of the column and of the target
    (LINEAR, LINEAR),
    (LINEAR, LOGARITHM),
    (LOGARITHM, LINEAR),
    (LOGARITHM, LOGARITHM),  # a power, such as the reciprocal
    (LINEAR, LOG_1P),
    (LOG_1P, LINEAR),
]


def copies_of(target: Column, columns: list[Column], is_labels: bool) -> dict[str, bool]:
    """Return the columns that may be copies of the target, each with whether it cannot be a sensor's readings."""
    if target.kind == "time":
        return {}
    rows = spread_rows(len(target.values), MOST_ROWS)
    rows = rows[~Column("", target.values[rows]).missing]
    if len(rows) < FEWEST_ROWS:
        return {}
    columns = [column for column in columns if column.kind != "time" and (not column.fault or holds_labels(column))]
    if is_labels or target.kind == "text":
        return {column.name: True for column, *pair in _known_pairs(target, columns, rows) if _relabelled(*pair)}
    return _rescalings(target, columns, rows)


def _rescalings(target: Column, columns: list[Column], rows: np.ndarray) -> dict[str, bool]:
    """Find the target on another scale or, if it takes two values, as text."""
    columns = _without_unrelated(columns, target, rows[spread_rows(len(rows), SCREENED_ROWS)])
    two_valued = len(np.unique(target.values[rows])) == 2
    found = {}
    for column, values, truth in _known_pairs(target, columns, rows):
        if column.kind == "text":
            if two_valued and _relabelled(values, truth):
                found[column.name] = True
        elif (evident := _as_numbers(column, target, values.astype(float), truth.astype(float))) is not None:
            found[column.name] = evident
    return found


def _known_pairs(
    target: Column, columns: list[Column], rows: np.ndarray
) -> Iterator[tuple[Column, np.ndarray, np.ndarray]]:
    """Yield each column that has enough values in the rows, with those values and the target's."""
    for column in columns:
        known = rows[~Column("", column.values[rows]).missing]
        if len(known) >= FEWEST_ROWS:
            yield column, column.values[known], target.values[known]


def _as_numbers(column: Column, target: Column, values: np.ndarray, truth: np.ndarray) -> bool | None:
    """Return None for a column that is no copy, and else whether it is evidently one."""
    ranks = [np.sort(each).searchsorted(each) for each in (values, truth)]
    if not (np.ptp(values) and np.ptp(truth)) or abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) < 0.7:
        return None
    own, theirs = _last_digits(values), _last_digits(truth)
    factor = conversion(unit_of(column), unit_of(target))
    if factor == 1 and _is_equal(values, truth, own, theirs):
        return True
    for scales in SCALES:
        if (slope := _slope(scales, values, truth, own, theirs)) is not None:
            return _is_same_quantity(column, target, scales, slope)
    return None


def _is_same_quantity(column: Column, target: Column, scales: tuple[Scale, Scale], slope: float) -> bool:
    """Units must agree with the slope: an amplifier's input and output are both in volts, and neither is a copy."""
    units = unit_of(column), unit_of(target)
    if scales != (LINEAR, LINEAR):
        level, per_logarithm = (column, 1 / slope) if scales[0] is LINEAR else (target, slope)
        in_decibels = any(isclose(abs(per_logarithm), each, rel_tol=SAME_SLOPE) for each in DECIBELS)
        return is_named_alike(column, target) or (in_decibels and "db" in (level.name + level.unit).lower())
    named = units[0] or unit_in_words(column), units[1] or unit_in_words(target)
    if all(named) and isclose(slope, conversion(*named) or 0, rel_tol=SAME_SLOPE):
        return True
    return is_named_alike(column, target) and conversion(*named) is not None


def _without_unrelated(columns: list[Column], target: Column, rows: np.ndarray) -> list[Column]:
    """Drop, all at once, the columns of numbers whose ranks in a few rows have little to do with the target's."""
    numeric = [column for column in columns if column.kind == "number"]
    values = np.array([column.values[rows] for column in (target, *numeric)], float)
    ranks = np.array([np.sort(each).searchsorted(each) for each in values], float)
    ranks[np.isnan(values)] = np.nan
    with np.errstate(all="ignore"):  # a missing value or a constant gives NaN, and the column stays
        ranks -= ranks.mean(axis=1, keepdims=True)
        ranks /= np.linalg.norm(ranks, axis=1, keepdims=True)
        unrelated = set(compress(numeric, np.abs(ranks[1:] @ ranks[0]) < 0.5))
    return [column for column in columns if column not in unrelated]


def _relabelled(values: np.ndarray, truth: np.ndarray) -> bool:
    """Tell whether the values are other labels for the target's."""
    first, second = ((as_labels(each) if each.dtype == object else each).tolist() for each in (values, truth))
    kinds = len(set(first))
    return 1 < kinds <= len(first) / 4 and kinds == len(set(second)) == len(set(zip(first, second, strict=True)))


def _is_equal(values: np.ndarray, truth: np.ndarray, own: np.ndarray, theirs: np.ndarray) -> bool:
    size = np.abs(truth).max() or 1
    differences = (truth - values) / size
    if np.abs(differences).max() <= min(SINGLE_PRECISION, 1e-3 * (truth / size).std()):
        return True
    return len(np.unique(values)) > 3 and _rounding(differences, own / size, theirs / size, 0)


def _slope(
    scales: tuple[Scale, Scale], values: np.ndarray, truth: np.ndarray, own: np.ndarray, theirs: np.ndarray
) -> float | None:
    """Return the slope of the target against the column on these scales, if they lie on a line but for rounding."""
    with np.errstate(all="ignore"):
        own, theirs = own * scales[0].derivative(values), theirs * scales[1].derivative(truth)
        values, truth = scales[0].apply(values), scales[1].apply(truth)
    kept = np.isfinite(values) & np.isfinite(truth)
    if kept.mean() < 0.9:
        return None
    for scale, roundings in zip(scales, (own, theirs), strict=True):
        if scale is not LINEAR:
            kept &= roundings <= COARSE * np.median(roundings[kept])
    if scales != (LINEAR, LINEAR) and len(np.unique(values[kept])) < FEWEST_ROWS:  # a few levels fit many a curve
        return None
    return _linear_slope(values[kept], truth[kept], own[kept], theirs[kept])


def _linear_slope(values: np.ndarray, truth: np.ndarray, own: np.ndarray, theirs: np.ndarray) -> float | None:
    sizes = np.abs(values).max() or 1, np.abs(truth).max() or 1
    x, y = values / sizes[0], truth / sizes[1]
    x, y = x - x.mean(), y - y.mean()
    if (x @ y) ** 2 <= 0.8 * (x @ x) * (y @ y):
        return None
    slope = (x @ y) / (x @ x)
    residuals = y - slope * x
    exact = np.abs(residuals).max() <= min(SINGLE_PRECISION * (1 + abs(slope)), 1e-3 * y.std())
    own, theirs = abs(slope) * own / sizes[0], theirs / sizes[1]
    play = residuals.std() * (0.25 + 3 * np.sqrt(1 / len(x) + x**2 / (x @ x)))  # of the fitted line, and for ties
    if exact or (residuals.std() <= FINE * y.std() and _rounding(residuals, own, theirs, play)):
        return float(slope) * float(sizes[1]) / float(sizes[0])
    return None


def _rounding(residuals: np.ndarray, own: np.ndarray, theirs: np.ndarray, play: np.ndarray | float) -> bool:
    """Tell whether rounding one column, or both, explains the residuals: they fill its bounds, and never pass them.

    Small noise on a setting that is a whole number stays within the bounds too, but does not fill them.
    """
    for first, second in ((own, 0), (theirs, 0), (own, theirs)):
        within = (np.abs(residuals) <= (first + second) * 0.500001 + play).all()
        if within and 0.8 < np.sqrt(12 * (residuals**2).sum() / (first**2 + second**2).sum()) < 1.25:
            return True
    return False


def _last_digits(values: np.ndarray) -> np.ndarray:
    """Return the worth of each value's last digit, whether the column has fixed decimals or significant digits."""
    leading = 10 ** np.floor(np.log10(np.abs(values), out=np.full(len(values), -300.0), where=values != 0))
    worths = [leading * 10.0**-MOST_DIGITS]
    for unit in (leading, np.full(len(values), leading.max())):
        for digits in range(MOST_DIGITS):
            counts = values / unit * 10**digits
            if np.abs(counts - np.rint(counts)).max() < 1e-5:
                worths.append(unit / 10**digits)
                break
    return np.max(worths, axis=0)
