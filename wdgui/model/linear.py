"""The straight line: the baseline beside every error, and a member of Auto's blend."""

import numpy as np

from wdgui.model.least_squares import predict_fold
from wdgui.model.transforms.scaling import Scaling

MOST_VALUES_COPIED = 1_000_000
ROWS_AN_INPUT = 20  # from which plain least squares is within a few per cent of the best line
FEWEST_ROWS_AN_INPUT = 3  # with fewer it would be a straw man


def linear_fold(inputs: np.ndarray, targets: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Predict the rows marked in `fold` by a `linear_fit` to the others, without copying a large table."""
    if inputs.size > MOST_VALUES_COPIED and (~fold).sum() >= FEWEST_ROWS_AN_INPUT * inputs.shape[1]:
        return predict_fold(inputs, targets, fold)
    return linear_fit(inputs[~fold], targets[~fold], inputs[fold])


def linear_fit(inputs: np.ndarray, targets: np.ndarray, new_inputs: np.ndarray) -> np.ndarray:
    """Predict by least squares or, with few rows for the inputs, by ridge regression."""
    scaling, mean, (rows, width) = Scaling.of(inputs), targets.mean(axis=0), inputs.shape
    x, y = scaling.apply(inputs), targets - mean
    plain = rows >= (ROWS_AN_INPUT if width > ROWS_AN_INPUT else FEWEST_ROWS_AN_INPUT) * width
    return scaling.apply(new_inputs) @ (np.linalg.lstsq(x, y, rcond=None)[0] if plain else _ridge(x, y)) + mean


def _ridge(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the weights for centred values, at the penalty with the lowest leave-one-out error."""
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    standard, squares = Scaling.of(y).apply(y), left * left
    projected = left.T @ standard

    def error(penalty: float) -> float:
        kept = singular**2 / (singular**2 + penalty)
        leverage = np.minimum(squares @ kept + 1 / len(x), 1 - 1e-9)
        return float(np.mean(((standard - left @ (kept[:, None] * projected)) / (1 - leverage[:, None])) ** 2))

    penalty = min(len(x) * np.logspace(-10, 3, 27), key=error)
    return right.T @ ((singular / (singular**2 + penalty))[:, None] * (left.T @ y))
