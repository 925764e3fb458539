"""The threshold that lets a given share of new negative rows pass."""

import math

import numpy as np


def passing_rows(false_rate: float, negatives: int) -> int:
    """Return how many held-out negatives may lie over the threshold.

    A new row passes the k-th highest of n like it with the chance k / (n + 1), as in conformal prediction.
    """
    return max(math.floor(false_rate * (negatives + 1)) - 1, 0)


def threshold_for(false_rate: float, held_out: np.ndarray, final: np.ndarray) -> float:
    """Both are negative training rows' probabilities of the positive class: when held out, and by the final model.

    The final model may be sharper than the networks that held rows out. It flatters its own training rows, so a
    threshold that passes too many even of those is too low.
    """
    ordered = (np.sort(each) for each in (held_out, final) if len(each))
    return max(float(each[-1 - passing_rows(false_rate, len(each))]) for each in ordered)
