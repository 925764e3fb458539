"""Predictions of two targets, sorted into classes by their true values, and how much the classes overlap."""

from dataclasses import dataclass

import numpy as np

MOST_LEVELS = 200  # a target with more distinct values, or with under three rows to each, is continuous
BANDS = 4  # into which a continuous target is cut
BLOCK_DISTANCES = 1_000_000


@dataclass(frozen=True, eq=False)
class Classes:
    """A class is a distinct pair of true values. For a continuous target, a quartile stands in for the value.

    The first five arrays have an entry for each row, the next two for each class.
    """

    rows: np.ndarray  # its number among the rows given
    predicted: np.ndarray  # [rows, 2]
    labels: np.ndarray  # its class
    turns: np.ndarray  # how many rows of its class come before it
    strayed: np.ndarray  # whether its prediction falls to another class
    positions: np.ndarray  # [classes, 2]: the true values, or the medians of the quartiles
    cells: np.ndarray  # [classes, 2]: the rank of each of those among its target's
    exact: bool  # neither target is continuous

    @classmethod
    def of(cls, true: np.ndarray, predicted: np.ndarray, rows: np.ndarray | None = None) -> "Classes":
        """Sort `rows`, by default all, of two arrays [rows, 2]. The other rows only help to tell the classes."""
        rows = np.arange(len(true)) if rows is None else rows
        predicted, (first, second) = predicted[rows], (_Levels.of(values) for values in true.T)
        width = len(second.values)

        def cell_numbers(points: np.ndarray) -> np.ndarray:
            return first.rank(points[:, 0]) * width + second.rank(points[:, 1])

        numbers = cell_numbers(true)
        taken = np.flatnonzero(np.bincount(numbers))
        class_in_cell = np.full(len(first.values) * width, -1)
        class_in_cell[taken] = np.arange(len(taken))
        cells = np.column_stack(np.divmod(taken, width))
        positions = np.column_stack([first.values[cells[:, 0]], second.values[cells[:, 1]]])
        labels, found = class_in_cell[numbers[rows]], class_in_cell[cell_numbers(predicted)]
        if exact := first.exact and second.exact:
            found[found < 0] = _nearest(predicted[found < 0], positions)
        strayed = (found != labels) | ~np.isfinite(predicted).all(axis=1)
        return cls(rows, predicted, labels, _turns(labels), strayed, positions, cells, exact)

    @property
    def corner(self) -> np.ndarray:
        """Return the four classes that are largest in both targets."""
        return np.argsort(((self.cells.max(axis=0) - self.cells) ** 2).sum(axis=1), kind="stable")[:4]

    def among(self, zoomed: bool) -> np.ndarray:
        """Mark all rows, or those of the `corner`."""
        return np.isin(self.labels, self.corner) if zoomed else np.ones(len(self.labels), bool)

    def overlap(self, zoomed: bool = False) -> float:
        """Return the share of rows predicted nearer to another class than to their own; NaN if there are none."""
        strayed = self.strayed[self.among(zoomed)]
        return float(strayed.mean()) if len(strayed) else np.nan


@dataclass(frozen=True, eq=False)
class _Levels:
    """The values that one target takes, in order, and the borders between them."""

    values: np.ndarray
    borders: np.ndarray
    exact: bool

    @classmethod
    def of(cls, true: np.ndarray) -> "_Levels":
        ordered = np.sort(true)
        values = ordered[np.concatenate([[True], ordered[1:] > ordered[:-1]])]
        if len(values) <= min(MOST_LEVELS, max(len(true) / 3, BANDS)):
            return cls(values, (values[1:] + values[:-1]) / 2, True)
        marks = ordered[np.arange(1, 2 * BANDS) * len(true) // (2 * BANDS)]
        return cls(marks[::2], marks[1::2], False)

    def rank(self, values: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.borders, values, side="right")


def _nearest(points: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Return the nearest position to each point, with each target measured by its range."""
    low, span = positions.min(axis=0), np.ptp(positions, axis=0)
    points, positions = ((values - low) / np.where(span > 0, span, 1) for values in (points, positions))
    blocks = np.array_split(points, 1 + len(points) * len(positions) // BLOCK_DISTANCES)
    return np.concatenate([np.argmax(block @ positions.T - (positions**2).sum(axis=1) / 2, axis=1) for block in blocks])


def _turns(labels: np.ndarray) -> np.ndarray:
    order, sizes = np.argsort(labels.astype(np.uint16), kind="stable"), np.bincount(labels)  # a radix sort
    turns = np.empty_like(labels)
    turns[order] = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return turns
