"""The figures of the studies and of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import cycle

import numpy as np

from wdgui.plots.colours import BLUE, GREY, ORANGE, RUN_COLOURS, faded
from wdgui.plots.columns import category_axis
from wdgui.plots.description import Axis, Line, Plot, Points, Series, error_bars, segment, with_equal_axes
from wdgui.plots.runs import weight_decay
from wdgui.plots.runs.catalogue import describe
from wdgui.plots.runs.shown import Shown
from wdgui.run.history import History, Trace
from wdgui.studies.lambda_ import published
from wdgui.studies.lambda_.setups import SETUPS
from wdgui.studies.lambda_.statistics import column
from wdgui.studies.lambda_.summary import COLUMNS
from wdgui.studies.size import results as size
from wdgui.studies.sweep import results as sweep
from wdgui.studies.sweep.plan import label
from wdgui.studies.sweep.variations import written
from wdgui.words import with_unit

NUDGE = 1.009  # so that the two methods' limits do not hide each other
LAMBDA_FIGURES = ("trace", "true", "lambda1", "lambda2")  # the paper's Figures 1 and 2
LAMBDA_COMPARISONS = (("true", "trace"), ("true", "lambda1"), ("true", "lambda2"), ("trace", "lambda1"))  # Figure 3


def lambda_setup(figure: str, name: str, history: History, test: Trace | None) -> Plot:
    """Plot one of `LAMBDA_FIGURES` for a set-up. `test` is None until it has finished."""
    if figure == "true":
        return true_lambda([Shown(name, BLUE, replace(history, trace=test))] if test else [])
    return describe(figure, [Shown(name, BLUE, history)] if history.curves else [])


def true_lambda(shown: Sequence[Shown]) -> Plot:
    """Plot a trace that has test errors in the place of validation errors."""
    return replace(
        weight_decay.trace(shown, held_out="test", best="true"),
        title="Test error against λ, with 95% limits",
        placeholder="The test rows are looked at once the trace has ended.",
    )


def lambda_comparison(ours: Mapping[str, published.PublishedRow], across: str, up: str) -> Plot:
    """Plot two columns of Rögnvaldsson's Table 1 against each other, with a point for each set-up."""
    series: list[Series] = [segment("equal", (-4.5, -1.5), (-4.5, -1.5), GREY, "equal")]
    for legend, rows, stand_in, colour, symbol in (
        ("paper", published.TABLE_1, False, faded(GREY, 150), "s"),
        ("ours", ours, False, faded(BLUE, 200), "o"),
        ("ours, stand-in engine", ours, True, ORANGE, "v"),
    ):
        if chosen := [row for name, row in rows.items() if SETUPS[name].stand_in == stand_in]:
            x, y = column(chosen, across), column(chosen, up)
            series.append(Points(legend, x, y, colour, legend, size=8, symbol=symbol))
    x_axis, y_axis = (Axis(f"{COLUMNS[name]}, log₁₀ λ") for name in (across, up))
    title = f"{COLUMNS[up]} against {COLUMNS[across].lower()}"
    return with_equal_axes(Plot(tuple(series), x_axis, y_axis, title=title))


def training_size(results: Sequence[size.SizeResult]) -> Plot:
    title = "Validation error against training rows, with 95% limits"
    if not results:
        return Plot(title=title, placeholder="Networks are trained on more and more of the rows.")
    series: list[Series] = []
    for (method, legend), colour, nudge in zip(size.METHODS.items(), (ORANGE, BLUE), (1 / NUDGE, NUDGE), strict=True):
        rows = nudge * np.array([result.rows for result in results])
        value, low, high = np.array([astuple(result.rmse(method)) for result in results]).T
        series += [
            Line(method, rows, value, colour, legend),
            error_bars(f"{method}/limits", rows, low, high, colour),
            Points(f"{method}/points", rows, value, colour, size=8),
        ]
    y_axis = Axis(with_unit("RMSE", results[0].error_unit), log=True)
    return Plot(tuple(series), Axis("Training rows", log=True), y_axis, title=title)


def sweep_errors(rows: Sequence[sweep.RankedTrial], chosen: sweep.RankedTrial | None, along: str) -> Plot:
    """Plot a line for each combination of the other settings. Runs that cannot be compared are not joined."""
    title = "Validation error on the selected run's table"
    rows = [row for row in rows if chosen and row.run and _measured(row) == _measured(chosen)]
    rows.sort(key=lambda row: row.trial.number)
    if not (rows and (first := rows[0].run)):
        return Plot(title=title, placeholder="Each finished run adds a point.")
    values = tuple(dict.fromkeys(written(row.trial.values.get(along)) for row in rows))
    lines: dict[str, list[sweep.RankedTrial]] = {}
    for row in rows:
        others = {word: value for word, value in row.trial.values.items() if word != along}
        lines.setdefault(label(others), []).append(row)
    series: list[Series] = []
    for (name, line), colour in zip(lines.items(), cycle(RUN_COLOURS)):
        x = np.array([values.index(written(row.trial.values.get(along))) for row in line])
        y = np.array([row.validation_error for row in line])
        if len({row.set for row in line}) == 1:
            series.append(Line(f"{name}/line", x, y, colour))
        series.append(Points(name or "runs", x, y, colour, name if len(lines) <= len(RUN_COLOURS) else "", size=9))
        if chosen in line:
            selected = [line.index(chosen)]
            series.append(Points("selected", x[selected], y[selected], colour, size=15))
    y_axis = Axis(with_unit(first.history.error_name, first.history.error_unit))
    return Plot(tuple(series), category_axis(along or "Run", values), y_axis, title=title)


def _measured(row: sweep.RankedTrial) -> tuple[object, ...]:
    return row.trial.data, row.trial.dataset.features.targets, row.unit
