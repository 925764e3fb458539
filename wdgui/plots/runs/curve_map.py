"""Each measured curve as one point, among which the odd ones stand out."""

from collections.abc import Sequence

import numpy as np

from wdgui.analysis.curve_map import CurveMap, curve_map
from wdgui.caching import cached_weakly
from wdgui.plots.colours import BLUE, ORANGE, RED, faded
from wdgui.plots.description import Axis, Plot, Points, Series, guide
from wdgui.plots.runs.rows import MOST_POINTS
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows


@cached_weakly
def map_of(run: Run) -> CurveMap:
    return curve_map(run.dataset, run.model)


def distances(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run) or shown[0].waiting or not run.model.features.waveforms:
        return Plot()
    found = map_of(run)
    x, y, odd = found.score_distance, found.residue, found.odd
    usual = np.delete(np.arange(len(x)), odd)
    kinds = [
        ("usual", usual[spread_rows(len(usual), MOST_POINTS)], faded(BLUE, 150), "curves", 5, "o"),
        ("odd", odd[:MOST_POINTS], RED, f"odd curves ({len(odd):,})", 9, "D"),
    ]
    series: list[Series] = [
        Points(key, x[rows], y[rows], colour, legend, size=size, symbol=symbol, rows=rows, run=run)
        for key, rows, colour, legend, size, symbol in kinds
        if len(rows)
    ]
    series += (
        guide("score limit", *found.limits, angle=90),
        guide("residue limit", *found.limits, angle=0, legend="limits"),
    )
    if (marked := shown[0].marked) and len(rows := marked.selected[marked.selected < len(x)]):
        series.append(Points("selected", x[rows], y[rows], ORANGE, "selected", size=15, hollow=True))
    axes = Axis("Distance of the scores (√T²)"), Axis("Unexplained residue (RMS)")
    return Plot(tuple(series), *axes, selectable=Points("all", x, y, BLUE))
