"""The kinds of wide network that Auto races, and their first weights."""

from dataclasses import dataclass

import numpy as np

from wdgui.methods.trainer import Trainer
from wdgui.model.members import Linear
from wdgui.model.members.wide import SCALE_PACE, WAVE_PACE, WideArchitecture
from wdgui.model.transforms import Scaling

MONOTONE = 0.1  # the frequency of each input's first feature, which has under half a period
GENTLE, DAMPING = 0.3, 0.6  # a feature of a higher frequency starts out weaker, by this power of it
RIDGE = 1e-4  # of the correlations, in whitening
SCALE_DECAY = 0.25  # over λ, so that useless features fade
WARP_ROWS, WARP_CENTRES, WARP_WIDTHS = 400, (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1), (1, 1.5, 2, 4)


@dataclass(frozen=True)
class Entrant:
    highest: float  # of the first frequencies, in periods for each standard deviation of a warped input
    at_thousand: float  # its first λ on a thousand rows
    linear_path: bool = False
    whitened: bool = False  # for inputs that are nearly collinear

    def lambda_on(self, rows: int) -> float:
        return self.at_thousand * (1000 / rows) ** 0.4

    def first_weights(
        self, trainer: Trainer, shape: WideArchitecture, warp: np.ndarray, folds: np.ndarray
    ) -> np.ndarray:
        """Return [folds, weights]. A linear path is fitted without the fold, and the network learns what it leaves."""
        likelihood, rng, weights = trainer.likelihood, trainer.rng, np.zeros((len(folds), shape.size))
        mixing = _mixing(np.tanh(warp[0] * trainer.samples.inputs + warp[1]), self.whitened)
        for own, fold in zip(weights, folds, strict=True):
            parts = shape.parts(np, own)
            places = np.maximum(np.arange(shape.features)[:, None] - rng.random(parts.frequency.shape), 0)
            frequencies = MONOTONE * (self.highest / MONOTONE) ** (places / max(shape.features - 1, 1))
            parts.frequency[:] = frequencies / WAVE_PACE
            parts.phase[:, 1:] = rng.random(parts.phase[:, 1:].shape) / WAVE_PACE
            parts.scale[:] = np.minimum(GENTLE / frequencies, 1) ** DAMPING / SCALE_PACE
            parts.warp[:, :, 0], parts.mixing[:], parts.gain[:] = warp, mixing, 1
            for matrix in parts.matrices:
                matrix[:] = rng.normal(0, matrix.shape[1] ** -0.5, matrix.shape)
            parts.matrices[-1] *= 0.1
            if self.linear_path:
                rows = trainer.samples.take(~fold)
                line = Linear.fit(likelihood, rows.inputs, rows.targets, rows.weights)
                errors = likelihood.errors(line.predict(rows.inputs), rows.targets)
                parts.path[:] = line.weights
                parts.gain[:, 0] = np.sqrt(np.average(errors, axis=0, weights=rows.weights))
        return weights


ENTRANTS = (
    Entrant(12, 0.2),
    Entrant(3, 0.2),
    Entrant(0.7, 0.1, linear_path=True),
    Entrant(0.7, 0.1),
    Entrant(0.7, 0.1, whitened=True),
)


def decay_factors(shape: WideArchitecture) -> np.ndarray:
    """Return each weight's decay over λ."""
    factors = np.zeros(shape.size)
    parts = shape.parts(np, factors)
    parts.scale[:] = SCALE_DECAY
    for matrix in parts.matrices:
        matrix[:] = 1
    return factors


def warp_for(inputs: np.ndarray) -> np.ndarray:
    """Return [2, inputs]: for each input, a and b of the tanh(ax + b) that is most like its ranks."""
    columns = np.quantile(inputs, np.linspace(0, 1, WARP_ROWS), axis=0, method="nearest").T
    return np.array([_warp_of(column) for column in columns]).T


def _warp_of(column: np.ndarray) -> np.ndarray:
    if not np.ptp(column):
        return np.zeros(2)
    ranks = np.searchsorted(column, column) + np.searchsorted(column, column, side="right")
    centres, widths = (each.ravel() for each in np.meshgrid(np.quantile(column, WARP_CENTRES), WARP_WIDTHS))
    slopes = 1 / (widths * column.std())
    warped = np.tanh(slopes[:, None] * (column - centres[:, None]))
    best = np.argmax(np.corrcoef(ranks, warped)[0, 1:] + 1e-3 * np.log(widths))  # of equals, the gentlest
    return slopes[best] * np.array([1, -centres[best]])


def _mixing(warped: np.ndarray, whitened: bool) -> np.ndarray:
    """Return [inputs, inputs + 1], which standardises the warped inputs, and may whiten them too (ZCA)."""
    scaling = Scaling.of(warped)
    matrix = np.diag(1 / scaling.scale)
    if whitened:
        standard = scaling.apply(warped)
        variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
        matrix = axes / np.sqrt(variances + RIDGE) @ axes.T @ matrix
    return np.column_stack([matrix, -matrix @ scaling.mean])
