"""How a finished run's predictions compare with what was measured."""

from collections.abc import Sequence

import numpy as np

from wdgui.plots.caching import cached_weakly
from wdgui.plots.colours import RED
from wdgui.plots.columns import input_axis, natural_axis, order_axis
from wdgui.plots.description import Axis, Line, Plot, Series, guide
from wdgui.plots.runs.profile import interval
from wdgui.plots.runs.rows import MOST_POINTS, plot_of_rows
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.text.summary import qualifier
from wdgui.words import with_unit


def agreement(shown: Sequence[Shown]) -> Plot:
    def coordinates(run: Run, target: int) -> tuple[np.ndarray, np.ndarray]:
        return run.dataset.targets[:, target], run.evaluation.predicted[:, target]

    if not (run := shown[0].run):
        return Plot()
    score, measured = run.evaluation.scores[shown[0].target], run.dataset.targets[0, shown[0].target]
    x = Axis(with_unit(f"Measured {score.target}", score.unit))
    y = Axis(with_unit("Predicted", score.unit), quantity="predicted")
    return plot_of_rows(shown, coordinates, x, y, guide("equal", measured, measured, angle=45))


def residuals(shown: Sequence[Shown]) -> Plot:
    against = shown[0].against

    def across(run: Run, target: int) -> tuple[Axis, np.ndarray]:
        if against == "prediction":
            score = run.evaluation.scores[target]
            axis = Axis(with_unit(f"Predicted {score.target}", score.unit), quantity="predicted")
            return axis, run.evaluation.predicted[:, target]
        return order_axis(run.dataset) if against == "order" else input_axis(run.dataset, against)

    def coordinates(run: Run, target: int) -> tuple[np.ndarray, np.ndarray]:
        return across(run, target)[1], run.dataset.targets[:, target] - run.evaluation.predicted[:, target]

    if not (run := shown[0].run):
        return Plot()
    if against != "prediction":  # only runs of the same columns share that axis
        columns = run.dataset.table, run.dataset.features
        shown = [each for each in shown if each.run and (each.run.dataset.table, each.run.dataset.features) == columns]
    y = Axis(with_unit("Measured − predicted", run.evaluation.scores[shown[0].target].unit))
    return plot_of_rows(shown, coordinates, across(run, shown[0].target)[0], y, guide("zero", angle=0))


def course(shown: Sequence[Shown]) -> Plot:
    """Plot the run in focus along its only input, its time or its rows."""

    def coordinates(run: Run, target: int) -> tuple[np.ndarray, np.ndarray]:
        return natural_axis(run.dataset)[1], run.dataset.targets[:, target]

    if not (run := shown[0].run):
        return Plot()
    target = shown[0].target
    if curve := shown[0].curve:
        fitted = Line("predicted", curve.positions, curve.predicted.values[:, target], RED, "fitted curve")
        lines: list[Series] = [fitted, *interval(curve, target, RED)]
    else:
        positions, predicted, legend = _predicted_course(run)
        lines = [Line("predicted", positions, predicted[:, target], RED, legend, width=1)]
    score = run.evaluation.scores[target]
    y = Axis(with_unit(score.target, score.unit))
    return plot_of_rows(shown[:1], coordinates, natural_axis(run.dataset)[0], y, *lines)


@cached_weakly
def _predicted_course(run: Run) -> tuple[np.ndarray, np.ndarray, str]:
    """Return some of the rows' positions in order, the delivered model's predictions there, and a legend."""
    positions = natural_axis(run.dataset)[1]
    step = -(-len(positions) // MOST_POINTS)
    order = step * np.argsort(positions[::step], kind="stable")
    if qualifier(run):  # other models predicted the scored rows
        return positions[order], run.model.predict_values(run.dataset.inputs_at(order)), "fitted on all rows"
    return positions[order], run.evaluation.predicted[order], ""
