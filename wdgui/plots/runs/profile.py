"""The prediction and its interval along one input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wdgui.analysis.importance import Input, inputs_of
from wdgui.plots.colours import BLUE, ORANGE, RUN_COLOURS, RUN_SYMBOLS, faded
from wdgui.plots.columns import category_axis, natural_axis, target_axis
from wdgui.plots.description import Axis, Line, Plot, Points, Series, band, error_bars, guide, padded
from wdgui.prediction.predictor import PredictedValues, Predictor
from wdgui.run.record import Run
from wdgui.words import with_unit

CURVE_POINTS = 300


@dataclass(frozen=True, eq=False)
class Profile:
    run: Run
    input: Input
    positions: np.ndarray
    predicted: PredictedValues
    curve_limits: tuple[np.ndarray, ...]  # the lower and the upper, without a measurement's noise
    current: int = 0  # the position that the input is set to
    scale: Axis = field(default_factory=Axis)  # along which the positions lie evenly

    @classmethod
    def of(cls, run: Run, varied: Input, positions: np.ndarray, rows: np.ndarray, current: int = 0) -> "Profile":
        """`rows` are the raw inputs at each position."""
        predictor = Predictor(run)
        return cls(run, varied, positions, predictor.values(rows), predictor.curve_limits(rows), current)

    @property
    def discrete(self) -> bool:
        """Nothing lies between two categories, or between two measured curves."""
        return bool(self.input.labels) or self.input.waveform


def fitted_curve(run: Run) -> Profile | None:
    """Return the model's curve over the rows, placed along their natural axis, if it is a function of one number."""
    features = run.model.features
    if features.width > 1 or features.lags or features.categories:
        return None
    values, (axis, positions) = run.dataset.inputs[:, 0], natural_axis(run)
    placed = np.isfinite(axis.positions(positions))
    stops, places = (axis.spaced(each[placed].min(), each[placed].max(), CURVE_POINTS) for each in (values, positions))
    return Profile.of(run, inputs_of(features)[0], places, stops[:, None])


def of_values(profiles: Sequence[Profile], target: int) -> list[Plot]:
    """Return a plot of each profile, all over one range of the target."""
    drawn = [[_prediction(each, target, BLUE, "predicted"), *interval(each, target, BLUE)] for each in profiles]
    run = profiles[0].run
    axis = target_axis(run, target, f"Predicted {run.model.features.targets[target]}")
    axis = axis.around(series.y for own in drawn for series in own)
    return [_plot(each, series, axis) for each, series in zip(profiles, drawn, strict=True)]


def of_probabilities(profiles: Sequence[Profile], target: int) -> list[Plot]:
    def lines(profile: Profile) -> list[Series]:
        return [
            _prediction(profile, index, RUN_COLOURS[number], profile.run.classes[index], dashed=number % 2 == 1)
            for number, index in enumerate(classes_drawn(profile))
        ]

    return [_plot(each, lines(each), Axis("Probability", limits=padded(0, 1))) for each in profiles]


def classes_drawn(profile: Profile) -> list[int]:
    """Return the classes that get a line: as many as there are colours, the likeliest ones, in their own order."""
    return sorted(np.argsort(-profile.predicted.values[profile.current])[: len(RUN_COLOURS)].tolist())


def interval(profile: Profile, target: int, colour: str) -> Iterator[Series]:
    """Yield the 95% limits of a new measurement, and within them those of the curve itself."""
    x, measurement = profile.positions, (profile.predicted.low, profile.predicted.high)
    kinds = (("", measurement, "new measurement", 42, 2), ("curve ", profile.curve_limits, "curve", 90, 4))
    for prefix, limits, subject, opacity, width in kinds:
        low, high = (each[:, target] for each in limits)
        if not np.isfinite(low).all():
            continue
        if profile.discrete:
            bars = error_bars(f"{prefix}limits", x, low, high, faded(colour, 40 + opacity), width)
            yield replace(bars, legend=f"95%: {subject}")
        else:
            yield replace(band(f"{prefix}band", x, low, high, colour, f"95%: {subject}"), fill=faded(colour, opacity))


def _prediction(profile: Profile, output: int, colour: str, legend: str = "", dashed: bool = False) -> Series:
    x, y = profile.positions, profile.predicted.values[:, output]
    if profile.discrete:
        size = 7 if profile.input.labels else 4
        return Points(f"values/{output}", x, y, colour, legend, size=size, symbol=RUN_SYMBOLS[colour])
    return Line(f"line/{output}", x, y, colour, legend, dashed=dashed)


def _plot(profile: Profile, series: list[Series], y: Axis) -> Plot:
    """Shade where the row would lie away from the training rows, and mark where the input is set."""
    x = profile.positions
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    spans = edges[np.flatnonzero(np.diff(profile.predicted.outside, prepend=False, append=False))].reshape(-1, 2)
    bottom, top = y.limits or (0, 1)
    shades = [
        band(f"outside/{number}", span, bottom, top, ORANGE, "" if number else "away from the training rows")
        for number, span in enumerate(spans)
    ]
    current = guide("current", x[profile.current], 1, angle=90, legend="as set")
    return Plot((*shades, *series, current), _input_axis(profile), y)


def _input_axis(profile: Profile) -> Axis:
    varied, x = profile.input, profile.positions
    if varied.labels:
        return category_axis(varied.name, varied.labels)
    if varied.waveform:
        return Axis(varied.name, ticks=((x.mean(), "curves, in order"),)).around([x])
    return replace(profile.scale, label=with_unit(varied.name, varied.unit)).around([x])
