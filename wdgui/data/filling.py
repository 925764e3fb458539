"""Imputing scattered missing inputs: by the mean, and within a waveform by interpolation."""

import numpy as np

from wdgui.data.features import Block


def fillable(missing: np.ndarray, width: int) -> np.ndarray:
    """Mark the rows, by their counts of missing inputs, that have more known than unknown."""
    return 2 * missing < width


def fill_values(inputs: np.ndarray) -> np.ndarray:
    """Return each column's mean over the rows that have it."""
    known = (column[~np.isnan(column)] for column in inputs.T)
    return np.array([values.mean() if len(values) else 0.0 for values in known])


def filled(inputs: np.ndarray, fills: np.ndarray, blocks: tuple[Block, ...]) -> np.ndarray:
    """Put `fills` in the gaps. A waveform's gap also keeps its neighbours' distance from the mean curve."""
    gaps = np.isnan(inputs)
    rows = np.flatnonzero(gaps.any(axis=1) & fillable(gaps.sum(axis=1), inputs.shape[1]))
    if not len(rows):
        return inputs
    distances = inputs[rows] - fills
    for block in blocks:
        for curve in distances[:, block.places]:
            if len(known := np.flatnonzero(~np.isnan(curve))):
                curve[:] = np.interp(np.arange(len(curve)), known, curve[known])
    inputs = inputs.copy()
    inputs[rows] = np.where(gaps[rows], fills + np.nan_to_num(distances), inputs[rows])
    return inputs
