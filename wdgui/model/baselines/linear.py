"""Linear regression: the baseline for numbers."""

import numpy as np

from wdgui.model.baselines import ridge
from wdgui.model.baselines.least_squares import predict_fold, solve
from wdgui.model.statistics import RowWeights, relative, weights_at
from wdgui.model.transforms.scaling import Scaling

MOST_VALUES_COPIED = 1_000_000
ROWS_AN_INPUT = 20  # from which plain least squares is within a few per cent of the best line
FEWEST_ROWS_AN_INPUT = 3  # with fewer it would be a straw man
FEW_INPUTS = 3  # as many as a calibration's cubic has terms; they need no penalty


def linear_fold(inputs: np.ndarray, targets: np.ndarray, fold: np.ndarray, weights: RowWeights = None) -> np.ndarray:
    """Predict the rows marked in `fold` by a `linear_fit` to the others. A large unweighted table is not copied."""
    is_large = inputs.size > MOST_VALUES_COPIED and (~fold).sum() >= FEWEST_ROWS_AN_INPUT * inputs.shape[1]
    if is_large and weights is None:
        return predict_fold(inputs, targets, fold)
    return linear_fit(inputs[~fold], targets[~fold], inputs[fold], weights_at(weights, ~fold))


def linear_fit(
    inputs: np.ndarray, targets: np.ndarray, new_inputs: np.ndarray, weights: RowWeights = None
) -> np.ndarray:
    """Predict by least squares or, with few rows for the inputs, by ridge regression."""
    scaling, slopes, mean = _scaled_line(inputs, targets, weights)
    return scaling.apply(new_inputs) @ slopes + mean


def line_weights(inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None) -> np.ndarray:
    """Return those of `linear_fit`, [targets, inputs + 1], with the intercept last."""
    scaling, slopes, mean = _scaled_line(inputs, targets, weights)
    slopes = slopes / scaling.scale[:, None]
    return np.vstack([slopes, mean - scaling.mean @ slopes]).T


def _scaled_line(
    inputs: np.ndarray, targets: np.ndarray, weights: RowWeights
) -> tuple[Scaling, np.ndarray, np.ndarray]:
    rows, width = inputs.shape
    scaling = Scaling(np.average(inputs, axis=0, weights=weights), Scaling.of(inputs).scale)
    mean = np.average(targets, axis=0, weights=weights)
    roots = np.sqrt(relative(weights, rows))[:, None]
    x, y = scaling.apply(inputs) * roots, (targets - mean) * roots
    needed = (ROWS_AN_INPUT if width > ROWS_AN_INPUT else FEWEST_ROWS_AN_INPUT) * width
    plain = rows >= needed or width < min(rows, FEW_INPUTS + 1)
    slopes = solve(x, y) if plain else ridge.by_leave_one_out(x, y)
    return scaling, slopes, mean
