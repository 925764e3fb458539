"""Partial least squares: the linear model on the few directions of the inputs that covary most with the targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wdgui.model.likelihoods import Likelihood
from wdgui.model.members.member import DirectFit, Layer
from wdgui.model.statistics import RowWeights, relative
from wdgui.words import counted

COMPONENTS = (1, 2, 3, 4, 6, 8, 11, 14, 18, 24)
FEWEST_INPUTS, ROWS_A_COMPONENT = 20, 3
EXHAUSTED = 1e-9  # of the first score's size


@dataclass(frozen=True, eq=False)
class PartialLeastSquares(DirectFit):
    weights: np.ndarray  # [outputs, inputs + 1], the biases last
    components: int
    activation: str = "linear"
    share: float = 1.0

    @classmethod
    def orders(cls, rows: int, inputs: int) -> Sequence[int]:
        most = min(rows // ROWS_A_COMPONENT, inputs - 1) if inputs >= FEWEST_INPUTS else 0
        return [count for count in COMPONENTS if count <= most]

    @classmethod
    def fit(
        cls, likelihood: Likelihood, inputs: np.ndarray, targets: np.ndarray, weights: RowWeights = None, order: int = 1
    ) -> Self:
        roots = np.sqrt(relative(weights, len(inputs)))[:, None]
        x, y = (roots * (each - np.average(each, axis=0, weights=weights)) for each in (inputs, targets))
        rotation = _rotation(x, y, order)
        on_scores = likelihood.linear_weights(inputs @ rotation, targets, weights)
        return cls(
            np.column_stack([on_scores[:, :-1] @ rotation.T, on_scores[:, -1]]), order, likelihood.linear_activation
        )

    def describe(self) -> str:
        return f"partial least squares with {counted(self.components, 'component')}"

    @property
    def layers(self) -> tuple[Layer]:
        return (Layer(np.ascontiguousarray(self.weights[None], float), self.activation),)


def _rotation(inputs: np.ndarray, targets: np.ndarray, count: int) -> np.ndarray:
    """Return [inputs, count], which turns centred inputs into orthonormal scores, as NIPALS finds them."""
    rotation, scores = np.zeros((inputs.shape[1], count)), np.zeros((len(inputs), count))
    first = 0.0
    for place in range(count):
        direction = np.linalg.svd(inputs.T @ targets, full_matrices=False)[0][:, 0]
        score = inputs @ direction
        shared = scores.T @ score
        score, direction = score - scores @ shared, direction - rotation @ shared
        size = float(np.linalg.norm(score))
        first = first or size
        if not size > EXHAUSTED * first:
            break
        scores[:, place], rotation[:, place] = score / size, direction / size
        targets = targets - np.outer(scores[:, place], scores[:, place] @ targets)
    return rotation
