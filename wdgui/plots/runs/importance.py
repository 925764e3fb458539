"""The permutation importance of the inputs, and of the parts of a waveform.

`rise_label` makes the label of the importance from the target's unit.
"""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from wdgui.analysis.importance import Importance
from wdgui.plots.colours import BLUE, GREY, RUN_COLOURS, faded
from wdgui.plots.description import Area, Axis, Line, Plot, Points, Series, error_bars, guide, histogram, strokes
from wdgui.plots.labels import elided
from wdgui.tables.table import Column, Table

MOST_BARS, BAR_WIDTH = 15, 0.7


def ranking(importance: Importance, target: int, rise_label: Callable[[str], str], first: int = 0) -> Plot:
    """Plot the bars from the rank `first` on. The plot's table has every input."""
    order, unit = importance.ranking(target), importance.features.target_units[target]
    names = np.array([importance.inputs[index].name for index in order], object)
    rise, margin = importance.rise[order, target], importance.margin[order, target]
    table = Table("importance", (Column("input", names), Column("rise", rise, unit), Column("margin_95", margin, unit)))
    names, rise, margin = (values[first : first + MOST_BARS] for values in (names, rise, margin))
    ranks = np.arange(len(names))
    outline = (
        np.outer(rise, [0, 1, 1, 0]).ravel(),
        np.add.outer(ranks, BAR_WIDTH / 2 * np.array([-1, -1, 1, 1])).ravel(),
    )
    series = (
        Area("bars", *outline, faded(BLUE, 0), width=1, fill=faded(BLUE, 150)),
        strokes("margins", (rise - margin, ranks), (rise + margin, ranks), GREY, width=2, legend="95% limits"),
        Points("rise", rise, ranks, BLUE, "mean rise"),
        guide("zero", angle=90),
    )
    label = f"Ranks {first + 1}–{first + len(ranks)} of {len(order):,}" if len(ranks) < len(order) else ""
    spare = 0.6 + max(0, 3 - len(ranks)) / 2
    y = Axis(label, categories=tuple(names), limits=(len(ranks) - 1 + spare, -spare))
    return Plot(series, Axis(rise_label(unit)), y, title="Importance of the inputs", table=table)


def along(importance: Importance, target: int, rise_label: Callable[[str], str]) -> Plot:
    series: list[Series] = []
    blocks = importance.features.waveforms
    several, labels = len(blocks) > 1, {block.axis_label for block in blocks}
    for number, (windows, block, colour) in enumerate(zip(importance.along, blocks, cycle(RUN_COLOURS), strict=False)):
        positions = block.positions if len(labels) == 1 else np.arange(block.length)
        padding = np.pad(positions, 1, "reflect", reflect_type="odd")
        edges = ((padding[:-1] + padding[1:]) / 2)[windows.edges]  # half-way between two samples
        rise, margin = windows.rise[:, target], windows.margin[:, target]
        series.append(
            histogram(
                f"{number}/rise", edges, rise, colour, elided(windows.name) if several else "mean rise, 95% limits"
            )
        )
        centres = (edges[:-1] + edges[1:]) / 2
        series.append(error_bars(f"{number}/margins", centres, rise - margin, rise + margin, colour))
        if not several:
            curve = windows.mean_curve - windows.mean_curve.min()
            curve *= rise.max() / (curve.max() or 1)
            series.append(Line("curve", positions, curve, GREY, "mean curve", dashed=True, width=1))
    y = Axis(rise_label(importance.features.target_units[target]))
    return Plot(
        tuple(series), Axis(labels.pop() if len(labels) == 1 else "Sample"), y, title="Importance along the waveform"
    )
