"""The Bragg study's map, and the slides' Figures 1 to 4 at any point of it."""

import sys
from collections.abc import Callable, Collection
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from wdgui.data.bragg import ENERGIES, PEAKS, TARGETS
from wdgui.plots.colours import BLUE, GREY, ORANGE, RED, RUN_SYMBOLS
from wdgui.plots.description import Axis, Line, Plot, Points, Series, error_bars, segment
from wdgui.plots.runs import curves, outputs
from wdgui.plots.runs.shown import POINTS_A_CLASS, Shown
from wdgui.run.history import History
from wdgui.studies.bragg.cases import CASES, DECAY, METHOD_NAMES, STOPPING, Case, MapPoint
from wdgui.studies.bragg.results import BraggStudy, ExperimentResult
from wdgui.studies.bragg.sizes import map_rows
from wdgui.studies.confidence import mean
from wdgui.words import typeset

ROOM = 1.6  # of Figure 1's axis, around the validation errors of all cases
FURTHEST_BAYES = 30  # times below the lowest error; beyond that it would flatten the map
CLASS_MARGIN = 2.5  # steps between classes
NUDGE = 1.02  # so that the two methods' limits do not hide each other


def error_map(study: BraggStudy, noise: float) -> Plot:
    """Plot each method's error against the training size, at one noise."""
    rows, title = map_rows(study, noise), f"Noise {noise:g}"
    if not rows:
        return Plot(title=title, placeholder="Each training adds a point.")
    found = {STOPPING: [row.stopping for row in rows], DECAY: [row.decay for row in rows]}
    series: list[Series] = []
    for (method, each), colour, nudge in zip(found.items(), (ORANGE, BLUE), (1 / NUDGE, NUDGE), strict=True):
        if results := [result for result in each if result]:
            x = nudge * np.array([result.experiment.point.rows for result in results])
            value, low, high = np.array([astuple(mean(result.lowest)) for result in results]).T
            series += [
                Line(method, x, value, colour, METHOD_NAMES[method]),
                error_bars(f"{method}/limits", x, low, high, colour),
                Points(f"{method}/points", x, value, colour, size=7, symbol=RUN_SYMBOLS[colour]),
            ]
    sizes = sorted({point.rows for point in study.preset.points})
    ends, bayes = (sizes[0] / 1.5, sizes[-1] * 1.5), rows[-1].bayes_error
    if bayes * FURTHEST_BAYES > min(np.nanmin(each.y) for each in series if isinstance(each, Points)):
        series.append(segment("bayes", ends, (bayes, bayes), GREY, "Bayes error"))
    else:
        title += typeset(f" (Bayes error {bayes:.1e}, far below)")
    x_axis = Axis("Training curves", log=True, limits=ends, ticks=tuple((size, f"{size:,}") for size in sizes))
    return Plot(tuple(series), x_axis, Axis("Validation error (MSE over variance)", log=True), title=title)


def error_curves(result: ExperimentResult, cases: Collection[ExperimentResult]) -> Plot:
    """Vega et al.'s Figure 1. All `cases` have one range."""
    plot, epochs = curves.errors([Shown("case", BLUE, result.history)]), result.history.curves[-1].epochs
    floor, lowest = np.sqrt([result.bayes_error, result.minimum.mean])
    ends = np.sqrt([(each.minimum.mean, each.history.curves[-1].validation[-1]) for each in cases])
    limits = ends.min() / ROOM, ends.max() * ROOM
    marks: list[Series] = [
        Points("minimum", np.array([max(result.minimum.epoch, 1)]), np.array([lowest]), RED, "minimum", size=8)
    ]
    if floor > limits[0] / ROOM:
        marks.append(segment("bayes", (1, epochs[-1]), (floor, floor), GREY, "Bayes error"))
        limits = min(limits[0], floor / 1.04), limits[1]
    return replace(plot, series=(*plot.series, *marks), y=replace(plot.y, limits=limits))


def class_outputs(result: ExperimentResult, cases: Collection[ExperimentResult], limit: int, corner: bool) -> Plot:
    """Their Figures 2 and 3: the first network's outputs on unseen curves. All cases have one range."""

    def ranged(axis: Axis, values: np.ndarray) -> Axis:
        margin = CLASS_MARGIN * (values[1] - values[0])
        return replace(axis, limits=(values[-2 if corner else 0] - margin, values[-1] + margin))

    plot = outputs.by_class(result.classes, TARGETS, limit, corner)
    return replace(plot, x=ranged(plot.x, ENERGIES), y=ranged(plot.y, PEAKS))


def weight_curves(result: ExperimentResult, cases: Collection[ExperimentResult]) -> Plot:
    """Their Figure 4."""
    return curves.weights([Shown("case", BLUE, result.history)])


@dataclass(frozen=True)
class Subfigure:
    """One lettered part of a figure. `while_training` draws it from a history, where that can be done."""

    label: str
    case: Case
    compose: Callable[[ExperimentResult, Collection[ExperimentResult]], Plot]
    while_training: Callable[[list[Shown]], Plot] | None = None
    remark: str = ""

    def plot(self, study: BraggStudy, point: MapPoint, live: History | None = None) -> Plot:
        cases, experiment = study.cases(point), self.case.at(point)
        if self.case in cases:
            plot = self.compose(cases[self.case], cases.values())
        elif live and live.curves and self.while_training:
            plot = self.while_training([Shown("case", BLUE, live)])
        elif experiment in study.preset.experiments:
            plot = Plot(placeholder="This case has not finished yet.")
        else:
            plot = Plot(placeholder="This case lies beyond the map.")
        parts = (f"{self.label}: {self.case.name}", f"{experiment.point.rows:,} curves", self.remark, plot.title)
        return replace(plot, title=", ".join(filter(None, parts)))


def _curves(number: int, compose: Callable[..., Plot], while_training: Callable[..., Plot]) -> list[Subfigure]:
    return [Subfigure(f"{number}{x}", case, compose, while_training) for x, case in zip("abc", CASES, strict=True)]


def _scatters(number: int, corner: bool) -> list[Subfigure]:
    thinned, whole = (partial(class_outputs, limit=limit, corner=corner) for limit in (POINTS_A_CLASS, sys.maxsize))
    return [
        Subfigure(f"{number}a", CASES[0], thinned),
        Subfigure(f"{number}b", CASES[1], whole),
        Subfigure(f"{number}c", CASES[2], thinned),
        Subfigure(f"{number}d", CASES[1], thinned, remark=f"up to {POINTS_A_CLASS} a class"),
    ]


FIGURES = {
    "errors": _curves(1, error_curves, curves.errors),
    "outputs": _scatters(2, corner=False),
    "four classes": _scatters(3, corner=True),
    "weights": _curves(4, weight_curves, curves.weights),
}
