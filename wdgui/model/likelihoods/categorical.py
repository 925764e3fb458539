"""Classes: the cross-entropy of a softmax."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wdgui.data.columns.classes import most_probable
from wdgui.data.dataset import Dataset
from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.model.baselines.logistic import choose_penalty, logistic_fit, logistic_fold
from wdgui.model.classification import Classification, are_right, cross_entropies
from wdgui.model.likelihoods.likelihood import Likelihood, TargetKind
from wdgui.model.network import SOFTMAX, Array, log_softmax, sum_over
from wdgui.model.statistics import RowWeights
from wdgui.model.working_point import WorkingPoint, votes
from wdgui.settings import Settings


@dataclass(frozen=True)
class Categorical(Likelihood):
    """The one target is coded one-hot, and the outputs are the classes' probabilities."""

    working_point: WorkingPoint | None = None  # without one, a row's label is its likeliest class

    kind = TargetKind.CLASSES
    loss_name = "the mean cross-entropy"
    error_name = "Cross-entropy"
    error_power = 1
    linear_activation = SOFTMAX
    target_transforms = ()
    has_intervals = False

    @classmethod
    def suits(cls, features: Features, settings: Settings) -> bool:
        return bool(features.classes)

    def check(self, settings: Settings) -> None:
        if (method := settings.regularization.traits).assumes_gaussian:
            message = f"{method.label} assumes Gaussian noise, which classes lack; choose another method."
            raise UserError(message, "method")
        if settings.model.output_activation != "linear":
            raise UserError(
                "For classes the outputs are always a softmax; leave Output at its default.", "output_activation"
            )

    def output_activation(self, chosen: str) -> str:
        return SOFTMAX

    def strata(self, measured: np.ndarray) -> np.ndarray:
        return measured.argmax(axis=1)

    def loss_gradient(
        self, xp: Any, activation: str, sums: Array, targets: Array, weights: Array
    ) -> tuple[Array, Array]:
        logs = log_softmax(xp, sums)
        return -sum_over(xp, targets * logs, axis=1), (xp.exp(logs) - targets) * weights[:, None]

    def curvature_roots(self, xp: Any, activation: str, sums: Array, weights: Array) -> Iterator[Array]:
        """The curvature is Σ pᵢ(eᵢ − p)(eᵢ − p)ᵀ, for probabilities p and unit vectors eᵢ."""
        chances = xp.exp(log_softmax(xp, sums))
        units = xp.eye(sums.shape[1], dtype=sums.dtype)
        for output in range(sums.shape[1]):
            yield xp.sqrt(chances[:, output, None]) * (units[:, output, None] - chances) * xp.sqrt(weights)[:, None]

    def error_divisor(self, outputs: int) -> int:
        return 2

    def errors(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        return cross_entropies(predicted, measured)[:, None]

    def linear_weights(self, inputs: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> np.ndarray:
        return logistic_fit(inputs, _weighted(measured, weights))

    def baseline(
        self, inputs: np.ndarray, measured: np.ndarray, fold: np.ndarray, weights: RowWeights = None
    ) -> np.ndarray:
        return logistic_fold(inputs, _weighted(measured, weights), fold)

    def baseline_in_folds(
        self, inputs: np.ndarray, measured: np.ndarray, folds: np.ndarray, weights: RowWeights = None
    ) -> Iterator[np.ndarray]:
        targets = _weighted(measured, weights)
        penalty = choose_penalty(inputs, targets)
        return (logistic_fold(inputs, targets, fold, penalty) for fold in folds)

    def row_scores(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        return are_right(votes(predicted, self.working_point), measured)[:, None]

    def scores(self, predicted: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> tuple[float, ...]:
        return (float(np.average(self.row_scores(predicted, measured)[:, 0], weights=weights)),)

    def results(
        self,
        dataset: Dataset,
        predicted: np.ndarray,
        baseline: np.ndarray,
        folds: np.ndarray,
        weights: RowWeights = None,
    ) -> tuple[Classification]:
        return (Classification.of(dataset, predicted, baseline, folds, weights),)

    def decode(self, features: Features, predicted: np.ndarray) -> np.ndarray:
        return most_probable(votes(predicted, self.working_point), features.classes)[:, None]

    def outputs(self, features: Features) -> list[tuple[str, str]]:
        return [(f"{features.targets[0]}_p_{label}", "probability") for label in features.classes]

    def output_columns(
        self, features: Features, predicted: np.ndarray, low: np.ndarray, high: np.ndarray
    ) -> dict[str, np.ndarray]:
        chances = {name: column for (name, _), column in zip(self.outputs(features), predicted.T, strict=True)}
        return {f"{features.targets[0]}_predicted": self.decode(features, predicted)[:, 0]} | chances


def _weighted(measured: np.ndarray, weights: RowWeights) -> np.ndarray:
    return measured if weights is None else measured * (weights / weights.mean())[:, None]
