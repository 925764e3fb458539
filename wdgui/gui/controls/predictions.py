"""One row's prediction as the window writes it, for each kind of target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from wdgui.gui.controls.labels import localised
from wdgui.model.likelihoods import TargetKind
from wdgui.model.working_point import votes
from wdgui.plots.colours import RUN_COLOURS
from wdgui.plots.labels import elided
from wdgui.plots.runs.profile import Profile, classes_drawn
from wdgui.prediction.predictor import PredictedValues
from wdgui.run.record import Run
from wdgui.tables.table import Column
from wdgui.text.digits import to_width
from wdgui.text.scores import words_for
from wdgui.words import typeset

MOST_CLASSES_IN_A_ROW, MOST_CLASSES_TYPED = 5, 10

Lines = list[tuple[str, str]]


def _written(run: Run, target: int, value: float) -> str:
    """Write a value as finely as its error, which for a logarithmic target is a share of it."""
    error = abs(value) / 40 if target in run.model.log_targets else run.evaluation.scores[target].rmse
    return localised(typeset(to_width(value, 4 * error)))


def _value_lines(run: Run, place: int, measured: Sequence[str], again: PredictedValues | None) -> Lines:
    """The interval is put around the listed prediction, which may be by networks that held the row out."""
    lines = []
    for index, score in enumerate(run.evaluation.scores):
        value = run.evaluation.predicted[place, index]
        limits = ["", ""]
        if again:
            ends, centre = np.array([again.low[0, index], again.high[0, index]]), again.values[0, index]
            ends = ends * (value / centre) if index in run.model.log_targets else ends + (value - centre)
            limits = [_written(run, index, end) if np.isfinite(end) else "unknown" for end in ends]
        lines += [(score.target, measured[index]), ("predicted", _written(run, index, value))]
        lines += [("95% from", limits[0]), ("95% to", limits[1])]
    return lines


def _class_lines(run: Run, place: int, measured: Sequence[str], _: PredictedValues | None) -> Lines:
    chances = run.evaluation.predicted[place]
    likeliest = np.argsort(-chances)[:MOST_CLASSES_IN_A_ROW]
    label = run.classes[votes(chances[None], run.model.working_point).argmax()]
    lines = [(run.dataset.features.targets[0], measured[0]), ("predicted", label)]
    return lines + [(f"chance of {run.classes[index]}", localised(f"{chances[index]:.1%}")) for index in likeliest]


def _value_markup(profile: Profile, target: int) -> str:
    predicted, score, cell = profile.predicted, profile.run.evaluation.scores[target], (profile.current, target)
    value, low, high = (
        _written(profile.run, target, each[cell]) for each in (predicted.values, predicted.low, predicted.high)
    )
    name = profile.run.dataset.table.column(score.target).bare_name
    words = f"{escape(elided(name, 30))} <b>{escape(f'{value} {score.unit}'.strip())}</b>"
    return f"{words}, 95% interval {low} to {high}" if np.isfinite(predicted.low[cell]) else words


def _class_markup(profile: Profile, target: int) -> str:
    """It is the legend of the profiler's plots too."""
    chances = profile.predicted.values[profile.current]
    return " &nbsp; ".join(
        f'<span style="color:{colour}">{"━╍"[number % 2] * 2}</span>&nbsp;'
        f"{escape(elided(profile.run.classes[index], 12))}&nbsp;<b>{localised(f'{chances[index]:.1%}')}</b>"
        for number, (index, colour) in enumerate(zip(classes_drawn(profile), RUN_COLOURS, strict=False))
    )


def _typed_values(run: Run, outputs: Sequence[Any]) -> tuple[str, list[str]]:
    targets = map(run.dataset.table.column, run.model.features.targets)
    return "\n\n".join(map(_with_interval, targets, outputs[::3], outputs[1::3], outputs[2::3])), []


def _typed_class(run: Run, outputs: Sequence[Any]) -> tuple[str, list[str]]:
    chances, no_limits = np.array(outputs[1:]), np.full(len(run.classes), np.nan)
    ranked = sorted(zip(chances, run.classes, strict=True), reverse=True)[:MOST_CLASSES_TYPED]
    result = words_for(run).prediction(chances, no_limits, no_limits)
    return result, [f"{label}: {chance:.1%}" for chance, label in ranked]


def _with_interval(target: Column, value: float, low: float, high: float) -> str:
    middle, lower, upper = (localised(typeset(to_width(each, high - low))) for each in (value, low, high))
    interval = f"\n95% interval: {lower} to {upper} {target.unit}".rstrip() if np.isfinite(high - low) else ""
    return f"{target.bare_name} = {middle} {target.unit}".rstrip() + interval


@dataclass(frozen=True)
class PredictionTexts:
    row_lines: Callable[[Run, int, Sequence[str], PredictedValues | None], Lines]  # for the row picked in a plot
    markup: Callable[[Profile, int], str]  # for the profiler's inputs as they are set
    typed: Callable[[Run, Sequence[Any]], tuple[str, list[str]]]  # a result and details, from the output columns


TEXTS = {
    TargetKind.NUMBERS: PredictionTexts(_value_lines, _value_markup, _typed_values),
    TargetKind.CLASSES: PredictionTexts(_class_lines, _class_markup, _typed_class),
}


def texts_for(run: Run) -> PredictionTexts:
    return TEXTS[run.model.likelihood.kind]
