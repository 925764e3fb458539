"""Multinomial logistic regression with a ridge penalty: the baseline for classes.

`targets` are one-hot, times each row's weight.
"""

from collections.abc import Callable

import numpy as np

from wdgui.data.splits.grouping import Grouping
from wdgui.model.network import log_softmax, with_ones
from wdgui.model.transforms.scaling import Scaling

PENALTIES = 10.0 ** np.arange(3, -4, -1)  # on standardised inputs; scikit-learn's 1/C
BIAS_PENALTY = 1e-3  # keeps the bias of a class without rows finite
FOLDS = 3
CHOOSING_ROWS, FITTING_ROWS = 3000, 50_000  # more rows hardly move so few weights
BLOCK_ROWS = 20_000
MOST_STEPS, MEMORY = 200, 10
ROUGH, FINE = 1e-4, 1e-9  # the relative gain under which a fit ends


def logistic_fold(
    inputs: np.ndarray, targets: np.ndarray, fold: np.ndarray, penalty: float | None = None
) -> np.ndarray:
    """Return the probabilities of the rows marked in `fold`, by a fit to the others."""
    weights, rows = logistic_fit(inputs, targets, ~fold, penalty), np.flatnonzero(fold)
    blocks = np.split(rows, range(BLOCK_ROWS, len(rows), BLOCK_ROWS))
    return np.vstack([np.exp(log_softmax(np, weights @ with_ones(inputs[block]))).T for block in blocks])


def logistic_fit(
    inputs: np.ndarray, targets: np.ndarray, marked: np.ndarray | None = None, penalty: float | None = None
) -> np.ndarray:
    """Return weights [classes, inputs + 1], biases last, for the marked rows. By default the penalty is chosen."""
    rows = _sample(targets, marked, FITTING_ROWS)
    inputs, targets = inputs[rows], targets[rows]
    penalty = penalty or choose_penalty(inputs, targets)
    scaling = Scaling.of(inputs)
    turned, axes = _on_principal_axes(scaling.apply(inputs))
    weights = _fit(turned, targets.T, penalty, np.zeros((targets.shape[1], len(turned))), FINE)
    slopes = weights[:, :-1] @ axes.T / scaling.scale
    return np.column_stack([slopes, weights[:, -1] - slopes @ scaling.mean])


def choose_penalty(inputs: np.ndarray, targets: np.ndarray) -> float:
    """Weaken the penalty for as long as the cross-validated cross-entropy falls."""
    rows = _sample(targets, None, CHOOSING_ROWS)
    inputs, targets = inputs[rows], targets[rows].T
    turned, _ = _on_principal_axes(Scaling.of(inputs).apply(inputs))
    folds = Grouping(np.arange(len(rows))).hold_out(FOLDS, 1 / FOLDS, np.random.default_rng(0), targets.argmax(axis=0))
    weights, best = np.zeros((FOLDS, len(targets), len(turned))), (np.inf, PENALTIES[0])
    for penalty in PENALTIES:
        error = 0.0
        for own, fold in zip(weights, folds, strict=True):
            own[:] = _fit(turned[:, ~fold], targets[:, ~fold], penalty, own, ROUGH)
            error -= np.sum(targets[:, fold] * log_softmax(np, own @ turned[:, fold]))
        if error > best[0]:
            break
        best = error, penalty
    return float(best[1])


def _sample(targets: np.ndarray, marked: np.ndarray | None, most: int) -> np.ndarray:
    """Return the marked rows, or about `most` of them with the same class shares."""
    rows = np.arange(len(targets)) if marked is None else np.flatnonzero(marked)
    if len(rows) <= most:
        return rows
    labels = targets[rows].argmax(axis=1)
    return rows[Grouping(rows).hold_out(1, most / len(rows), np.random.default_rng(0), labels)[0]]


def _on_principal_axes(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return [axes + 1, rows] and [inputs, axes]. The penalty is the same there, and the curvature nearly diagonal."""
    wide = inputs.shape[1] > len(inputs)
    axes = np.linalg.svd(inputs, full_matrices=False)[2].T if wide else np.linalg.eigh(inputs.T @ inputs)[1]
    return with_ones(inputs @ axes), axes


def _fit(inputs: np.ndarray, targets: np.ndarray, penalty: float, start: np.ndarray, tolerance: float) -> np.ndarray:
    """Minimise the summed cross-entropy plus penalty·‖W‖²/2. Both arrays have the rows last."""
    penalties = np.append(np.full(len(inputs) - 1, penalty), BIAS_PENALTY)
    scale = (0.1 * np.einsum("ir,ir->i", inputs, inputs) + penalties) ** -0.5
    targets = np.ascontiguousarray(targets)
    row_weights = targets.sum(axis=0)

    def measure(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * scale
        logs = log_softmax(np, weights @ inputs)
        value = np.sum(penalties * weights**2) / 2 - np.vdot(targets, logs)
        return value, ((np.exp(logs) * row_weights - targets) @ inputs.T + penalties * weights) * scale

    return _minimum(measure, start / scale, tolerance) * scale


def _minimum(
    measure: Callable[[np.ndarray], tuple[float, np.ndarray]], point: np.ndarray, tolerance: float
) -> np.ndarray:
    """L-BFGS with backtracking, on a convex function that gives its value and gradient."""
    value, gradient = measure(point)
    pairs: list[tuple[np.ndarray, np.ndarray, float]] = []  # a step, its change of the gradient, and their product
    for _ in range(MOST_STEPS):
        step, shares = -gradient, []
        for moved, change, product in reversed(pairs):
            shares.append(np.vdot(moved, step) / product)
            step = step - shares[-1] * change
        if pairs:
            step = step * pairs[-1][2] / np.vdot(pairs[-1][1], pairs[-1][1])
        for moved, change, product in pairs:
            step = step + (shares.pop() - np.vdot(change, step) / product) * moved
        while (reached := measure(point + step))[0] > value + 1e-4 * np.vdot(gradient, step) and step.any():
            step = step / 2
        change, gain = reached[1] - gradient, value - reached[0]
        point, (value, gradient) = point + step, reached
        if not gain > tolerance * value:
            break
        pairs = [*pairs[1 - MEMORY :], (step, change, np.vdot(step, change))]
    return point
