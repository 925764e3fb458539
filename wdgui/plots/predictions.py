"""What was predicted for new rows: the forecast, each row or the histogram, and any residuals."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wdgui.data.columns.classes import class_numbers
from wdgui.data.columns.series import times_of
from wdgui.errors import UserError
from wdgui.model.likelihoods import TargetKind
from wdgui.plots.colours import BLUE, GREY, INK, ORANGE, RUN_COLOURS
from wdgui.plots.columns import category_axis, numeric_axis, target_axis
from wdgui.plots.description import Axis, Line, Plot, Points, Series, band, error_bars, guide, histogram, strokes
from wdgui.prediction.drift import FEWEST_ROWS, block_means
from wdgui.prediction.outcome import PredictedRows
from wdgui.prediction.series import groups_of, last_rows, time_column
from wdgui.prediction.tables import Prediction, predict_table
from wdgui.run.record import Run
from wdgui.tables.waveforms import spread_rows
from wdgui.words import with_unit

MOST_POINTS, MOST_BINS, FEWEST_BINS = 5000, 500, 10
MOST_APART = 50  # rows that are drawn one by one
FEWEST_STEPS, HORIZONS_SHOWN = 60, 5  # of the end of a series


def prediction_plots(run: Run, prediction: Prediction, target: int = 0) -> list[Plot]:
    """Return the forecast of a series, each of a few rows, or the histogram of many; and any residuals."""
    outcome = prediction.outcome
    if outcome is None:
        return []
    if run.model.likelihood.kind == TargetKind.CLASSES:
        return [class_counts(run, prediction)]
    if run.model.features.lags:
        first = forecast(run, prediction, outcome, target)
    else:
        first = (each_row if len(prediction.table) <= MOST_APART else distribution)(run, outcome, target)
    return [plot for plot in (first, residuals(run, prediction, outcome, target)) if plot.series]


def forecasts_of(run: Run) -> list[Plot]:
    """Return each numeric target's forecast past the end of the run's own table, if it has one."""
    features, table = run.model.features, run.dataset.table
    if not features.lags or features.classes:
        return []
    try:
        prediction = predict_table(run, table.on_rows(last_rows(features, table, _steps_shown(run))))
    except UserError:  # none of the last rows can be predicted
        return []
    if not (outcome := prediction.outcome) or not outcome.forecast.any():
        return []
    return [forecast(run, prediction, outcome, target) for target in range(len(features.targets))]


def _steps_shown(run: Run) -> int:
    return max(FEWEST_STEPS, HORIZONS_SHOWN * run.model.features.horizon)


def each_row(run: Run, outcome: PredictedRows, target: int) -> Plot:
    (values, measured), predicted = outcome.of(target), outcome.predicted
    rows, series = np.arange(1.0, len(values) + 1), list[Series]()
    kinds = ("predicted", ~predicted.outside, BLUE), ("outside the range", predicted.outside, ORANGE)
    for name, chosen, colour in kinds:
        if (own := chosen & np.isfinite(values)).any():
            limits = predicted.low[own, target], predicted.high[own, target]
            series.append(error_bars(f"limits {name}", rows[own], *limits, colour))
            series.append(Points(name, rows[own], values[own], colour, name))
    if np.isfinite(measured).any():
        series.append(Points("measured", rows, measured, INK, "measured", symbol="x", size=7))
    across = Axis("Row", counts=True, limits=(0.5, len(rows) + 0.5))
    upright = target_axis(run, target, run.model.features.targets[target])
    return Plot(tuple(series), across, upright, title="Predictions with their 95% intervals")


def typed_plots(run: Run, outputs: Sequence[Any]) -> list[Plot]:
    """`outputs` are one row's added cells: the class and its probabilities, or each prediction and its limits."""
    if run.classes:
        return [_class_bars(run, np.array(outputs[1:]), Axis("Probability", limits=(0, 1)), "")]
    return [_among_training_rows(run, target, *each) for target, each in enumerate(np.reshape(outputs, (-1, 3)))]


def _among_training_rows(run: Run, target: int, value: float, low: float, high: float) -> Plot:
    """Mark one prediction above the histogram of the values that the model learned from."""
    axis, dataset = target_axis(run, target, run.model.features.targets[target]), run.dataset
    known = axis.positions(dataset.targets[run.trained, target])
    counts, edges = np.histogram(known[np.isfinite(known)], int(np.clip(np.sqrt(len(known)), FEWEST_BINS, 50)))
    height = np.array([1.1 * counts.max()])
    series = (
        histogram("trained", axis.values(edges), counts, GREY, "training rows"),
        strokes("interval", (np.array([low]), height), (np.array([high]), height), BLUE, 3, "95% interval"),
        Points("predicted", np.array([value]), height, BLUE, "predicted", size=10),
    )
    return Plot(series, axis, Axis("Rows", counts=True))


def distribution(run: Run, outcome: PredictedRows, target: int) -> Plot:
    """Bins are half the model's error wide where the rows allow it, so that a line shows its shape."""
    predicted, measured = (each[np.isfinite(each)] for each in outcome.of(target))
    if not len(predicted):
        return Plot()
    low, high = predicted.min(), predicted.max()
    margin = max(3 * run.evaluation.scores[target].rmse, 1e-6 * max(abs(low), abs(high))) or 1.0
    count = min(6 * (high - low) / margin + 12, 2 * np.sqrt(len(predicted)), MOST_BINS)
    edges = np.linspace(low - margin, high + margin, max(int(count), FEWEST_BINS) + 1)
    series: list[Series] = [histogram("predicted", edges, np.histogram(predicted, edges)[0], BLUE, "predicted")]
    if len(measured):
        counts = np.histogram(measured, edges)[0]
        beyond = f" ({len(measured) - counts.sum():,} beyond the axis)" if counts.sum() < len(measured) else ""
        outline = np.repeat(edges, 2), np.pad(np.repeat(counts, 2), 1)
        series.append(Line("measured", *outline, ORANGE, f"measured{beyond}", width=1))
    return Plot(tuple(series), Axis(_label(run, target)), Axis("Rows"), title="Histogram of the predictions")


def class_counts(run: Run, prediction: Prediction) -> Plot:
    labels = prediction.table.column(f"{run.model.features.targets[0]}_predicted")
    numbers = class_numbers(labels, run.classes)
    counts = np.bincount(numbers[numbers >= 0], minlength=len(run.classes))
    return _class_bars(run, counts, Axis("Rows"), "Rows predicted in each class")


def _class_bars(run: Run, heights: np.ndarray, upright: Axis, title: str) -> Plot:
    edges = np.add.outer(np.arange(len(run.classes)), [-0.4, 0.4]).ravel()
    bars = histogram("predicted", edges, np.outer(heights, [1, 0]).ravel()[:-1], BLUE, "")
    return Plot((bars,), category_axis(run.model.features.targets[0], run.classes), upright, title=title)


def forecast(run: Run, prediction: Prediction, outcome: PredictedRows, target: int) -> Plot:
    """Draw the end of each group's series, as far as the colours go."""
    features, table = run.model.features, prediction.table
    axis, positions = _time_axis(run, prediction)
    groups = groups_of(features, table)
    numbers, series = np.unique(groups[groups >= 0]), list[Series]()
    for number, colour in zip(numbers, RUN_COLOURS, strict=False):
        rows = np.flatnonzero((groups == number) & np.isfinite(positions))
        rows = rows[np.argsort(positions[rows], kind="stable")][-_steps_shown(run) :]
        name = (
            str(table.column(features.group).on_rows(rows[:1]).as_text()[0]) if len(numbers) > 1 and len(rows) else ""
        )
        series += _course(f"{number}", positions[rows], outcome.on_rows(rows), target, colour, name)
    title = "Forecast" if outcome.forecast.any() else "The last predictions"
    title += f", of {len(RUN_COLOURS)} of {len(numbers):,} groups" if len(numbers) > len(RUN_COLOURS) else ""
    return Plot(tuple(series), axis, Axis(_label(run, target)), title=f"{title}, with the 95% band")


def _course(key: str, x: np.ndarray, outcome: PredictedRows, target: int, colour: str, group: str) -> Iterator[Series]:
    """Yield one group's series. Among several, the legend only names the groups."""
    (values, measured), ahead = outcome.of(target), outcome.forecast
    low, high = outcome.predicted.low[:, target], outcome.predicted.high[:, target]
    ends = np.flatnonzero(np.diff(np.isfinite(low), prepend=False, append=False))
    for start, stop in ends.reshape(-1, 2):
        yield band(f"band {key} {start}", x[start:stop], low[start:stop], high[start:stop], colour)
    yield Line(f"predicted {key}", x, values, colour, group or "predicted", width=1)
    if np.isfinite(measured).any():
        yield Points(f"measured {key}", x, measured, colour if group else GREY, "" if group else "measured", size=4)
    if ahead.any():
        accent = colour if group else ORANGE
        yield error_bars(f"limits {key}", x[ahead], low[ahead], high[ahead], accent)
        yield Points(f"forecast {key}", x[ahead], values[ahead], accent, "" if group else "forecast", symbol="D")


def residuals(run: Run, prediction: Prediction, outcome: PredictedRows, target: int) -> Plot:
    """The line joins the means by which drift is judged, which leave out the rows that the model was trained on."""
    axis, positions = _time_axis(run, prediction)
    predicted, measured = outcome.of(target)
    errors = measured - predicted
    rows = np.flatnonzero(np.isfinite(errors) & np.isfinite(positions))
    if not len(rows):
        return Plot()
    rows = rows[np.argsort(positions[rows], kind="stable")]
    new, trained = rows[outcome.unseen[rows]], rows[~outcome.unseen[rows]]
    series: list[Series] = [guide("zero", angle=0)]
    for name, own, colour in (("trained on", trained, GREY), ("new rows", new, BLUE)):
        if len(own):
            some = own[spread_rows(len(own), MOST_POINTS)]
            series.append(Points(name, positions[some], errors[some], colour, name, size=4))
    if len(new) >= 3 * FEWEST_ROWS:  # the means of fewer only join the dots
        series.append(Line("means", block_means(positions[new]), block_means(errors[new]), ORANGE, "their mean"))
    label = with_unit("Measured − predicted", run.model.features.target_units[target])
    return Plot(tuple(series), axis, Axis(label), title="Residuals")


def _label(run: Run, target: int) -> str:
    return with_unit(run.model.features.targets[target], run.model.features.target_units[target])


def _time_axis(run: Run, prediction: Prediction) -> tuple[Axis, np.ndarray]:
    table = prediction.table
    if time := time_column(run.model.features, table):
        return numeric_axis(time, times_of(time, table.source))
    return Axis("Row"), np.arange(1.0, len(table) + 1)
