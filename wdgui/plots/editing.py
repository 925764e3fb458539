"""What a user changes in a plot to make a figure of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from wdgui.errors import UserError
from wdgui.plots.description import Plot
from wdgui.plots.scales import rescaled

SIDES = {"x": "x axis", "y": "y axis", "right": "right axis"}
LARGEST = 1e300


@dataclass(frozen=True)
class AxisEdits:
    label: str
    log: bool
    ends: tuple[float | None, float | None] = (None, None)  # None leaves an end where it is


@dataclass(frozen=True)
class FigureEdits:
    title: str
    size: tuple[float, float]
    axes: Mapping[str, AxisEdits]  # by side
    legends: Mapping[str, str]  # by the key of a series; an empty one takes it out of the legend


def edited(plot: Plot, edits: FigureEdits) -> Plot:
    plot = rescaled(plot, **{side: edits.axes[side].log for side in "xy"})
    series = tuple(replace(each, legend=edits.legends.get(each.key, each.legend)) for each in plot.series)
    axes = {}
    for side, wanted in edits.axes.items():
        axis, (first, last) = getattr(plot, side), plot.limits(side)
        first, last = (old if new is None else new for old, new in zip((first, last), wanted.ends, strict=True))
        if axis.log and axis.zero and first == 0:
            first = plot.limits(side)[0]  # which holds the place of 0
        if wanted.ends != (None, None):
            _check_range(SIDES[side], first, last, axis.log)
        axes[side] = replace(axis, own_caption=wanted.label, limits=(first, last))
    return replace(plot, series=series, title=edits.title, size=edits.size, **axes)


def _check_range(name: str, first: float, last: float, log: bool) -> None:
    if not (abs(first) < LARGEST and abs(last) < LARGEST):
        raise UserError(f"The range of the {name} needs numbers. Leave an end empty to have it set by the data.")
    if math.isclose(first, last, rel_tol=1e-12, abs_tol=1 / LARGEST):
        raise UserError(f"The {name} would end where it starts. Give it two different ends.")
    if log and min(first, last) <= 0:
        raise UserError(f"A logarithmic {name} cannot reach 0 or below. Raise its range, or make it linear.")
