"""The prediction and its interval along one input."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from wdgui.data.places import natural_axis
from wdgui.model.importance import Input, inputs_of
from wdgui.plots.importance import shortened
from wdgui.plots.plot import BLUE, GREY, ORANGE, RUN_COLOURS, RUN_SYMBOLS, Plot, Shown, faded, with_unit
from wdgui.prediction.predictor import Predicted, Predictor
from wdgui.run.record import Run

CURVE_POINTS, MOST_NAMED = 300, 4


@dataclass(frozen=True, eq=False)
class Profile:
    run: Run
    input: Input
    positions: np.ndarray
    predicted: Predicted
    current: int = 0  # the position that the input is set to


def fitted_curve(run: Run) -> Profile | None:
    """Return the model's curve over the rows, placed along their natural axis, if it is a function of one number."""
    features = run.model.features
    if features.width > 1 or features.lags or features.categories or run.classes:
        return None
    values, positions = run.dataset.inputs[:, 0], natural_axis(run.dataset)[2]
    stops, places = (np.linspace(np.nanmin(each), np.nanmax(each), CURVE_POINTS) for each in (values, positions))
    return Profile(run, inputs_of(features)[0], places, Predictor.of(run).values(stops[:, None]))


def draw_band(plot: Plot, profile: Profile, target: int, colour: str, legend: str = "") -> None:
    low, high, x = profile.predicted.low, profile.predicted.high, profile.positions
    if low is not None and high is not None and np.isfinite(low[:, target]).all():
        outline = np.append(x, x[::-1]), np.append(low[:, target], high[::-1, target])
        plot.line("band", *outline, faded(colour, 70), legend, width=1, fillLevel="enclosed", brush=faded(colour, 45))
        plot.items_drawn["band"].setZValue(-1)


def draw_bars(plot: Plot, key: str, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: Any) -> None:
    plot.line(key, np.repeat(x, 3), np.column_stack([low, high, np.full(len(x), np.nan)]).ravel(), colour)


def classes_drawn(profile: Profile) -> list[int]:
    """Return the classes that get a line: as many as there are colours, the likeliest ones, in their own order."""
    return sorted(np.argsort(-profile.predicted.values[profile.current])[: len(RUN_COLOURS)].tolist())


class ProfilePlot(Plot):
    """Small, and without labels: its control names the input."""

    profile: Profile | None = None
    legend_shown = False

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(130, 80)
        self.setMouseEnabled(False, False)
        self.plotItem.getAxis("bottom").setTickDensity(0.8)

    def show_profile(self, profile: Profile, target: int, limits: tuple[float, float]) -> None:
        self.profile, self._limits = profile, limits
        self.setAccessibleName(f"Prediction against {profile.input.name}")
        self.draw([Shown("profile", BLUE, profile.run.history, profile.run, target)])
        across = profile.positions[[0, -1]] + np.array([-0.5, 0.5]) * bool(profile.input.labels)
        self.plotItem.vb.setRange(xRange=across, yRange=limits, padding=0.06)

    def _name_unseen(self, profile: Profile, target: int) -> None:
        """Name the axes for a saved figure only."""
        features = profile.run.model.features
        name = with_unit(f"Predicted {features.targets[target]}", features.target_units[target])
        across = profile.input.name if profile.input.waveform else with_unit(profile.input.name, profile.input.unit)
        self.name_axes(across, "Probability" if features.classes else name)
        self.plotItem.setTitle(None)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).showLabel(False)

    def compose(self, shown: Sequence[Shown]) -> None:
        if not (profile := self.profile):
            return
        x, predicted, target, labels = profile.positions, profile.predicted, shown[0].target, profile.input.labels
        apart = bool(labels) or profile.input.waveform  # nothing lies between two categories, or two curves
        outputs = classes_drawn(profile) if profile.run.classes else [target]
        for number, (output, colour) in enumerate(zip(outputs, cycle(RUN_COLOURS))):
            legend = profile.run.classes[output] if profile.run.classes else ""
            if apart:
                size, symbol = 7 if labels else 4, RUN_SYMBOLS[colour]
                self.points(f"values/{output}", x, predicted.values[:, output], colour, legend, size, symbol=symbol)
            else:
                self.line(f"line/{output}", x, predicted.values[:, output], colour, legend, number % 2 == 1)
        if not apart:
            draw_band(self, profile, target, BLUE, "95% interval")
        elif predicted.low is not None and predicted.high is not None:
            draw_bars(self, "limits", x, predicted.low[:, target], predicted.high[:, target], faded(BLUE, 80))
        if predicted.outside.any():
            edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
            changes = edges[np.flatnonzero(np.diff(predicted.outside, prepend=False, append=False))]
            for number, span in enumerate(changes.reshape(-1, 2)):
                area = np.repeat(span, 2), np.array(self._limits)[[0, 1, 1, 0]]
                self.line(f"outside/{number}", *area, faded(ORANGE, 0), fillLevel="enclosed", brush=faded(ORANGE, 45))
                self.items_drawn[f"outside/{number}"].setZValue(-2)
        self._name_unseen(profile, target)
        self.guide("current", x[profile.current], 90, GREY)
        named = [(code, shortened(label, 8)) for code, label in enumerate(labels)]
        ticks = (
            [(len(x) / 2, "measured curves, in order")]
            if profile.input.waveform
            else named[:: 1 + len(named) // (MOST_NAMED + 1)]
        )
        self.plotItem.getAxis("bottom").setTicks([ticks] if apart else None)
        if labels:
            self.plotItem.getAxis("bottom").stand_for(labels)
