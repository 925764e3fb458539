"""Whether the hour and the weekday help to predict a series."""

from collections.abc import Iterable

import numpy as np

from wdgui.data.columns.calendar import Cycle
from wdgui.data.geometry import standardised

BLOCKS = 5
FEWEST_ROWS, MOST_ROWS, MOST_INPUTS = 40, 5000, 300
MOST_VALUES = 2_000_000
RIDGE = 1e-3  # for each row, on standardised inputs
LEAST_GAIN = 0.01  # of the squared error


def helpful_cycles(
    cycles: Iterable[Cycle], times: np.ndarray, inputs: np.ndarray, targets: np.ndarray
) -> tuple[Cycle, ...]:
    """Return the cycles that lower a ridge regression's cross-validated error, in all blocks of time but one.

    The rows are training rows, in the order of their times.
    """
    inputs = inputs[:, :: 1 + inputs.shape[1] // MOST_INPUTS]
    inputs, targets = standardised(inputs, inputs), standardised(targets, targets)
    errors, chosen = _block_errors(inputs, targets), []
    for cycle in cycles:
        wider = np.column_stack([inputs, *cycle.columns(times)])
        new = _block_errors(wider, targets)
        if new.sum() < (1 - LEAST_GAIN) * errors.sum() and (new < errors).sum() >= BLOCKS - 1:
            inputs, errors = wider, new
            chosen.append(cycle)
    return tuple(chosen)


def _block_errors(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the squared error in each block of rows, of the fit to the other blocks."""
    design = np.column_stack([inputs, np.ones(len(inputs))])
    gram = design.T @ design + RIDGE * len(design) * np.eye(design.shape[1])
    moments, errors = design.T @ targets, []
    for block, measured in zip(np.array_split(design, BLOCKS), np.array_split(targets, BLOCKS), strict=True):
        weights = np.linalg.solve(gram - block.T @ block, moments - block.T @ measured)
        errors.append(np.square(block @ weights - measured).sum())
    return np.array(errors)
