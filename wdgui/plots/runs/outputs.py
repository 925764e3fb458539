"""One output against the other, coloured by the pair of true values: Figures 2 and 3 of Vega et al."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wdgui.analysis.overlap import Classes
from wdgui.caching import cached_weakly
from wdgui.plots.colours import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY
from wdgui.plots.description import Axis, Cloud, Plot, Points, Series
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.words import with_unit

TITLE = "Output against output"
PALETTE = (BLUE, GREEN, RED, PURPLE, ORANGE, SKY)  # in two rows of three; the corner gets the four most unlike


def outputs(shown: Sequence[Shown]) -> Plot:
    """Plot the held-out rows of a run with two targets."""
    focus = shown[0]
    if not (focus.run and len(scores := focus.run.evaluation.scores) == 2):
        return Plot()
    names = [with_unit(score.target, score.unit) for score in scores]
    plot = by_class(classes_of(focus.run), names, focus.points_a_class, focus.corner, focus.run)
    return replace(plot, title=f"{TITLE}: {plot.title}" if plot.title else TITLE)


@cached_weakly
def classes_of(run: Run) -> Classes:
    return Classes.of(run.dataset.targets, run.evaluation.predicted, np.flatnonzero(run.evaluation.scored))


def by_class(classes: Classes, names: Sequence[str], limit: int, corner: bool, run: Run | None = None) -> Plot:
    """Plot at most `limit` points of each class, or of the four in the `corner`. The title gives their overlap."""
    drawn = classes.among(corner) & (classes.turns < limit) & np.isfinite(classes.predicted).all(axis=1)
    across, down = (classes.cells.max(axis=0) - classes.cells).T
    shades = (across % 3 + 3 * (down % 2))[classes.labels[drawn]]  # unlike those of all eight neighbours
    (x, y), rows = classes.predicted[drawn].T, classes.rows[drawn]
    size = 5 if len(rows) <= 2000 else 3 if len(rows) <= 20_000 else 2
    series: list[Series] = [
        Cloud("rows", x, y, BLUE, "predicted, by class", size=size, rows=rows, run=run, palette=PALETTE, shades=shades)
    ]
    if classes.exact:
        x, y = (classes.positions[classes.corner] if corner else classes.positions).T
        series.append(Points("true", x, y, INK, "true", size=14 if len(x) <= 50 else 7, symbol="+"))
    overlap, kind = classes.overlap(corner), "overlap" if classes.exact else "overlap of quartiles"
    title = f"{kind} {overlap:.1%}" if np.isfinite(overlap) else ""
    return Plot(tuple(series), Axis(f"Predicted {names[0]}"), Axis(f"Predicted {names[1]}"), title=title)
