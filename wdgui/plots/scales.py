"""Putting a plot's axis on a logarithmic scale, or back on a linear one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wdgui.plots.description import Area, Axis, Cloud, Guide, Heatmap, Plot, Series, with_equal_axes


def can_rescale(plot: Plot, side: str) -> bool:
    """`side` is "x" or "y"."""
    axis: Axis = getattr(plot, side)
    is_fixed = axis.categories or axis.ticks or axis.dates or (side == "y" and plot.right)
    if is_fixed or any(isinstance(series, Heatmap | Cloud) for series in plot.series):
        return False
    return any((getattr(series, side) > 0).any() for series in plot.series if not isinstance(series, Guide))


def rescaled(plot: Plot, **logarithmic: bool) -> Plot:
    """Return the plot with the sides that are named, as in `y=True`, on those scales where they can be."""
    changed = {side: log for side, log in logarithmic.items() if log != getattr(plot, side).log}
    sides = [side for side in changed if can_rescale(plot, side)]
    if not sides:
        return plot
    equal = plot.square and plot.x.limits and plot.x.limits == plot.y.limits
    plot = replace(plot, **{side: replace(getattr(plot, side), log=changed[side], limits=None) for side in sides})
    plot = replace(plot, series=tuple(_placed(plot)))
    return with_equal_axes(plot) if equal and plot.x.log == plot.y.log else plot


def _placed(plot: Plot) -> Iterator[Series]:
    """Give areas and guides, which often reach zero, a place on the logarithmic axes."""
    floors = {side: _floor(plot, side) for side in "xy" if getattr(plot, side).log}
    for series in plot.series:
        if isinstance(series, Area):
            yield replace(series, **{side: np.maximum(getattr(series, side), floors[side]) for side in floors})
        elif not isinstance(series, Guide):
            yield series
        elif series.angle == 45:  # of equality, which is straight only on like axes
            if len(floors) != 1:
                yield replace(series, x=np.ones(1), y=np.ones(1))
        else:
            moved = replace(series, x=np.ones(1)) if series.angle == 0 else replace(series, y=np.ones(1))
            if all(getattr(moved, side)[0] > 0 for side in floors):
                yield moved


def _floor(plot: Plot, side: str) -> float:
    values = np.concatenate([getattr(each, side) for each in plot.series if not isinstance(each, Guide)], dtype=float)
    return float(values.min(where=values > 0, initial=np.finfo(float).max)) / 2
