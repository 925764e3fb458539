"""A plot's numbers as a table."""

import numpy as np

from wdgui.plots.description import Axis, Line, Plot, Points
from wdgui.run.record import unique_name
from wdgui.tables.table import Column, Table


def numbers_of(plot: Plot) -> Table:
    """Return a row for each point that is drawn: its series, and its value along each axis."""
    if plot.table is not None:
        return plot.table
    drawn = [series for series in plot.series if isinstance(series, Line | Points)]
    lengths = [len(series.x) for series in drawn]
    names = np.repeat(np.array([series.legend or series.key for series in drawn], object), lengths)
    on_right = np.repeat([series.on_right for series in drawn], lengths)
    x = np.concatenate([np.empty(0), *(series.x for series in drawn)])
    y = np.concatenate([np.empty(0), *(series.y for series in drawn)])
    finite = np.isfinite(x) & np.isfinite(y)
    readings = [(plot.x, x, "x"), (plot.y, np.where(on_right, np.nan, y), "y")]
    if plot.right:
        readings.append((plot.right, np.where(on_right, y, np.nan), "y"))
    columns = [Column("series", names[finite])]
    for axis, values, unlabelled in readings:
        name = unique_name(axis.label or unlabelled, {column.name for column in columns})
        columns.append(Column(name, _named(axis, values[finite])))
    return Table(plot.title, tuple(columns))


def _named(axis: Axis, values: np.ndarray) -> np.ndarray:
    if not axis.categories:
        return values
    return np.array(axis.categories, object)[np.clip(np.round(values), 0, len(axis.categories) - 1).astype(int)]
