"""The rows of runs as points, with those that the user has excluded or selected marked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wdgui.data.choosing.rows import excluded_rows
from wdgui.plots.colours import BLUE, GREEN, GREY, ORANGE, RED, RUN_SYMBOLS, faded
from wdgui.plots.description import Axis, Plot, Points, Series
from wdgui.plots.runs.shown import MarkedRows, Shown
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows
from wdgui.text.summary import qualifier

MOST_POINTS = 3000  # of each kind; more only cover each other and slow the window

Coordinates = Callable[[Run, int], tuple[np.ndarray, np.ndarray]]  # of all a run's rows, for one target


def plot_of_rows(shown: Sequence[Shown], coordinates: Coordinates, x: Axis, y: Axis, *lines: Series) -> Plot:
    """Plot a lone run's training and held-out rows, or the held-out rows of each overlaid run."""
    series: list[Series] = []
    for each in shown:
        if each.run:
            series += _points(each, each.run, *coordinates(each.run, each.target), alone=len(shown) == 1)
    series += lines
    selectable = None
    if marked := shown[0].marked:
        selectable = Points("all", *coordinates(marked.whole, shown[0].target), GREY)
        series += _marks(marked, selectable.x, selectable.y)
    return Plot(tuple(series), x, y, selectable=selectable)


def _points(shown: Shown, run: Run, x: np.ndarray, y: np.ndarray, alone: bool) -> Iterator[Points]:
    basis, scored = run.evaluation.basis, run.evaluation.scored
    if alone:
        kinds = [
            ("training", "training rows", ~scored, faded(GREY, 120), 4),
            (basis, f"{basis} rows {qualifier(run)}".rstrip(), scored, faded(BLUE, 200), 6),
        ]
    else:
        kinds = [(basis, f"{shown.name} {qualifier(run)}".rstrip(), scored, faded(shown.colour, 170), 6)]
    symbol = "o" if alone else RUN_SYMBOLS[shown.colour]
    for kind, legend, among, colour, size in kinds:
        rows = np.flatnonzero(among)
        if len(rows) > MOST_POINTS:
            legend += f" ({MOST_POINTS:,} of {len(rows):,})"
            rows = rows[spread_rows(len(rows), MOST_POINTS)]
        if len(rows):
            key = f"{shown.name}/{kind}"
            yield Points(key, x[rows], y[rows], colour, legend, size=size, symbol=symbol, rows=rows, run=run)


def _marks(marked: MarkedRows, x: np.ndarray, y: np.ndarray) -> Iterator[Points]:
    if len(rows := marked.selected):
        yield Points("selected", x[rows], y[rows], ORANGE, size=15, hollow=True)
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
    return replace(run, dataset=dataset, evaluation=replace(evaluation, predicted=predicted, scored=scored))
