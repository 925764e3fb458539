"""Where a dataset's rows lie: in their files, and beside another dataset's."""

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.tables.table import Table


def locate(dataset: Dataset, place: int) -> tuple[Table, int]:
    """Return the table, and the row in it, that the dataset's row `place` came from."""
    row, first = int(dataset.rows[place]), len(dataset.table)
    return (dataset.table, row) if row < first else (dataset.tables[-1], row - first)


def comparable(one: Dataset, other: Dataset) -> bool:
    """Tell whether errors on two datasets measure the same thing: the same targets, rows and test rows."""
    return one is other or (
        one.features.targets == other.features.targets
        and one.features.classes == other.features.classes
        and one.grouping.sampling == other.grouping.sampling
        and np.array_equal(one.grouping.groups, other.grouping.groups)
        and np.array_equal(one.test, other.test)
        and np.array_equal(one.targets, other.targets)
    )
