"""Bias and resolution at each level of a target that takes only a few, such as the lines of a spectrum."""

from dataclasses import dataclass

import numpy as np

from wdgui.analysis.evaluation import Evaluation
from wdgui.data.dataset import Dataset
from wdgui.model.statistics import rms

MOST_LEVELS = 30
FEWEST_ROWS = 8  # that give a width
APART = 3  # the least gap between two lines, in widths of the wider
LINE_SHARE = 0.02  # of all rows, that have just one value if it is a line on a continuum
MOSTLY = 0.9
WITHIN_FWHM = 0.761  # of a Gaussian


@dataclass(frozen=True)
class Level:
    """Of the scored rows at one level, and their predicted less their true values."""

    value: float
    rows: int
    bias: float
    sigma: float
    fwhm: float  # the width of the central 76%, which for a Gaussian is 2.355 σ, and which tails do not widen

    @classmethod
    def of(cls, measured: np.ndarray, predicted: np.ndarray) -> "Level":
        errors, rows = predicted - measured, len(measured)
        low, high = np.quantile(errors, [(1 - WITHIN_FWHM) / 2, (1 + WITHIN_FWHM) / 2], method="normal_unbiased")
        sigma = rms(errors - errors.mean()) * (rows / (rows - 1)) ** 0.5
        return cls(float(np.median(measured)), rows, float(errors.mean()), sigma, float(high - low))


def levels(dataset: Dataset, evaluation: Evaluation, target: int) -> tuple[Level, ...]:
    """Return those with enough scored rows. A continuous target has none."""
    measured = dataset.targets[:, target]
    spans = level_spans(measured)
    measured, predicted = measured[evaluation.scored], evaluation.predicted[evaluation.scored, target]
    members = ((low <= measured) & (measured <= high) for low, high in spans)
    return tuple(Level.of(measured[rows], predicted[rows]) for rows in members if rows.sum() >= FEWEST_ROWS)


def level_spans(measured: np.ndarray) -> np.ndarray:
    """Return [levels, 2]: the lowest and highest value of each."""
    values, counts = np.unique(measured, return_counts=True)
    gaps = np.diff(values)
    widest = np.argsort(-gaps)[: MOST_LEVELS - 1]
    for count in range(len(widest), 0, -1):  # the finest division into narrow clusters
        cuts = np.sort(widest[:count])
        starts, ends = np.append(0, cuts + 1), np.append(cuts, len(values) - 1)
        widths, sizes = values[ends] - values[starts], np.add.reduceat(counts, starts)
        are_apart = (gaps[cuts] > APART * np.maximum(widths[:-1], widths[1:])).all()
        filled = sizes[sizes >= FEWEST_ROWS]
        if are_apart and len(filled) > 1 and filled.sum() >= MOSTLY * len(measured):
            return np.column_stack([values[starts], values[ends]])
    around = np.pad(counts, 1, "reflect")
    lines = values[counts >= np.maximum(LINE_SHARE * len(measured), FEWEST_ROWS * np.maximum(around[:-2], around[2:]))]
    return np.column_stack([lines, lines]) if len(lines) > 1 else np.empty((0, 2))
