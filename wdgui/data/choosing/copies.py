"""Telling a copy of the target from an input that merely predicts it well.

A copy differs from the target by nothing but a scale, an offset and the rounding of the written digits, in every row
that is looked at. Any share of the rows would give the same verdict, so it does not hang on the test rows.
"""

from itertools import compress

import numpy as np

from wdgui.data.categories import as_labels, holds_labels
from wdgui.data.table import Column
from wdgui.data.waveforms import spread_rows

FEWEST_ROWS, SCREENED_ROWS, MOST_ROWS = 8, 64, 2000
MOST_DIGITS = 9
SINGLE_PRECISION = 2.0**-22
FINE = 0.05  # of the target's deviation: coarser rounding could hide a real relation behind a change of scale


def copies_of(target: Column, columns: list[Column], classes: bool) -> list[str]:
    """Return the names of the columns that are copies of the target or, for classes, other labels for it."""
    rows = spread_rows(len(target.values), MOST_ROWS)
    rows = rows[~Column("", target.values[rows]).missing]
    truth = target.values[rows]
    classes = classes or target.kind == "text"
    two_valued = len(set(truth.tolist())) == 2
    found = []
    columns = [c for c in columns if (not c.fault or holds_labels(c)) and "time" not in (c.kind, target.kind)]
    if not classes and columns and len(rows) >= FEWEST_ROWS:
        columns = _without_unrelated(columns, target, rows[spread_rows(len(rows), SCREENED_ROWS)])
    for column in columns:
        values = column.values[rows]
        known = ~Column("", values).missing
        if known.sum() < FEWEST_ROWS:
            continue
        if classes or column.kind == "text":
            copy = (classes or two_valued) and _relabelled(values[known], truth[known])
        else:
            copy = _rescaled(values[known].astype(float), truth[known].astype(float))
        if copy:
            found.append(column.name)
    return found


def _without_unrelated(columns: list[Column], target: Column, rows: np.ndarray) -> list[Column]:
    """Drop, all at once, the columns of numbers that a few rows show to have little to do with the target."""
    numeric = [column for column in columns if column.kind == "number"]
    values = np.array([column.values[rows] for column in (target, *numeric)], float)
    with np.errstate(all="ignore"):  # a missing value or a constant gives NaN, and the column stays
        values -= values.mean(axis=1, keepdims=True)
        values /= np.abs(values).max(axis=1, keepdims=True)
        values /= np.linalg.norm(values, axis=1, keepdims=True)
        unrelated = set(compress(numeric, np.abs(values[1:] @ values[0]) < 0.5))
    return [column for column in columns if column not in unrelated]


def _relabelled(values: np.ndarray, truth: np.ndarray) -> bool:
    first, second = ((as_labels(each) if each.dtype == object else each).tolist() for each in (values, truth))
    kinds = len(set(first))
    return 1 < kinds <= len(first) / 4 and kinds == len(set(second)) == len(set(zip(first, second, strict=True)))


def _rescaled(values: np.ndarray, truth: np.ndarray) -> bool:
    sizes = np.abs(values).max() or 1, np.abs(truth).max() or 1
    x, y = values / sizes[0], truth / sizes[1]
    x, y = x - x.mean(), y - y.mean()
    if (x @ y) ** 2 <= 0.8 * (x @ x) * (y @ y):
        return False
    slope = (x @ y) / (x @ x)
    residuals = y - slope * x
    if np.abs(residuals).max() <= min(SINGLE_PRECISION * (1 + abs(slope)), 1e-3 * y.std()):
        return True
    own, theirs = _last_digits(values), _last_digits(truth)
    if len(np.unique(values)) > 3 and _rounding((truth - values) / sizes[1], own / sizes[1], theirs / sizes[1], 0):
        return True
    own, theirs = abs(slope) * own / sizes[0], theirs / sizes[1]
    play = residuals.std() * (0.25 + 3 * np.sqrt(1 / len(x) + x**2 / (x @ x)))  # of the fitted line, and for ties
    return bool(residuals.std() <= FINE * y.std()) and _rounding(residuals, own, theirs, play)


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
