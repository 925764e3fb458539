"""The rows that a method learns from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wdgui.data.splits.grouping import Grouping


@dataclass(frozen=True, eq=False)
class Samples:
    """Transformed `inputs` and `targets`, [rows, columns]. Without `weights`, all rows count alike."""

    inputs: np.ndarray
    targets: np.ndarray
    grouping: Grouping
    weights: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.grouping.groups)

    def take(self, rows: np.ndarray) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(self.inputs[rows], self.targets[rows], self.grouping.take(rows), weights)

    @property
    def validation_targets(self) -> np.ndarray:
        """Return the targets of the rows that folds hold out: all but a sweep's ends."""
        return self.targets[self.grouping.testable]

    @property
    def validation_weights(self) -> np.ndarray | None:
        return None if self.weights is None else self.weights[self.grouping.testable]

    @property
    def validation_groups(self) -> int:
        return len(np.unique(self.grouping.groups[self.grouping.testable]))
