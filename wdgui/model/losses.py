"""Each row's cross-entropy, under the name that the window knows."""

import numpy as np

from wdgui.model.classification import cross_entropies


def row_errors(predicted: np.ndarray, measured: np.ndarray, _: bool) -> np.ndarray:
    return cross_entropies(predicted, measured)
