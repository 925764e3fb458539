"""How well a finished classifier tells its held-out rows apart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from wdgui.model.classification import BINS, FALSE_RATES, Classification, Measures
from wdgui.plots.colours import BLUE, GREY, INK, ORANGE, RED, RUN_COLOURS
from wdgui.plots.columns import category_axis
from wdgui.plots.description import Annotation, Axis, Heatmap, Line, Plot, Points, Series, guide, histogram
from wdgui.plots.labels import elided
from wdgui.plots.runs.shown import Shown
from wdgui.plots.runs.working_point import positive_of
from wdgui.plots.scales import rescaled
from wdgui.run.record import Run
from wdgui.tables.table import Column, Table

MOST_COUNTED = 10  # classes in a confusion matrix whose counts are written
MOST_WITH_ZEROS = 4  # and in one whose zeros are written too
THRESHOLDS = (0.5, 0.9, 0.1, 0.99, 0.01, 0.999, 0.001)  # that an ROC curve marks, in this order while there is room
APART = 0.15  # of the plot's size


def _result(run: Run) -> Classification:
    return cast(Classification, run.evaluation.results[0])


def confusion(shown: Sequence[Shown]) -> Plot:
    """A cell is as dark as its share of its true class."""
    if not (run := shown[0].run):
        return Plot()
    result = _result(run)
    counts, size = result.confusion, len(run.classes)
    edges, shares = np.arange(size + 1) - 0.5, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    series: list[Series] = [Heatmap("cells", edges, edges, BLUE, opacity=np.where(counts, 0.06 + 0.67 * shares, 0))]
    if size <= MOST_COUNTED:
        for true, predicted in np.argwhere((counts > 0) | (size <= MOST_WITH_ZEROS)):
            place, text = (np.array([predicted]), np.array([true])), f"{counts[true, predicted]:,}"
            series.append(Annotation(f"{true}/{predicted}", *place, INK, text=text))
    columns = (Column(f"predicted {label}", column) for label, column in zip(run.classes, counts.T, strict=True))
    table = Table("confusion", (Column("true", np.array(run.classes, object)), *columns))
    x = category_axis(f"Predicted {run.model.features.targets[0]}", run.classes)
    return Plot(
        tuple(series), x, Axis("True", categories=run.classes, limits=(size - 0.5, -0.5)), square=True, table=table
    )


def roc(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run):
        return Plot()
    result, positive = _result(run), positive_of(run)
    series: list[Series] = []
    for each in shown:
        if each.run and each.run.classes == run.classes:
            colour = BLUE if len(shown) == 1 else each.colour
            lines = _roc_curve(each.name, each.name, _result(each.run).model, positive, colour)
            series += (replace(line, symbol=each.symbol) for line in lines)
    colour = ORANGE if len(shown) == 1 else GREY
    series += _roc_curve("/logistic", "logistic regression", result.logistic, positive, colour, True)
    chance = guide("chance", angle=45, legend="chance")
    if positive is None:
        return Plot((*series, chance), Axis("False positive rate (mean over classes)"), Axis("True positive rate"))
    name, others = (
        elided(run.classes[positive]),
        elided(run.classes[1 - positive]) if len(run.classes) == 2 else "others",
    )
    x, y = Axis(f"Share of {others} taken for {name}"), Axis(f"Share of {name} found")
    leakage, least = result.leakage(positive), 0.0
    if result.sought is not None:  # its false rates span decades, and a rate of none is drawn at the axis' end
        least = 0.5 / max(leakage.rows, 1)
        x = replace(x, log=True, limits=(least / 1.5, 1.2))
    used = np.array([max(leakage.share, least)]), np.array([result.efficiency(positive).share])
    series += _thresholds(run, positive, x)
    series.append(Points("in use", *used, RED, "in use", size=13, hollow=True))
    return Plot(tuple(series) if x.log else (*series, chance), x, y)


def _thresholds(run: Run, positive: int, axis: Axis) -> Iterator[Series]:
    """Mark some round thresholds, as many as lie apart."""
    scored = run.evaluation.scored
    chances, members = run.evaluation.predicted[scored, positive], run.dataset.targets[scored, positive] > 0
    if members.all() or not members.any():
        return
    span, marked = np.ptp(axis.positions(axis.limits or (0, 1))), list[tuple[float, float]]()
    for threshold in THRESHOLDS:
        false, true = (chances[~members] > threshold).mean(), (chances[members] > threshold).mean()
        if not (false and true):
            continue
        x, y = np.array([false]), np.array([true])
        place = float(axis.positions(false) / span), float(true)
        if all(math.dist(place, other) > APART for other in marked):
            marked.append(place)
            yield Points(f"/{threshold}", x, y, INK, "" if marked[1:] else "thresholds", size=5)
            beside = axis.values(axis.positions(x) + APART * span / 3), y - APART / 2
            yield Annotation(f"/{threshold}/label", *beside, INK, text=f"{100 * threshold:g}%")


def _roc_curve(
    key: str, name: str, measures: Measures, positive: int | None, colour: str, dashed: bool = False
) -> Iterator[Line]:
    curves = measures.roc if positive is None else measures.roc[[positive]]
    if len(curves := curves[np.isfinite(curves[:, 0])]):
        x, y = np.append(0, FALSE_RATES), np.append(0, curves.mean(axis=0))
        auc = measures.auc if positive is None or len(measures.roc) == 2 else np.trapezoid(y, x)
        yield Line(key, x, y, colour, f"{name}: AUC {auc:.3f}", dashed=dashed)


def probabilities(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run):
        return Plot()
    result = _result(run)
    named = list(zip(map(elided, run.classes), result.histograms, strict=True))
    if len(named) > len(RUN_COLOURS):
        named = [(f"all {len(named)} classes", result.histograms.sum(axis=0))]
    series = (
        histogram(str(number), np.linspace(0, 1, BINS + 1), counts, RUN_COLOURS[number], label, number % 2 == 1)
        for number, (label, counts) in enumerate(named)
    )
    subject = elided(run.classes[1]) if len(run.classes) == 2 else "the true class"
    plot = Plot(tuple(series), Axis(f"Predicted probability of {subject}"), Axis("Held-out rows", counts=True))
    return rescaled(plot, y=result.sought is not None)
