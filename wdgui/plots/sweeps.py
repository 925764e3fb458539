"""The figures of a sweep, and of the comparison of methods."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from wdgui.plots.colours import GREY, INK, RUN_COLOURS, SYMBOLS
from wdgui.plots.columns import category_axis
from wdgui.plots.description import Axis, Line, Plot, Points, Series, band, segment
from wdgui.run.ending import CrossValidated
from wdgui.run.history import mean_and_limit
from wdgui.run.record import Run
from wdgui.settings import METHODS
from wdgui.studies.sweep.comparison import Comparison
from wdgui.studies.sweep.plan import label
from wdgui.studies.sweep.results import RankedTrial
from wdgui.studies.sweep.variations import has_named_values, written
from wdgui.text.summary import is_line
from wdgui.words import with_unit

METHOD_MARKS = dict(zip(METHODS, cycle(zip((*RUN_COLOURS, INK), SYMBOLS, strict=False))))
FOOTROOM = 1.05
HEADROOM = 1.6  # the top of the axis over the worst method's error: too much decay would flatten all else


def sweep_errors(rows: Sequence[RankedTrial], chosen: RankedTrial | None, along: str) -> Plot:
    """Plot a line for each combination of the other settings.

    Runs that cannot be compared are not joined, and nor are named values, which have no order.
    """
    title = "Validation error on the selected run's table"
    rows = [row for row in rows if chosen and row.run and _measured(row) == _measured(chosen)]
    rows.sort(key=lambda row: row.trial.number)
    if not (rows and (first := rows[0].run)):
        return Plot(title=title, placeholder="Each finished run adds a point.")
    values = tuple(dict.fromkeys(written(row.trial.values.get(along)) for row in rows))
    lines: dict[str, list[RankedTrial]] = {}
    for row in rows:
        others = {word: value for word, value in row.trial.values.items() if word != along}
        lines.setdefault(label(others), []).append(row)
    series: list[Series] = []
    for (name, line), colour in zip(lines.items(), cycle(RUN_COLOURS)):
        x = np.array([values.index(written(row.trial.values.get(along))) for row in line])
        y = np.array([row.validation_error for row in line])
        if len({row.set for row in line}) == 1 and not has_named_values(along):
            series.append(Line(f"{name}/line", x, y, colour))
        series.append(Points(name or "runs", x, y, colour, name if len(lines) <= len(RUN_COLOURS) else "", size=9))
        if chosen in line:
            selected = [line.index(chosen)]
            series.append(Points("selected", x[selected], y[selected], colour, size=15))
    y_axis = Axis(with_unit(first.history.error_name, first.history.error_unit))
    return Plot(tuple(series), category_axis(along or "Run", values), y_axis, title=title)


def _measured(row: RankedTrial) -> tuple[object, ...]:
    return row.trial.data, row.trial.dataset.features.targets, row.unit


def method_choices(found: Comparison) -> Plot:
    """Mark each method's λ and error on the widest trace. A method that has no λ is a level line."""
    title = "Validation error against λ, and each method's choice"
    if not found.runs:
        return Plot(title=title, placeholder="Each finished method adds its choice.")
    history = found.runs[0].history
    named = zip(found.runs, found.labels, strict=True)
    runs = {run: name for run, name in named if run.history.error_unit == history.error_unit}
    top = HEADROOM * max(run.validation_rmse for run in runs)
    curve = list(_widest_trace(list(runs), top))
    chosen = [np.array([run.training.lambda_]) for run in runs if _has_lambda(run)]
    x_axis = Axis("Weight decay λ", log=True).around([*chosen, *(each.x for each in curve)] or [np.array([1e-6, 1])])
    assert x_axis.limits is not None
    marks: list[Series] = []
    for run, name in runs.items():
        method, error = run.settings.regularization.method, run.validation_rmse
        colour, symbol = METHOD_MARKS[method]
        if _has_lambda(run):
            place = np.array([run.training.lambda_]), np.array([error])
            marks.append(Points(method, *place, colour, name, size=12, symbol=symbol))
        else:
            marks.append(segment(method, x_axis.limits, (error, error), colour, name))
    y_axis = Axis(with_unit(history.error_name, history.error_unit), log=True)
    heights = np.concatenate([each.y for each in (*curve[1:], *marks)])
    y_axis = y_axis.around([np.array([heights.min() / FOOTROOM, min(heights.max() * FOOTROOM, top)])])
    return Plot((*curve, *marks), x_axis, y_axis, title=title)


def _has_lambda(run: Run) -> bool:
    """Auto may keep a simple model, or mostly wide networks, whose decay is not this λ."""
    is_wide = isinstance(choice := run.training.choice, CrossValidated) and choice.wide_share > 0.5
    return run.training.lambda_ > 0 and not (is_line(run) or is_wide)


def _widest_trace(runs: Sequence[Run], top: float) -> Iterator[Series]:
    """Yield the 95% band of a search's validation error, and then its mean, up to where that passes `top`."""
    traces = {run: run.history.trace for run in runs if run.history.trace}
    if traces:
        run = max(traces, key=lambda each: np.ptp(traces[each].log_lambda))
        mean, limit = mean_and_limit(traces[run].validation)
        last = np.flatnonzero(run.history.as_shown(mean) <= top).max(initial=0)
        shown = np.isfinite(mean) & (np.arange(len(mean)) <= last + 1)
        lambdas = 10 ** traces[run].log_lambda[shown]
        low, middle, high = run.history.as_shown(
            np.array([np.maximum(mean - limit, mean / 10), mean, mean + limit])[:, shown]
        )
        yield band("trace/limits", lambdas, low, high, GREY)
        yield Line("trace/mean", lambdas, middle, GREY, "At each λ, with 95% limits")
