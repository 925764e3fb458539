"""The figures of the studies and of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from wdgui.plots.colours import BLUE, GREY, ORANGE, faded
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
