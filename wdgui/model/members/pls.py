"""Partial least squares: the linear model on the few directions of the inputs that covary most with the targets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wdgui.data.samples import Samples
from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.linear import Linear
from wdgui.model.members.member import DirectFit, Layer
from wdgui.model.statistics import RowWeights, relative, weights_at
from wdgui.words import counted

COMPONENTS = (1, 2, 3, 4, 6, 8, 11, 14, 18, 24)
FEWEST_INPUTS, ROWS_A_COMPONENT = 20, 3
MOST_ROWS_AN_INPUT = 40  # from which no line is more than a fortieth better than plain least squares
EXHAUSTED = 1e-9  # of the first score's size


@dataclass(frozen=True, eq=False)
class PartialLeastSquares(DirectFit):
    weights: np.ndarray  # [outputs, inputs + 1], the biases last
    components: int
    activation: str = "linear"
    share: float = 1.0

    @classmethod
    def orders(cls, rows: int, inputs: int) -> Sequence[int]:
        most = (
            min(rows // ROWS_A_COMPONENT, inputs - 1)
            if inputs >= FEWEST_INPUTS and rows < MOST_ROWS_AN_INPUT * inputs
            else 0
        )
        return [count for count in COMPONENTS if count <= most]

    @classmethod
    def fit(
        cls, likelihood: Likelihood, inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None, order: int = 1
    ) -> Self:
        rotation = _rotation(inputs, targets, weights, order)
        on_scores = likelihood.linear_weights(inputs @ rotation, targets, weights)
        return cls(
            np.column_stack([on_scores[:, :-1] @ rotation.T, on_scores[:, -1]]), order, likelihood.linear_activation
        )

    @classmethod
    def cross_validate(
        cls, likelihood: Likelihood, samples: Samples, folds: np.ndarray, orders: Sequence[int]
    ) -> Iterator[Iterable[np.ndarray]]:
        """Each order keeps the components of the one before, so they are found once."""
        parts = (samples.take(~fold) for fold in folds)
        by_fold = [samples.inputs @ _rotation(each.inputs, each.targets, each.weights, max(orders)) for each in parts]

        def predictions(fold: np.ndarray, scores: np.ndarray) -> np.ndarray:
            line = Linear.fit(likelihood, scores[~fold], samples.targets[~fold], weights_at(samples.weights, ~fold))
            return line.predict(scores[fold])

        for order in orders:
            yield [predictions(fold, scores[:, :order]) for fold, scores in zip(folds, by_fold, strict=True)]

    def describe(self) -> str:
        return f"partial least squares with {counted(self.components, 'component')}"

    @property
    def layers(self) -> tuple[Layer]:
        return (Layer(np.ascontiguousarray(self.weights[None], float), self.activation),)


def _rotation(inputs: np.ndarray, targets: np.ndarray, weights: RowWeights, count: int) -> np.ndarray:
    """Return [inputs, count], which turns centred inputs into orthonormal scores, as NIPALS finds them."""
    roots = np.sqrt(relative(weights, len(inputs)))[:, None]
    inputs, targets = (roots * (each - np.average(each, axis=0, weights=weights)) for each in (inputs, targets))
    rotation, scores = np.zeros((inputs.shape[1], count)), np.zeros((count, len(inputs)))
    moments = targets.T @ inputs
    first = 0.0
    for place in range(count):
        direction = np.linalg.svd(moments, full_matrices=False)[2][0]
        score = inputs @ direction
        shared = scores[:place] @ score
        score, direction = score - shared @ scores[:place], direction - rotation[:, :place] @ shared
        size = float(np.linalg.norm(score))
        first = first or size
        if not size > EXHAUSTED * first:
            break
        scores[place], rotation[:, place] = score / size, direction / size
        moments -= np.outer(scores[place] @ targets, scores[place] @ inputs)
    return rotation
