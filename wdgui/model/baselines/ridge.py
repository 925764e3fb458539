"""Ridge regression of centred values, with its penalty chosen by cross-validation."""

import numpy as np

from wdgui.model.statistics import is_clear_gain
from wdgui.model.transforms.scaling import Scaling

GAIN = 0.5  # standard errors by which a weaker penalty must beat the strongest


def _solutions(
    axes: np.ndarray, eigenvalues: np.ndarray, moments: np.ndarray, penalties: np.ndarray | float
) -> np.ndarray:
    """Return (XᵀX + penalty)⁻¹Xᵀy, with a column for each target or each penalty.

    `axes` are the eigenvectors of XᵀX, and `moments` is Xᵀy along them, [axes, targets].
    """
    return axes @ (moments / (eigenvalues[:, None] + penalties))


def by_leave_one_out(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the weights, [inputs, targets], at the penalty with the lowest leave-one-out error."""
    if is_wide := x.shape[1] > len(x):  # the rows' products have the same left vectors, and take a tenth of the time
        eigenvalues, left = np.linalg.eigh(x @ x.T)
        singular = np.sqrt(eigenvalues.clip(min=0))
    else:
        left, singular, right = np.linalg.svd(x, full_matrices=False)
    standard, squares = Scaling.of(y).apply(y), left * left
    projected = left.T @ standard

    def error(penalty: float) -> float:
        kept = singular**2 / (singular**2 + penalty)
        leverage = np.minimum(squares @ kept + 1 / len(x), 1 - 1e-9)
        return float(np.mean(((standard - left @ (kept[:, None] * projected)) / (1 - leverage[:, None])) ** 2))

    penalty = min(len(x) * np.logspace(-10, 3, 27), key=error)
    if is_wide:
        return x.T @ _solutions(left, singular**2, left.T @ y, penalty)
    return _solutions(right.T, singular**2, singular[:, None] * (left.T @ y), penalty)


def by_folds(
    x: np.ndarray, y: np.ndarray, groups: np.ndarray, folds: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return one target's weights and out-of-fold fits, at the best of `penalties`, which start with the strongest.

    `groups` and `folds` hold each row's number.
    """
    products, moments = x.T @ x, x.T @ y

    def solutions(products: np.ndarray, moments: np.ndarray) -> np.ndarray:
        eigenvalues, axes = np.linalg.eigh(products)
        return _solutions(axes, eigenvalues, (moments @ axes)[:, None], penalties)

    fits = np.empty((len(y), len(penalties)))
    for fold in (folds == number for number in range(folds.max() + 1)):
        own = x[fold]
        fits[fold] = own @ solutions(products - own.T @ own, moments - own.T @ y[fold])
    errors = (fits - y[:, None]) ** 2
    best = errors.mean(axis=0).argmin()
    gains = np.bincount(groups, errors[:, 0] - errors[:, best])  # by group, whose rows are not independent
    best = best if is_clear_gain(gains, GAIN) else 0
    return solutions(products, moments)[:, best], fits[:, best]
