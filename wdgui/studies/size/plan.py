"""How much is trained. It follows from the sizes alone, and one plan serves all subsets."""

from dataclasses import dataclass

import numpy as np

from wdgui.methods.sizes import BATCH_ROWS
from wdgui.studies.size.subsets import HALVINGS

HIDDEN = (16,)
SMALL = 300_000  # weights × rows
WORK = 2e11  # weights × rows × networks × epochs, in the whole comparison


@dataclass(frozen=True)
class SizePlan:
    repeats: int
    folds: int  # networks at each λ, each holding out a fold of the subset
    log_penalties: tuple[float, ...]  # of λ × rows: the penalty stands for a prior, which weighs less against more rows

    @classmethod
    def of(cls, weights: int, rows: int) -> "SizePlan":
        if weights * rows <= SMALL:
            return cls(5, 5, (-4, -3, -2, -1.3, -0.7, -0.2, 0.4, 1))
        return cls(3, 1, (-1.5, -0.3, 0.7) if rows >= BATCH_ROWS else (-3, -1.5, -0.5, 0.3, 1))

    def epochs(self, weights: int, rows: int, in_batches: bool) -> int:
        """Give each size the same work, so that mini-batches make as many updates on few rows as on many."""
        networks = (HALVINGS + 1) * self.repeats * self.folds * (1 + len(self.log_penalties))
        return int(np.clip(WORK / (networks * weights * rows), 8 if in_batches else 100, 300))
