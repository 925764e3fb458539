"""Numbers with Gaussian noise: least squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.features import Features
from wdgui.model.baselines.linear import line_weights, linear_fold
from wdgui.model.likelihoods.likelihood import Likelihood, TargetKind
from wdgui.model.network import ACTIVATIONS, Array, sum_over
from wdgui.model.statistics import RowWeights, bootstrap, rms, weights_at
from wdgui.model.transforms import TARGET_TRANSFORMS
from wdgui.settings import Settings


@dataclass(frozen=True)
class Score:
    """The root-mean-square errors of one target, in its units. `low` and `high` bound `rmse` at 95%."""

    target: str
    unit: str
    rmse: float
    low: float  # NaN where the rows are all one group
    high: float
    linear: float
    last_value: float | None = None  # for a series: repeating the latest known value
    simple: str = ""  # the simple model that cross-validates best, on the scales and weights that the model has
    simple_rmse: float | None = None


@dataclass(frozen=True)
class Gaussian(Likelihood):
    """A row's loss is half the sum of its squared residuals."""

    kind = TargetKind.NUMBERS
    loss_name = "half the mean over rows of the squared error"
    error_name = "RMSE"
    error_power = 0.5
    linear_activation = "linear"
    target_transforms = TARGET_TRANSFORMS
    has_intervals = True

    @classmethod
    def suits(cls, features: Features, settings: Settings) -> bool:
        return True

    def loss_gradient(
        self, xp: Any, activation: str, sums: Array, targets: Array, weights: Array
    ) -> tuple[Array, Array]:
        function, slope = ACTIVATIONS[activation]
        outputs = function(xp, sums)
        residuals = outputs - targets
        return sum_over(xp, residuals * residuals, axis=1) / 2, residuals * weights[:, None] * slope(xp, outputs)

    def curvature_roots(self, xp: Any, activation: str, sums: Array, weights: Array) -> Iterator[Array]:
        function, slope = ACTIVATIONS[activation]
        units = xp.eye(sums.shape[1], dtype=sums.dtype)
        for output in range(sums.shape[1]):
            yield units[:, output, None] * xp.sqrt(weights)[:, None] * slope(xp, function(xp, sums))

    def error_divisor(self, outputs: int) -> int:
        return outputs

    def errors(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        return (predicted - measured) ** 2

    def magnitudes(self, measured: np.ndarray) -> np.ndarray:
        return np.abs(measured).max(axis=0).clip(min=np.finfo(float).tiny)

    def spreads(self, measured: np.ndarray) -> np.ndarray:
        return measured.std(axis=0)

    def linear_weights(self, inputs: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> np.ndarray:
        return line_weights(inputs, measured, weights)

    def baseline(
        self, inputs: np.ndarray, measured: np.ndarray, fold: np.ndarray, weights: RowWeights = None
    ) -> np.ndarray:
        return linear_fold(inputs, measured, fold, weights)

    def row_scores(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return (predicted - measured) ** 2

    def scores(self, predicted: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> tuple[float, ...]:
        return tuple(rms(residuals, weights) for residuals in (predicted - measured).T)

    def results(
        self,
        dataset: Dataset,
        predicted: np.ndarray,
        baseline: np.ndarray,
        folds: np.ndarray,
        weights: RowWeights = None,
    ) -> tuple[Score, ...]:
        features, scores = dataset.features, []
        scored = np.logical_or.reduce(folds)
        weights = weights_at(weights, scored)
        for index, (name, unit) in enumerate(zip(features.targets, dataset.target_units, strict=True)):
            measured = dataset.targets[scored, index]
            residuals = predicted[scored, index] - measured
            low, high = bootstrap(residuals, dataset.grouping.groups[scored], dataset.in_blocks, weights)
            last_value = None
            if features.lags and name in features.inputs:
                latest = dataset.inputs[scored, features.layout.starts[features.inputs.index(name)]]
                last_value = rms(latest - measured, weights)
            line = rms(baseline[scored, index] - measured, weights)
            scores.append(Score(name, unit, rms(residuals, weights), low, high, line, last_value))
        return tuple(scores)

    def decode(self, features: Features, predicted: np.ndarray) -> np.ndarray:
        return predicted

    def outputs(self, features: Features) -> list[tuple[str, str]]:
        return list(zip(features.targets, features.target_units, strict=True))

    def output_columns(
        self, features: Features, predicted: np.ndarray, low: np.ndarray, high: np.ndarray
    ) -> dict[str, np.ndarray]:
        kinds = {"predicted": predicted, "low": low, "high": high}
        return {f"{name}_{kind}": kinds[kind][:, n] for n, name in enumerate(features.targets) for kind in kinds}
