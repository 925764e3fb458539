"""The answer to typed values, in words. Made in a worker."""

import math
from dataclasses import dataclass

from wdgui.prediction.typed import predict_typed
from wdgui.run.record import Run
from wdgui.words import figure

MOST_CLASSES_LISTED = 10


@dataclass(frozen=True)
class Answer:
    result: str = ""
    warning: str = ""
    notes: str = ""


def answer(run: Run, typed: dict[str, str]) -> Answer:
    prediction, features = predict_typed(run, typed), run.model.features
    *added, outside = (column.values[0] for column in prediction.table.columns[len(typed) :])
    if run.classes:
        chances = sorted(zip(added[1:], run.classes, strict=True), reverse=True)[:MOST_CLASSES_LISTED]
        result, notes = prediction.notes[0], [f"{label}: {chance:.1%}" for chance, label in chances]
    else:
        each = zip(features.targets, features.target_units, added[::3], added[1::3], added[2::3], strict=True)
        result, notes = "\n\n".join(_with_interval(*target) for target in each), []
    notes += [f"This is {features.horizon:,} steps after the last value."] if features.horizon > 1 else []
    notes += [] if outside else ["These values lie among the training rows."]
    return Answer(result, "\n".join(prediction.notes[1:]), "\n".join(notes))


def _with_interval(name: str, unit: str, value: float, low: float, high: float) -> str:
    if not (math.isfinite(high - low) and high > low):
        return f"{name} = {value:.6g} {unit}".rstrip()
    shown = [_rounded(number, high - low) for number in (value, low, high)]
    return f"{name} = {shown[0]} {unit}".rstrip() + f"\n95% interval: {shown[1]} to {shown[2]} {unit}".rstrip()


def _rounded(number: float, width: float) -> str:
    """Write a number down to the third digit of its interval's width."""
    if 1e-4 <= width < 1e6:
        return figure(number, beside=width)
    return f"{number:.{3 + math.ceil(math.log10(max(abs(number) / width, 1)))}g}"
