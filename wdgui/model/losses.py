"""The error of predictions, which the methods compare: squared for numbers, and cross-entropy for classes."""

import numpy as np

LEAST_PROBABILITY = 1e-15


def row_errors(predictions: np.ndarray, targets: np.ndarray, classifies: bool) -> np.ndarray:
    """Return the error of each row of two arrays [rows, outputs]."""
    if classifies:
        return -np.log(np.maximum(np.vecdot(predictions, targets), LEAST_PROBABILITY))
    return ((predictions - targets) ** 2).mean(axis=1)


def mean_error(predictions: np.ndarray, targets: np.ndarray, classifies: bool) -> float:
    return float(np.mean(row_errors(predictions, targets, True) if classifies else (predictions - targets) ** 2))


def capped_mean(errors: np.ndarray) -> float:
    """Average rows' errors with the worst hundredth capped, so that two faulty rows cannot decide a choice."""
    return float(np.minimum(errors, np.quantile(errors, 0.99, method="higher")).mean())
