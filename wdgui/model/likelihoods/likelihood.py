"""What every likelihood provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, ClassVar

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.features import Features
from wdgui.data.samples import Samples
from wdgui.model.network import Array
from wdgui.model.statistics import RowWeights, relative
from wdgui.model.transforms import Transform
from wdgui.settings import Settings


class TargetKind(StrEnum):
    """What a likelihood predicts: the key of the tables of sentences, plots and search grids."""

    NUMBERS = "numbers"
    CLASSES = "classes"


class Likelihood(ABC):
    """A loss with its derivatives, and the scores, baseline and output columns that go with it.

    `predicted` and `measured` are [rows, outputs]. The methods that take `xp`, which is NumPy or TensorFlow, take
    arrays as the engine has them: [networks, outputs, rows], and row weights [networks, rows].
    """

    kind: ClassVar[TargetKind]
    loss_name: ClassVar[str]  # as in "training minimised …"
    error_name: ClassVar[str]  # of a mean error to the power `error_power`, which is how it is shown
    error_power: ClassVar[float]
    linear_activation: ClassVar[str]  # of the outputs of a linear model
    target_transforms: ClassVar[Sequence[type[Transform]]]
    has_intervals: ClassVar[bool]

    @classmethod
    @abstractmethod
    def suits(cls, features: Features, settings: Settings) -> bool: ...

    def check(self, settings: Settings) -> None:  # noqa: B027
        """Refuse the settings that it cannot be trained with."""

    def output_activation(self, chosen: str) -> str:
        """Return the networks' output activation, given the one in the settings."""
        return chosen

    def strata(self, measured: np.ndarray) -> np.ndarray | None:
        """Return a number for each row, by which folds are stratified; or None."""
        return None

    @abstractmethod
    def loss_gradient(
        self, xp: Any, activation: str, sums: Array, targets: Array, weights: Array
    ) -> tuple[Array, Array]:
        """Return each row's loss, [networks, rows], and the gradient of their weighted sum by the outputs' sums."""

    @abstractmethod
    def curvature_roots(self, xp: Any, activation: str, sums: Array, weights: Array) -> Iterator[Array]:
        """Yield vectors whose outer products add up to each row's weighted Gauss–Newton curvature by the sums."""

    @abstractmethod
    def error_divisor(self, outputs: int) -> int:
        """Return what twice the mean loss is divided by to give `mean_error`."""

    @abstractmethod
    def errors(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        """Return the errors that the methods compare, [rows, targets]."""

    def row_errors(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        return self.errors(predicted, measured).mean(axis=1)

    def mean_error(self, predicted: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> float:
        return float(np.average(self.row_errors(predicted, measured), weights=weights))

    def validation_errors(self, predicted: np.ndarray, samples: Samples) -> np.ndarray:
        """Return each validation row's error, times its relative weight."""
        errors = self.row_errors(predicted, samples.validation_targets)
        return errors * relative(samples.validation_weights, len(errors))

    def magnitudes(self, measured: np.ndarray) -> np.ndarray:
        """Return what to divide each target by, so that its errors cannot overflow."""
        return np.ones(1)

    def spreads(self, measured: np.ndarray) -> np.ndarray:
        """Return the size against which a change of each output is judged."""
        return np.ones(1)

    @abstractmethod
    def linear_weights(self, inputs: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> np.ndarray:
        """Fit the linear model, and return its weights [outputs, inputs + 1], the biases last."""

    @abstractmethod
    def baseline(
        self, inputs: np.ndarray, measured: np.ndarray, fold: np.ndarray, weights: RowWeights = None
    ) -> np.ndarray:
        """Predict the rows marked in `fold` by the linear model of the others."""

    def baseline_in_folds(
        self, inputs: np.ndarray, measured: np.ndarray, folds: np.ndarray, weights: RowWeights = None
    ) -> Iterator[np.ndarray]:
        """Yield the `baseline` of each fold. They may share choices made on all rows, so no fold is a test."""
        return (self.baseline(inputs, measured, fold, weights) for fold in folds)

    @abstractmethod
    def row_scores(self, predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
        """Return [rows, targets]: what each row adds to the headline score."""

    @abstractmethod
    def scores(self, predicted: np.ndarray, measured: np.ndarray, weights: RowWeights = None) -> tuple[float, ...]:
        """Return each target's headline score."""

    @abstractmethod
    def results(
        self,
        dataset: Dataset,
        predicted: np.ndarray,
        baseline: np.ndarray,
        folds: np.ndarray,
        weights: RowWeights = None,
    ) -> tuple[Any, ...]:
        """Return a record for each target: its score on the rows in `folds`, with 95% limits, beside the baselines'."""

    @abstractmethod
    def decode(self, features: Features, predicted: np.ndarray) -> np.ndarray:
        """Return the value or the label of each target, [rows, targets]."""

    @abstractmethod
    def outputs(self, features: Features) -> list[tuple[str, str]]:
        """Return the name and unit of each output."""

    @abstractmethod
    def output_columns(
        self, features: Features, predicted: np.ndarray, low: np.ndarray, high: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return the columns that a table gains, by name. `low` and `high` are the 95% limits."""
