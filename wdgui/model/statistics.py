"""Averages of errors, and their uncertainty."""

import math

import numpy as np

RESAMPLES = 2000
MOST_BLOCKS = 1000

RowWeights = np.ndarray | None  # [rows]: only their ratios matter, and None weighs all rows alike


def relative(weights: RowWeights, rows: int) -> np.ndarray:
    """Return the rows' weights with a mean of 1."""
    return np.ones(rows) if weights is None else weights / weights.mean()


def weights_at(weights: RowWeights, rows: np.ndarray | slice) -> RowWeights:
    return None if weights is None else weights[rows]


def rms(values: np.ndarray, weights: RowWeights = None) -> float:
    largest = np.abs(values).max() or 1.0  # so that no square overflows or vanishes
    return float(largest * np.sqrt(np.average(np.square(values / largest), weights=weights)))


def capped_mean(errors: np.ndarray) -> float:
    """Average rows' errors with the worst hundredth capped, so that two faulty rows cannot decide a choice."""
    return float(np.minimum(errors, np.quantile(errors, 0.99, method="higher")).mean())


def is_clear_gain(gains: np.ndarray, standard_errors: float = 1) -> bool:
    """Tell whether the mean of independent gains passes so many of its standard errors."""
    return bool(gains.mean() > standard_errors * gains.std() / np.sqrt(len(gains)))


def chance_gain(groups: int, reach: float) -> float:
    """Return the factor by which a choice among models may lower a mean squared error by chance alone.

    It is large where the held-out `groups` are fewer than `reach`, which grows with the freedom of the choice.
    """
    return 1.02 + (reach / groups) ** 2


def error_blocks(groups: np.ndarray, in_blocks: bool, rng: np.random.Generator) -> np.ndarray:
    """Number the rows by blocks with independent errors: whole groups or, for a series, about √n stretches of them."""
    groups = np.unique(groups, return_inverse=True)[1]
    total = groups.max() + 1
    count = min(math.ceil(math.sqrt(total)) if in_blocks else total, MOST_BLOCKS)
    return (groups if in_blocks else rng.permutation(total)[groups]) * count // total


def bootstrap(
    residuals: np.ndarray, groups: np.ndarray, in_blocks: bool, weights: RowWeights = None
) -> tuple[float, float]:
    """Return 95% limits of the RMSE, resampling `error_blocks`."""
    rng = np.random.default_rng(0)
    blocks = error_blocks(groups, in_blocks, rng)
    if (count := blocks.max() + 1) < 2:
        return math.nan, math.nan
    scale = rms(residuals) or 1.0
    squares = np.bincount(blocks, relative(weights, len(blocks)) * (residuals / scale) ** 2)
    sizes = np.bincount(blocks, relative(weights, len(blocks)))
    draws = rng.integers(count, size=(RESAMPLES, count))
    low, high = np.sqrt(np.quantile(squares[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975]))
    return float(scale * low), float(scale * high)
