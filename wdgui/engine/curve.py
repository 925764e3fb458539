"""Recording a population's errors, weight norm and λ, in memory that grows with the logarithm of the epochs."""

from collections.abc import Iterable

import numpy as np

from wdgui.run.history import Curve

ENTRIES_EACH_DOUBLING = 64


def granule(count: int, least: int, parts: int = 8) -> int:
    """Return the power of two that divides the octave of `count` into `parts`, but at least `least`."""
    return max(least, (1 << count.bit_length()) // (2 * parts))


def _due(epochs: Iterable[int]) -> np.ndarray:
    return np.array([epoch % granule(epoch, 1, ENTRIES_EACH_DOUBLING) == 0 for epoch in epochs])


class CurveRecorder:
    """Keeps the means over networks at fixed epochs, and at the latest one, for each of some equal groups."""

    def __init__(self, error_divisor: int, groups: int = 1) -> None:
        self._divisor, self._groups = error_divisor, groups
        self._kept = self._latest = np.empty((0, 5, groups))

    def add(self, first_epoch: int, log: np.ndarray) -> None:
        """Take [epochs, 4, networks]: E₀ on the training rows, the same on the validation rows, ‖W‖² and λ."""
        epochs = range(first_epoch, first_epoch + len(log))
        due = _due(epochs)
        entries = log.astype(float).reshape(len(log), 4, self._groups, -1)
        entries[:, :2] *= 2 / self._divisor
        entries[:, 2] **= 0.5
        finite = np.isfinite(entries).all(axis=1, keepdims=True)
        means = entries.sum(axis=3, where=finite) / np.maximum(finite.sum(axis=3), 1)
        rows = np.hstack([np.tile(np.reshape(epochs, (-1, 1, 1)), self._groups), means])
        self._kept, self._latest = np.vstack([self._kept, rows[due]]), rows[-1:][~due[-1:]]

    def restore(self, curve: Curve) -> None:
        """Go on from what `curve` gave for a single group."""
        rows = np.stack([curve.epochs, curve.training, curve.validation, curve.weight_norm, curve.lambda_], axis=1)
        due = _due(curve.epochs.tolist())
        self._kept, self._latest = rows[due, :, None], rows[~due, :, None]

    def curve(self, name: str, group: int = 0) -> Curve:
        epochs, training, validation, norm, lambda_ = np.vstack([self._kept, self._latest])[:, :, group].T
        return Curve(name, epochs.astype(int), training, validation, norm, lambda_)
