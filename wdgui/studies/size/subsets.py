"""Which rows validate, and which train at each size. Groups are never cut."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.errors import UserError

VALIDATION_SHARE, SERIES_SHARE = 0.2, 0.3  # of one repeat; of all the repeats of a series together
HALVINGS, FEWEST_ROWS, FEWEST_GROUPS = 3, 10, 2


@dataclass(frozen=True, eq=False)
class Repeat:
    """Row numbers: the validation rows, and nested subsets of other rows, the smallest first."""

    validation: np.ndarray
    subsets: tuple[np.ndarray, ...]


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
