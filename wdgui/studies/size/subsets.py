"""Which rows validate, and which train at each size. Bundles are never cut."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.splits import hold_out
from wdgui.errors import UserError

VALIDATION_SHARE, SERIES_SHARE = 0.2, 0.3  # of one repeat; of all the repeats of a series together
HALVINGS, FEWEST_ROWS, FEWEST_BUNDLES = 3, 10, 2


@dataclass(frozen=True, eq=False)
class Repeat:
    """Row numbers: the validation rows, and nested subsets of other rows, the smallest first."""

    validation: np.ndarray
    subsets: tuple[np.ndarray, ...]


def repeats(bundles: np.ndarray, ordered: bool, count: int, rng: np.random.Generator) -> list[Repeat]:
    """Give each repeat validation rows of its own, and subsets that double in size.

    A series validates on successive blocks at its end, and trains on the rows just before each block.
    """
    bundles = np.unique(bundles, return_inverse=True)[1]
    total = bundles.max() + 1
    if ordered:
        most = total - max(count, round(SERIES_SHARE * total))
        edges = np.rint(np.linspace(most, total, count + 1))
        held = np.array([(edges[block] <= bundles) & (bundles < edges[block + 1]) for block in range(count)])
        queues = [np.arange(int(edge))[::-1] for edge in edges[:-1]]
    else:
        held = hold_out(bundles, False, count, VALIDATION_SHARE, rng)
        queues = [rng.permutation(np.unique(bundles[~rows])) for rows in held]
        most = min(map(len, queues))
    sizes = [most >> halvings for halvings in range(HALVINGS, -1, -1)]
    sizes = [size for size in sizes if size >= FEWEST_BUNDLES and size * len(bundles) >= FEWEST_ROWS * total]
    if len(sizes) < 2:
        counted = f"{len(bundles):,} training rows" + (f" in {total:,} groups" if total < len(bundles) else "")
        raise UserError(
            f"{counted} are too few to compare sizes: half of those that do not validate must make "
            f"{FEWEST_ROWS} rows, and {FEWEST_BUNDLES} groups where there are groups."
        )
    return [
        Repeat(np.flatnonzero(rows), tuple(np.flatnonzero(np.isin(bundles, queue[:size])) for size in sizes))
        for rows, queue in zip(held, queues, strict=True)
    ]
