"""What the order of the rows shows: a sweep, a drift, or nothing.

A column is *swept* if it runs steadily from one end of its range to the other, and *wanders* if it moves in small
steps otherwise. A block of rows is a fair sample of a wandering path, but only a part of a sweep's range.
The tests are on ranks, so a quantity's scale does not matter.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from wdgui.data.geometry import group_means, ranks

FEWEST_ROWS = 20
MOST_PASSES = 4  # with more, each of five blocks holds a whole pass
POINTS_A_PASS, SCATTER = 40, 0.06
DETOURS = np.array([1.25, 1.05])  # the longest way through the range, in ranks and in values
FEWEST_LEVELS = 4
BINS, LEAST_RESIDUE = 10, 0.03  # a column that follows the axis keeps 1% of its variance within the bins
FEW_VALUES = 20


class Order(StrEnum):
    UNEXAMINED = auto()  # in a session of format 1 or 2
    NONE = auto()
    SORTED = auto()  # independent rows, sorted by a column
    SWEEP = auto()
    DESIGN = auto()  # a few runs, at a few levels of each factor
    DRIFT = auto()
    TIME = auto()  # there is a time column, and no sign of a sweep or a drift


@dataclass(frozen=True)
class Course:
    """`axes` are the places of the swept inputs, the slowest first. It is `doubtful` if a sweep may be drifting."""

    order: Order
    axes: tuple[int, ...] = ()
    doubtful: bool = False


def course_of(inputs: np.ndarray, target: np.ndarray, conditions: np.ndarray, timed: bool, step: int) -> Course:
    """Judge every `step`-th row, in the order of their measurement.

    `inputs` is [rows, numeric inputs]. `conditions` numbers the rows by their categories and their class, by which a
    table may be sorted.
    """
    values, inputs, target = inputs, ranks(inputs), ranks(target[:, None])
    passes = np.array([_passes(*pair) for pair in zip(inputs.T, _from_0_to_1(values).T, strict=True)], float)
    if timed and len(passes) > 1:  # a record's number is only another clock
        passes[(np.diff(values, axis=0) == step).mean(axis=0) > 0.8] = np.inf
    axes = [int(place) for place in np.argsort(passes, kind="stable") if np.isfinite(passes[place])]
    if axes and passes[axes[0]] <= MOST_PASSES:
        return _along_an_input(inputs, target, conditions, axes, single_pass=passes[axes[0]] == 1)

    # A table may be sorted by its target, but not if its rows have times.
    stepped = 1 < len(np.unique(target)) <= min(FEW_VALUES, len(target) / 5)
    sorted_by_target = not timed and _passes(target[:, 0], target[:, 0]) <= MOST_PASSES
    if stepped or sorted_by_target:
        conditions = _crossed(conditions, target[:, 0], FEW_VALUES if stepped else BINS)
    if _wandering(inputs, conditions).any():
        return Course(Order.DRIFT)
    if not (stepped or sorted_by_target) and _residuals_drift(inputs, target[:, 0], conditions):
        return Course(Order.DRIFT)
    return Course(Order.TIME if timed else Order.NONE)


def _along_an_input(
    inputs: np.ndarray, target: np.ndarray, conditions: np.ndarray, axes: list[int], single_pass: bool
) -> Course:
    """Tell a sweep from a sorted table, and from a log in which one input happens to rise."""
    conditions = _crossed(conditions, inputs[:, axes[0]], BINS)
    others = _residue(inputs, conditions) > LEAST_RESIDUE
    inner = [place for place in axes if others[place]][:1] if single_pass else []  # the fast axis of a raster
    others[inner] = False
    follows = _residue(target, conditions)[0] <= LEAST_RESIDUE
    if follows or not others.any():
        return Course(Order.SWEEP, (axes[0], *inner))
    if _wandering(inputs[:, others], conditions).any():
        return Course(Order.DRIFT, (axes[0],), doubtful=True)
    return Course(Order.SORTED, (axes[0],))


def _from_0_to_1(values: np.ndarray) -> np.ndarray:
    halves = values / 2  # whose range cannot overflow
    return (halves - halves.min(axis=0)) / np.maximum(np.ptp(halves, axis=0), np.finfo(float).tiny)


def _passes(places: np.ndarray, values: np.ndarray) -> float:
    """Count a swept column's passes through its range, without the jumps back to the start; else return infinity.

    Its ranks, `places`, spread the readings of one set point apart, so it may show in its `values` that it is steady.
    """
    at_an_end = np.flatnonzero(np.abs(places - 0.5) >= 0.4)
    crossings = np.flatnonzero(np.diff(places[at_an_end] > 0.5))
    gradual = int((np.diff(at_an_end)[crossings] > 1).sum())
    if not 0 < len(crossings) <= min(2 * gradual, len(places) / 3) or len(np.unique(places)) < FEWEST_LEVELS:
        return np.inf
    blocks = np.arange(len(places)) // max(len(places) // (POINTS_A_PASS * gradual), 1)
    means = group_means(np.column_stack([places, values]), blocks)
    direct = len(crossings) + 0.5 * (len(crossings) > 1)  # the last pass may be a part of one
    steady = (np.abs(np.diff(means, axis=0)).sum(axis=0) <= DETOURS * direct).any()
    return gradual if steady and np.quantile(np.abs(places - means[blocks, 0]), 0.75) <= SCATTER else np.inf


def _crossed(conditions: np.ndarray, column: np.ndarray, bins: int) -> np.ndarray:
    """Divide the conditions by a column's values, or by that many bins of them."""
    levels = np.unique(column, return_inverse=True)[1]
    levels = levels if levels.max() < bins else np.minimum(column * bins, bins - 1).astype(int)
    return np.unique(conditions * bins + levels, return_inverse=True)[1]


def _residuals(columns: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    return columns - group_means(columns, conditions)[conditions]


def _residue(columns: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """Return the share of each column's variance that the conditions leave unexplained."""
    return _residuals(columns, conditions).var(axis=0) / np.maximum(columns.var(axis=0), 1e-30)


def _wandering(columns: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """Mark the columns that make two thirds of their way in steps under a standard deviation.

    Independent rows make 22% of it so, and an autocorrelation of 0.8 gives 71%. Set values move in jumps.
    """
    if len(columns) < FEWEST_ROWS:
        return np.zeros(columns.shape[1], bool)
    steps = np.abs(np.diff(columns, axis=0))
    small = steps < _residuals(columns, conditions).std(axis=0)
    creeping = (steps * small).sum(axis=0) > 2 / 3 * steps.sum(axis=0)
    restless = (steps > 0).sum(axis=0) >= max(15, len(columns) / 20)
    return creeping & restless & (_residue(columns, conditions) > LEAST_RESIDUE)


def _residuals_drift(inputs: np.ndarray, target: np.ndarray, conditions: np.ndarray) -> bool:
    """Tell whether, with inputs in no order, the residuals of an additive fit differ between blocks of rows."""
    steps, variance = np.diff(inputs, axis=0), inputs.var(axis=0)
    powers = min(len(inputs) // (10 * inputs.shape[1]), 3)
    if len(inputs) < 2 * FEWEST_ROWS or not powers or ((steps**2).mean(axis=0) < 1.2 * variance).any():
        return False
    terms = np.column_stack([target, *((inputs - 0.5) ** power for power in range(1, powers + 1))])
    terms = _residuals(terms, conditions)
    residuals = terms[:, 0] - terms[:, 1:] @ np.linalg.lstsq(terms[:, 1:], terms[:, 0], rcond=None)[0]
    between = 1 - _residue(residuals[:, None], np.arange(len(inputs)) * BINS // len(inputs))[0]
    beyond_chance = between * (len(inputs) - BINS) > 5 * (BINS - 1) * (1 - between)  # an F test, at about 10⁻⁵
    return bool(residuals.std() > 1e-6 and between > 0.1 and beyond_chance)
