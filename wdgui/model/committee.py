"""The fitted model: networks whose outputs are averaged, with all that they need to take raw rows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wdgui.data.features import Features
from wdgui.model.ensemble import Ensemble, in_parts
from wdgui.model.network import Architecture
from wdgui.model.transforms.preparation import Preparation
from wdgui.model.transforms.scaling import Scaling
from wdgui.tables.table import Table

BLOCK_VALUES = 100_000  # unit values computed at a time: they stay in the cache


@dataclass(frozen=True, eq=False)
class Committee:
    """Networks of one shape, on standardised values. `weights` is [networks, weights]."""

    architecture: Architecture
    weights: np.ndarray
    share: float = 1.0  # of the model's prediction

    def predict(self, inputs: np.ndarray, voters: np.ndarray | None = None) -> np.ndarray:
        """Return the mean output, [rows, targets].

        With `voters`, [networks, rows], only the networks marked for a row count; a row with none gets NaN.
        """
        weights = self.weights.astype(float)
        block = max(64, BLOCK_VALUES // (len(weights) * max(self.architecture.hidden, default=1)))
        mean = np.empty((len(inputs), self.architecture.outputs))
        for start in range(0, len(inputs), block):
            rows = slice(start, start + block)
            outputs = self.architecture.outputs_of(weights, inputs[rows])
            if voters is None:
                mean[rows] = outputs.mean(axis=0)
            else:
                votes = voters[:, rows, None]
                mean[rows] = (outputs * votes).sum(axis=0) / np.where(votes.any(axis=0), votes.sum(axis=0), np.nan)
        return mean


@dataclass(frozen=True, eq=False)
class Model:
    """Owns its feature steps and scaling, so that no prediction can forget one."""

    features: Features
    input_scaling: Scaling
    target_scaling: Scaling
    committees: tuple[Committee, ...]
    preparation: Preparation = field(default_factory=Preparation)

    @property
    def committee(self) -> Committee:
        """Return the first committee: the only one, or in a blend the one whose shape and λ are reported."""
        return self.committees[0]

    @cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.committees)

    def predict(self, table: Table) -> np.ndarray:
        """Return [rows, targets] in the targets' units; NaN for a row whose inputs are incomplete."""
        return self.predict_values(self.features.input_values(table))

    def scaled(self, inputs: np.ndarray) -> np.ndarray:
        """Return what the networks are fed for raw inputs."""
        return self.input_scaling.apply(self.preparation.apply(inputs))

    def predict_values(self, inputs: np.ndarray) -> np.ndarray:
        """Predict from raw inputs, [rows, inputs], in the order of the training columns."""
        return in_parts(self._predict_part, inputs)[0]

    def _predict_part(self, inputs: np.ndarray) -> tuple[np.ndarray]:
        mean, _ = self.ensemble.moments(self.preparation.apply(inputs), spread=False, scaling=self.input_scaling)
        return (self.target_scaling.undo(mean),)
