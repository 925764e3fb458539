"""The fitted model: networks whose outputs are averaged, with all that they need to take raw rows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wdgui.data.features import Features
from wdgui.data.labels import most_probable
from wdgui.data.scaling import Scaling
from wdgui.data.steps.preparation import Preparation
from wdgui.data.table import Column, Table
from wdgui.errors import UserError
from wdgui.model.ensemble import Ensemble, in_parts
from wdgui.model.network import Architecture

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

    def with_predictions(self, table: Table) -> Table:
        """Return the table with COL_predicted for each target, any COL_p_CLASS, and a note on rows that have none."""
        predicted, columns = self.predict(table), list(table.columns)
        for name, values in self._named(predicted):
            if name in table.names:
                raise UserError(f'{table.source} already has a column "{name}"; rename or remove it.')
            columns.append(Column(name, values))
        lacking = np.isnan(predicted[:, 0]).sum()
        cause = "an input is missing" + (", or the lags reach across the start or a gap" if self.features.lags else "")
        cause += ", or a category is not among the training data's" if self.features.categories else ""
        if lacking == len(table):
            raise UserError(f"No row of {table.source} can be predicted: in each, {cause}.")
        notes = (f"{lacking:,} of {len(table):,} rows have no prediction: {cause}.",) if lacking else ()
        return Table(table.source, tuple(columns), table.notes + notes)

    def _named(self, predicted: np.ndarray) -> list[tuple[str, np.ndarray]]:
        targets, classes = self.features.targets, self.features.classes
        if not classes:
            return list(zip((f"{target}_predicted" for target in targets), predicted.T, strict=True))
        probabilities = zip((f"{targets[0]}_p_{label}" for label in classes), predicted.T, strict=True)
        return [(f"{targets[0]}_predicted", most_probable(predicted, classes)), *probabilities]

    def scaled(self, inputs: np.ndarray) -> np.ndarray:
        """Return what the networks are fed for raw inputs."""
        return self.input_scaling.apply(self.preparation.apply(inputs))

    def predict_values(self, inputs: np.ndarray) -> np.ndarray:
        """Predict from raw inputs, [rows, inputs], in the order of the training columns."""
        return in_parts(self._predict_part, inputs)[0]

    def _predict_part(self, inputs: np.ndarray) -> tuple[np.ndarray]:
        mean, _ = self.ensemble.moments(self.scaled(inputs), spread=False)
        return (self.target_scaling.undo(mean),)
