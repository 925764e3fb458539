"""The likelihood's linear model: a linear fit or a logistic regression."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wdgui.data.samples import Samples
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.member import DirectFit, Layer
from wdgui.model.network import SOFTMAX
from wdgui.model.statistics import RowWeights

NAMES = {"linear": "a linear fit", SOFTMAX: "a logistic regression"}


@dataclass(frozen=True, eq=False)
class Linear(DirectFit):
    weights: np.ndarray  # [outputs, inputs + 1], the biases last
    activation: str = "linear"
    share: float = 1.0

    @classmethod
    def fit(
        cls, likelihood: Likelihood, inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None, order: int = 0
    ) -> Self:
        return cls(likelihood.linear_weights(inputs, targets, weights), likelihood.linear_activation)

    @classmethod
    def cross_validate(
        cls, likelihood: Likelihood, samples: Samples, folds: np.ndarray, orders: Sequence[int]
    ) -> Iterator[Iterable[np.ndarray]]:
        yield likelihood.baseline_in_folds(samples.inputs, samples.targets, folds, samples.weights)

    def describe(self) -> str:
        return NAMES[self.activation]

    @property
    def layers(self) -> tuple[Layer]:
        return (Layer(np.ascontiguousarray(self.weights[None], float), self.activation),)
