"""How much is trained, which follows from the sizes alone, and on which rows. Groups are never cut."""

from dataclasses import dataclass, field

import numpy as np

from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.errors import UserError
from wdgui.methods.sizes import BATCH_ROWS
from wdgui.model.treatment import Treatment

VALIDATION_SHARE, SERIES_SHARE = 0.2, 0.3  # of one repeat; of all the repeats of a series together
HALVINGS, FEWEST_ROWS, FEWEST_GROUPS = 3, 10, 2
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


@dataclass(frozen=True, eq=False)
class Repeat:
    """Row numbers: the validation rows, and nested subsets of other rows, the smallest first."""

    validation: np.ndarray
    subsets: tuple[np.ndarray, ...]
    treatment: Treatment = field(default_factory=Treatment)  # of the largest subset


def repeats(grouping: Grouping, count: int, rng: np.random.Generator) -> list[Repeat]:
    """Give each repeat validation rows of its own, and subsets that double in size.

    A series validates on successive blocks at its end, and trains on the rows just before each block.
    """
    groups = np.unique(grouping.groups, return_inverse=True)[1]
    total = groups.max() + 1
    if grouping.sampling == Sampling.BLOCKS:
        most = total - max(count, round(SERIES_SHARE * total))
        edges = np.rint(np.linspace(most, total, count + 1))
        held = np.array([(edges[block] <= groups) & (groups < edges[block + 1]) for block in range(count)])
        queues = [np.arange(int(edge))[::-1] for edge in edges[:-1]]
    else:
        held = grouping.hold_out(count, VALIDATION_SHARE, rng)
        queues = [rng.permutation(np.unique(groups[~rows])) for rows in held]
        most = min(map(len, queues))
    sizes = [most >> halvings for halvings in range(HALVINGS, -1, -1)]
    sizes = [size for size in sizes if size >= FEWEST_GROUPS and size * len(groups) >= FEWEST_ROWS * total]
    if len(sizes) < 2:
        counted = f"{len(groups):,} training rows" + (f" in {total:,} groups" if total < len(groups) else "")
        raise UserError(
            f"{counted} are too few to compare sizes: half of those that do not validate must make "
            f"{FEWEST_ROWS} rows, and {FEWEST_GROUPS} groups where there are groups."
        )
    return [
        Repeat(np.flatnonzero(rows), tuple(np.flatnonzero(np.isin(groups, queue[:size])) for size in sizes))
        for rows, queue in zip(held, queues, strict=True)
    ]
