"""How well a finished classifier tells its held-out rows apart."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from wdgui.model.classification import BINS, FALSE_RATES, Classification, Measures
from wdgui.plots.colours import BLUE, GREY, INK, ORANGE, RUN_COLOURS
from wdgui.plots.columns import category_axis
from wdgui.plots.description import Annotation, Axis, Heatmap, Line, Plot, Series, guide, histogram
from wdgui.plots.labels import elided
from wdgui.plots.runs.shown import Shown
from wdgui.run.record import Run
from wdgui.tables.table import Column, Table

MOST_COUNTED = 10  # classes in a confusion matrix whose counts are written
MOST_WITH_ZEROS = 4  # and in one whose zeros are written too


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
    return Plot(tuple(series), x, Axis("True", categories=run.classes, limits=(size - 0.5, -0.5)), table=table)


def roc(shown: Sequence[Shown]) -> Plot:
    if not (run := shown[0].run):
        return Plot()
    result = _result(run)
    series: list[Series] = []
    for each in shown:
        if each.run and each.run.classes == run.classes:
            series += _roc_curve(
                each.name, each.name, _result(each.run).model, BLUE if len(shown) == 1 else each.colour
            )
    series += _roc_curve("/logistic", "logistic regression", result.logistic, ORANGE if len(shown) == 1 else GREY, True)
    labels = "False positive rate (mean over classes)", "True positive rate"
    if len(run.classes) == 2:
        first, second = map(elided, run.classes)
        labels = f"Share of {first} taken for {second}", f"Share of {second} found"
    return Plot((*series, guide("chance", angle=45)), Axis(labels[0]), Axis(labels[1]))


def _roc_curve(key: str, name: str, measures: Measures, colour: str, dashed: bool = False) -> Iterator[Line]:
    curves = measures.roc[1:] if len(measures.roc) == 2 else measures.roc
    if len(curves := curves[np.isfinite(curves[:, 0])]):
        x, y = np.append(0, FALSE_RATES), np.append(0, curves.mean(axis=0))
        yield Line(key, x, y, colour, f"{name}: AUC {measures.auc:.3f}", dashed=dashed)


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
    return Plot(tuple(series), Axis(f"Predicted probability of {subject}"), Axis("Held-out rows"))
