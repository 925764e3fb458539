"""Networks of one shape, whose outputs are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wdgui.model.members.member import Layer, Member
from wdgui.model.network import Architecture
from wdgui.model.threads import PART_VALUES
from wdgui.settings.model import ACTIVATIONS
from wdgui.words import counted, joined


@dataclass(frozen=True, eq=False)
class Committee(Member):
    architecture: Architecture
    weights: np.ndarray  # [networks, weights]
    share: float = 1.0

    def describe(self) -> str:
        hidden = self.architecture.hidden
        layers = f"{'hidden layers' if hidden[1:] else 'a hidden layer'} of {joined(map(str, hidden))}"
        return f"{counted(self.count, 'network')} with {layers} {ACTIVATIONS[self.architecture.activation]} units"

    @property
    def count(self) -> int:
        return len(self.weights)

    @property
    def outputs(self) -> int:
        return self.architecture.outputs

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        shape = self.architecture
        matrices = map(np.ascontiguousarray, shape.layers(np, self.weights.astype(float)))
        return tuple(map(Layer, matrices, [shape.activation] * len(shape.hidden) + [shape.output_activation]))

    def out_of_fold(self, inputs: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Predict each row by the networks whose fold it is in, [networks, rows]; NaN if there is none."""
        total = np.zeros((len(inputs), self.outputs))
        for weights, fold in zip(self.weights, folds, strict=True):
            network, rows = replace(self, weights=weights[None]), np.flatnonzero(fold)
            for some in np.array_split(rows, 1 + len(rows) * inputs.shape[1] // PART_VALUES):
                total[some] += network.predict(inputs[some])
        return total / np.where(folds.any(axis=0), folds.sum(axis=0), np.nan)[:, None]

    @property
    def stacking_key(self) -> Architecture:
        return self.architecture

    def stacked(self, others: Sequence[Self]) -> Self:
        return replace(self, weights=np.vstack([each.weights for each in (self, *others)]))
