"""How a finished run's predictions compare with what was measured."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from wdgui.analysis.residuals import pulls as pulls_of
from wdgui.caching import cached_weakly
from wdgui.plots.colours import BLUE, RED
from wdgui.plots.columns import as_learned, input_axis, natural_axis, order_axis, target_axis
from wdgui.plots.description import Axis, Coordinates, Line, Plot, Series, guide, histogram, with_equal_axes
from wdgui.plots.runs.profile import interval
from wdgui.plots.runs.rows import MOST_POINTS, WILD, plot_of_rows
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.text.summary import qualifier
from wdgui.words import with_unit

LEAST_PULL = 4  # up to which the histogram reaches
FAR = 4  # times the residual that nine rows in ten stay within; a histogram ends there
MANY_MOMENTS = 50
GAP = 2  # times the step that nine in ten stay within; a line is broken there


def agreement(shown: Sequence[Shown]) -> Plot:
    def placing(run: Run, target: int, measured: np.ndarray) -> Coordinates:
        return measured, run.evaluation.predicted[:, target]

    if not (run := shown[0].run):
        return Plot()
    target = shown[0].target
    x = target_axis(run, target, f"Measured {run.model.features.targets[target]}")
    y, first = target_axis(run, target, "Predicted", "predicted"), float(run.dataset.targets[0, target])
    equal = guide("equal", first, first, angle=45, legend="equal")
    return _beside_wild_readings(plot_of_rows(shown, placing, x, y, equal), "x", with_equal_axes)


def residuals(shown: Sequence[Shown]) -> Plot:
    """Those of a target that was learned on its logarithm are in per cent of the prediction."""
    if not (run := shown[0].run):
        return Plot()
    against, relative = shown[0].against, shown[0].target in run.model.log_targets

    def across(run: Run, target: int, measured: np.ndarray) -> tuple[Axis, np.ndarray]:
        if against == "prediction":
            axis = target_axis(run, target, f"Predicted {run.model.features.targets[target]}", "predicted")
            return axis, run.evaluation.predicted[:, target]
        if against == "measured":
            return target_axis(run, target, f"Measured {run.model.features.targets[target]}"), measured
        if against == "order":
            return order_axis(run.dataset)
        axis, positions = input_axis(run.dataset, against)
        return as_learned(run, run.model.features.layout.starts[against], axis, positions), positions

    def placing(run: Run, target: int, measured: np.ndarray) -> Coordinates:
        return across(run, target, measured)[1], _residuals(measured, run.evaluation.predicted[:, target], relative)

    if against not in ("prediction", "measured"):  # only runs of the same columns share that axis
        columns = run.dataset.table, run.dataset.features
        shown = [each for each in shown if each.run and (each.run.dataset.table, each.run.dataset.features) == columns]
    x, y = across(run, shown[0].target, np.empty(0))[0], _residual_axis(run, shown[0].target)
    return _beside_wild_readings(plot_of_rows(shown, placing, x, y, guide("zero", x=1, angle=0), unseen=True), "y")


def _residuals(measured: np.ndarray, predicted: np.ndarray, relative: bool) -> np.ndarray:
    return (measured - predicted) / (np.where(predicted > 0, predicted / 100, np.nan) if relative else 1)


def _residual_axis(run: Run, target: int) -> Axis:
    unit = "%" if target in run.model.log_targets else run.evaluation.scores[target].unit
    return Axis(with_unit("Measured − predicted", unit))


def distribution(shown: Sequence[Shown]) -> Plot:
    """Plot a histogram of the scored rows' residuals."""
    if not (run := shown[0].run):
        return Plot()
    target, scored = shown[0].target, run.evaluation.scored
    measured, predicted = run.dataset.targets[scored, target], run.evaluation.predicted[scored, target]
    values = _residuals(measured, predicted, target in run.model.log_targets)
    reach = min(np.abs(values).max(), FAR * np.quantile(np.abs(values), 0.9)) or 1
    bars = _histogram_of_rows("residuals", run, values, reach)[0]
    return Plot((bars, guide("zero", y=1, angle=90)), _residual_axis(run, target), Axis("Rows", counts=True))


def _histogram_of_rows(key: str, run: Run, values: np.ndarray, reach: float) -> tuple[Series, float]:
    """Return a histogram from −`reach` to `reach`, and the width of its bins."""
    edges = np.linspace(-reach, reach, (8 if len(values) < 40 else 16 if len(values) < 400 else 32) + 1)
    counts = np.histogram(values, edges)[0]
    beyond = f" ({len(values) - counts.sum():,} beyond)" if counts.sum() < len(values) else ""
    return histogram(key, edges, counts, BLUE, f"{run.evaluation.basis} rows{beyond}"), edges[1] - edges[0]


def _beside_wild_readings(plot: Plot, side: str, framed: Callable[[Plot], Plot] = lambda plot: plot) -> Plot:
    """Where they would flatten the other rows along a side, fit it to those, and count what is out of view.

    `framed` gives a plot any limits that it must have.
    """
    wild = next((series for series in plot.series if series.legend == WILD), None)
    if wild is None:
        return framed(plot)
    tame = framed(replace(plot, series=tuple(series for series in plot.series if not series.key.startswith(wild.key))))
    axis, limits = getattr(tame, side), tame.limits(side)
    (low, high), places = axis.positions(limits), axis.positions(getattr(wild, side))
    if not (np.abs(places - (low + high) / 2) > 2 * (high - low)).any():
        return framed(plot)
    counted = replace(wild, legend=f"{WILD} ({((places < low) | (places > high)).sum():,} beyond)")
    series = tuple(counted if series is wild else series for series in plot.series)
    return replace(tame, series=series, **{side: replace(axis, limits=limits)})


def pulls(shown: Sequence[Shown]) -> Plot:
    """Plot the held-out residuals over their stated uncertainties, beside the density that they should have."""
    if not (run := shown[0].run) or run.dataset.uncertainties is None:
        return Plot()
    values = pulls_of(run.dataset, run.evaluation)[run.evaluation.scored]
    reach = max(LEAST_PULL, np.ceil(np.quantile(np.abs(values), 0.9) * 2))
    bars, width = _histogram_of_rows("pulls", run, values, reach)
    x = np.linspace(-LEAST_PULL, LEAST_PULL, 101)
    normal = len(values) * width * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    series = bars, Line("normal", x, normal, RED, "standard normal", dashed=True)
    return Plot(series, Axis("(Measured − predicted) / uncertainty"), Axis("Rows", counts=True))


def has_course(run: Run) -> bool:
    """Tell whether a line through the rows means something: they are a series, or have one number for input."""
    features = run.model.features
    if features.lags or (features.width == 1 and not features.categories):
        return True
    return bool(features.time or run.dataset.in_blocks) and _has_many_moments(run)


@cached_weakly
def _has_many_moments(run: Run) -> bool:
    """Many rows at each of a few times, such as the years of a trial, make no course."""
    moments = len(np.unique(order_axis(run.dataset)[1]))
    return moments >= min(MANY_MOMENTS, len(run.dataset.rows) / 2)


def course(shown: Sequence[Shown]) -> Plot:
    """Plot the run in focus along its only input, its time or its rows."""

    def placing(run: Run, target: int, measured: np.ndarray) -> Coordinates:
        return natural_axis(run)[1], measured

    if not (run := shown[0].run):
        return Plot()
    target = shown[0].target
    if curve := shown[0].curve:
        fitted = Line("predicted", curve.positions, curve.predicted.values[:, target], RED, "fitted curve")
        lines: list[Series] = [fitted, *interval(curve, target, RED)]
    else:
        positions, predicted, legend = _predicted_course(run)
        lines = [Line("predicted", positions, predicted[:, target], RED, legend, width=1)]
    y = target_axis(run, target, run.model.features.targets[target])
    return plot_of_rows(shown[:1], placing, natural_axis(run)[0], y, *lines)


@cached_weakly
def _predicted_course(run: Run) -> tuple[np.ndarray, np.ndarray, str]:
    """Return some of the rows' positions in order, the delivered model's predictions there, and a legend."""
    positions = natural_axis(run)[1]
    step = -(-len(positions) // MOST_POINTS)
    order = step * np.argsort(positions[::step], kind="stable")
    groups = run.dataset.grouping.groups * bool(run.dataset.dependence.label and run.model.features.lags)
    order = order[np.argsort(groups[order], kind="stable")]  # each series has a line of its own
    predicted, legend = run.evaluation.predicted[order], "predicted"
    if qualifier(run):  # other models predicted the scored rows
        predicted, legend = run.model.predict_values(run.dataset.inputs_at(order)), "fitted on all rows"
    steps = np.diff(positions[order])
    usual = np.quantile(steps[steps > 0], 0.9, method="lower") if (steps > 0).any() else np.inf
    gaps = 1 + np.flatnonzero((steps > GAP * usual) | (np.diff(groups[order]) != 0))
    return np.insert(positions[order], gaps, np.nan), np.insert(predicted, gaps, np.nan, axis=0), legend
