"""The rows of runs as points, with those that the user has excluded or selected marked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wdgui.analysis.residuals import held_out_rows
from wdgui.data.choosing.rows import excluded_rows
from wdgui.plots.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, faded
from wdgui.plots.description import Axis, Coordinates, Plot, Points, Series, strokes
from wdgui.plots.runs.shown import MarkedRows, Shown
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows
from wdgui.text.summary import qualifier

MOST_POINTS = 3000  # of each kind; more only cover each other and slow the window
MOST_ERROR_BARS = 500  # of each kind
WILD = "wild readings"

Placing = Callable[[Run, int, np.ndarray], Coordinates]  # all a run's rows, given a target and its measured values


def plot_of_rows(
    shown: Sequence[Shown], placing: Placing, x: Axis, y: Axis, *lines: Series, unseen: bool = False
) -> Plot:
    """Plot a lone run's training and scored rows, or the scored rows of each overlaid run.

    With `unseen`, a training row that was never held out is left out.
    """
    series: list[Series] = []
    for each in shown:
        if each.run:
            series += _points(each, each.run, placing, len(shown) == 1, unseen)
    return with_marks(Plot((*series, *lines), x, y), shown[0], placing)


def with_marks(plot: Plot, shown: Shown, placing: Placing) -> Plot:
    """Mark the selected and the excluded rows, and let a dragged box select among all."""
    if not (marked := shown.marked):
        return plot
    rows = Points("all", *placing(marked.whole, shown.target, marked.whole.dataset.targets[:, shown.target]), GREY)
    return replace(plot, series=(*plot.series, *_marks(marked, rows.x, rows.y)), selectable=rows)


def _points(shown: Shown, run: Run, placing: Placing, alone: bool, unseen: bool) -> Iterator[Series]:
    basis, scored, wild = run.evaluation.basis, run.evaluation.scored, run.evaluation.wild_rows
    x, y = placing(run, shown.target, run.dataset.targets[:, shown.target])
    if alone:
        drawn = held_out_rows(run.dataset, run.evaluation, run.training.predictions) if unseen else True
        kinds = [
            (
                "training",
                "held-out training rows" if unseen else "training rows",
                drawn & ~scored & ~wild,
                faded(GREY, 120),
                4,
                "o",
            ),
            (basis, f"{basis} rows {qualifier(run)}".rstrip(), scored & ~wild, faded(BLUE, 200), 6, "o"),
            ("wild", WILD, wild, PURPLE, 9, "D"),
        ]
    else:
        legend = f"{shown.name} {qualifier(run)}".rstrip()
        kinds = [(basis, legend, scored, faded(shown.colour, 170), 6, shown.symbol or "o")]
    bars = _ends_of_error_bars(run, placing) if alone else []
    for kind, legend, among, colour, size, symbol in kinds:
        rows, key = np.flatnonzero(among), f"{shown.name}/{kind}"
        if len(rows) > MOST_POINTS:
            legend += f" ({MOST_POINTS:,} of {len(rows):,})"
            rows = rows[spread_rows(len(rows), MOST_POINTS)]
        if len(rows) and bars:
            barred = rows[spread_rows(len(rows), MOST_ERROR_BARS)]
            starts, ends = ((across[barred], up[barred]) for across, up in bars)
            yield strokes(f"{key}/uncertainty", starts, ends, faded(colour, 110))
        if len(rows):
            yield Points(key, x[rows], y[rows], colour, legend, size=size, symbol=symbol, rows=rows, run=run)


def _ends_of_error_bars(run: Run, placing: Placing) -> list[Coordinates]:
    """Place the rows at one stated uncertainty below their measured value, and at one above."""
    if (stated := run.dataset.uncertainties) is None:
        return []
    return [placing(run, 0, run.dataset.targets[:, 0] + sign * stated) for sign in (-1, 1)]


def _marks(marked: MarkedRows, x: np.ndarray, y: np.ndarray) -> Iterator[Points]:
    if len(rows := marked.selected):
        yield Points("selected", x[rows], y[rows], ORANGE, "selected", size=15, hollow=True)
    kinds = ("excluded", marked.excluded, RED, "x"), ("brought back", marked.restored, GREEN, "+")
    for key, places, colour, symbol in kinds:
        if len(rows := places[np.isfinite(x[places])]):
            rows = rows[spread_rows(len(rows), MOST_POINTS)]
            yield Points(key, x[rows], y[rows], colour, key, size=11, symbol=symbol, rows=rows, run=marked.whole)


def with_excluded(run: Run) -> Run:
    """Return the run for display, with the rows that it left out predicted and put after its own."""
    dataset, evaluation = run.dataset, run.evaluation
    if not run.settings.dataset.exclude:
        return run
    rows = np.setdiff1d(excluded_rows(dataset.table, dataset.features, run.settings.dataset.exclude), dataset.rows)
    out = replace(dataset, rows=rows[spread_rows(len(rows), MOST_POINTS)])
    if not len(rows):
        return run
    predicted = run.model.predict_values(out.inputs)
    known = np.isfinite(predicted + out.targets).all(axis=1)
    more = (0, int(known.sum()))
    dataset = replace(dataset, rows=np.append(dataset.rows, out.rows[known]), test=np.pad(dataset.test, more))
    predicted, scored = np.vstack([evaluation.predicted, predicted[known]]), np.pad(evaluation.scored, more)
    evaluation = replace(evaluation, predicted=predicted, scored=scored, wild=np.pad(evaluation.wild_rows, more))
    return replace(run, dataset=dataset, evaluation=evaluation)
