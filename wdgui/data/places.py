"""Where a dataset's rows lie: in their files, along an axis, and beside another dataset's."""

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.data.series import DAY, numbers
from wdgui.data.table import Table


def locate(dataset: Dataset, place: int) -> tuple[Table, int]:
    """Return the table, and the row in it, that the dataset's row `place` came from."""
    row, first = int(dataset.rows[place]), len(dataset.table)
    return (dataset.table, row) if row < first else (dataset.tables[-1], row - first)


def natural_axis(dataset: Dataset) -> tuple[str, str, np.ndarray]:
    """Return the name, unit and values of what to draw the rows along: the only input, the time, or their number."""
    features = dataset.features
    one_number = len(features.inputs) == 1 and not (features.lags or features.categories)
    name = features.inputs[0] if one_number else features.time
    if not name or not all(name in table.names for table in dataset.tables):
        return "Row", "", dataset.rows + 1.0
    values = np.concatenate([numbers(table.column(name), table.source) for table in dataset.tables])[dataset.rows]
    column = dataset.table.column(name)
    if column.kind == "time":
        start = values.min() // DAY
        return f"Days since {np.datetime64(int(start), 'D')}", "", values / DAY - start
    return name, column.unit, values


def comparable(one: Dataset, other: Dataset) -> bool:
    """Tell whether errors on two datasets measure the same thing: the same targets, rows and test rows."""
    return one is other or (
        one.features.targets == other.features.targets
        and one.features.classes == other.features.classes
        and one.ordered == other.ordered
        and all(np.array_equal(getattr(one, part), getattr(other, part)) for part in ("test", "bundles", "targets"))
    )
