"""How far each measured curve lies from the others: within their principal components, and beside them."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.model.model import Model
from wdgui.tables.waveforms import spread_rows

MOST_FITTED, MOST_COMPONENTS, ROWS_A_COMPONENT = 250, 10, 5
EXPLAINED = 0.99  # of the variance
VALUES_AT_ONCE = 2_000_000
FOLDS = 5
ODD = 2  # times the distance that nine in ten of the training curves stay within


@dataclass(frozen=True, eq=False)
class CurveMap:
    """Each distance is [rows]. It is of the first waveform, as measured."""

    score_distance: np.ndarray  # the root of Hotelling's T²
    residue: np.ndarray  # the RMS of what the components leave: the root of Q over the samples
    limits: tuple[float, float]  # of each, beyond which a curve is odd

    @property
    def odd(self) -> np.ndarray:
        """Return the places of the odd curves, the oddest first."""
        excess = np.maximum(self.score_distance / self.limits[0], self.residue / self.limits[1])
        places = np.flatnonzero(excess > 1)
        return places[np.argsort(-excess[places])]


def curve_map(dataset: Dataset, model: Model) -> CurveMap:
    """Measure each curve by the components of other training curves, so that an odd one cannot explain itself."""
    block = dataset.features.waveforms[0]

    def curves(rows: np.ndarray) -> np.ndarray:
        return model.complete(dataset.inputs_at(rows))[:, block.places]

    trained, distances = np.flatnonzero(~dataset.test), np.zeros((len(dataset.rows), 2))
    sample = trained[spread_rows(len(trained), MOST_FITTED)]
    sampled, folds = curves(sample), np.arange(len(dataset.rows)) % FOLDS
    folds[sample] = np.arange(len(sample)) % FOLDS
    count = _component_count(sampled)
    for fold in range(min(FOLDS, len(folds))):
        fitted, own = sampled[folds[sample] != fold], np.flatnonzero(folds == fold)
        mean = fitted.mean(axis=0)
        _, singular, axes = np.linalg.svd(fitted - mean, full_matrices=False)
        spreads = np.maximum(singular[:count] / np.sqrt(len(fitted)), np.finfo(float).eps * (singular[0] or 1))
        for rows in np.array_split(own, 1 + len(own) * dataset.features.width // VALUES_AT_ONCE):
            centred = curves(rows) - mean
            scores = centred @ axes[:count].T
            distances[rows, 0] = np.linalg.norm(scores / spreads, axis=1)
            distances[rows, 1] = np.sqrt(np.mean((centred - scores @ axes[:count]) ** 2, axis=1))
    rounding = 1e-6, 1e-6 * (np.abs(sampled).max() or 1)
    score_limit, residue_limit = np.maximum(ODD * np.quantile(distances[trained], 0.9, axis=0), rounding).tolist()
    return CurveMap(distances[:, 0], distances[:, 1], (score_limit, residue_limit))


def _component_count(curves: np.ndarray) -> int:
    variances = np.cumsum(np.linalg.svd(curves - curves.mean(axis=0), compute_uv=False) ** 2)
    needed = 1 + int(np.searchsorted(variances, EXPLAINED * variances[-1]))
    return max(1, min(needed, MOST_COMPONENTS, len(curves) // ROWS_A_COMPONENT, curves.shape[1] // 2))
