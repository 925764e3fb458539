"""The errors, the weight norm and λ, against the epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wdgui.plots.axes import Axis
from wdgui.plots.figure import Figure
from wdgui.plots.plot import BLUE, GREEN, GREY, ORANGE, PURPLE, Plot, Shown, faded, with_unit
from wdgui.plots.ruler import Ruler
from wdgui.run.history import Curve
from wdgui.run.summary import figure

LAMBDA_LEGEND = "λ (right axis)"
LEAST_FALL = 1e-4  # in decades: a λ that moves less gets no axis


def stages(shown: Shown) -> Iterator[tuple[Curve, int, str]]:
    """Yield a run's first and last stages, each with its opacity and what tells it from the other.

    Where minima are marked, the last stage alone is the story.
    """
    curves = shown.history.curves[-1:] if shown.history.minima else shown.history.curves
    if len(curves) > 1:
        yield curves[0], 110, f", {curves[0].name.lower()}"
    if curves:
        yield curves[-1], 255, f", {curves[-1].name.lower()}" if len(curves) > 1 else ""


def log_epochs(curve: Curve) -> np.ndarray:
    """Epoch 0 has no place on a logarithmic axis, so plots leave it out."""
    return np.log10(curve.epochs[1:])


def logarithm(values: np.ndarray) -> np.ndarray:
    return np.log10(np.maximum(values, 1e-30))


class SecondAxis(Axis):
    """Reads off a quantity that is drawn stretched and shifted to share a view with another."""

    def fit(self, values: np.ndarray, heights: np.ndarray) -> np.ndarray:
        """Return where to draw the values so that they span the `heights`, or lie amid them if they hardly vary."""
        stretch = max(np.ptp(values), 0.3) / max(np.ptp(heights), 0.01)
        shift = (values.min() + values.max() - stretch * (heights.min() + heights.max())) / 2
        self.ruler = replace(self.ruler, stretch=stretch, shift=shift)
        self.setRange(*self.linkedView().viewRange()[1])
        return (values - shift) / stretch

    def setRange(self, low: float, high: float) -> None:
        super().setRange(*(self.ruler.stretch * limit + self.ruler.shift for limit in (low, high)))


class ErrorPlot(Plot):
    heading = "Error while training"
    awaiting = "Press Train to see the errors fall."

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", with_unit(shown[0].history.error_name, shown[0].history.error_unit), log="xy")
        if len(shown) == 1:
            for curve, opacity, suffix in stages(shown[0]):
                for kind, colour in (("validation", ORANGE), ("training", BLUE)):
                    self._error(shown[0], curve, kind, faded(colour, opacity), kind + suffix, kind == "training")
            return
        for run in shown:
            for curve in run.history.curves[-1:]:
                self._error(run, curve, "validation", run.colour, f"{run.name}, validation")
                self._error(run, curve, "training", run.colour, "training" if run is shown[0] else "", dashed=True)

    def _error(self, run: Shown, curve: Curve, kind: str, colour: object, legend: str, dashed: bool = False) -> None:
        errors = run.history.as_shown(np.maximum(getattr(curve, kind)[1:], 1e-30))
        self.line(f"{run.name}/{curve.name}/{kind}", log_epochs(curve), np.log10(errors), colour, legend, dashed)


class NormPlot(Plot):
    heading = "Size of the weights"
    awaiting = "Weight decay holds the weights small."

    def __init__(self) -> None:
        super().__init__()
        self.lambda_axis = SecondAxis("right")
        self.plotItem.setAxisItems({"right": self.lambda_axis})
        self.lambda_axis.setPen(GREY)
        self.lambda_axis.setTextPen(PURPLE)
        self.lambda_axis.describe("λ", True)
        self.lambda_axis.hide()

    def draw(self, shown: Sequence[Shown]) -> None:
        super().draw(shown)
        self.plotItem.showAxis("right", any(key.endswith("/λ") for key in self.items_drawn))

    def figure(self) -> Figure:
        plain = super().figure()
        if not any(mark.name == LAMBDA_LEGEND for mark in plain.marks):
            return plain
        right = self.lambda_axis.scale_over(plain.left.start, plain.left.end)
        return replace(plain, right=right, on_right=(LAMBDA_LEGEND,))

    def ruler_of(self, key: str) -> Ruler:
        return self.lambda_axis.ruler if key.endswith("/λ") else super().ruler_of(key)

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", "‖W‖", log="xy")
        if len(shown) == 1:
            lines = [(shown[0], c, faded(GREEN, opacity), suffix[2:]) for c, opacity, suffix in stages(shown[0])]
        else:
            lines = [(run, c, faded(run.colour, 255), run.name) for run in shown for c in run.history.curves[-1:]]
        for run, curve, colour, legend in lines:
            self.line(f"{run.name}/{curve.name}", log_epochs(curve), logarithm(curve.weight_norm[1:]), colour, legend)
        for run in shown:
            self._mark_minima(run, ORANGE if len(shown) == 1 else run.colour, labelled=run is shown[0])
        if shown[0].history.curves and len(shown[0].history.curves[-1].epochs) > 1:
            heights = logarithm(np.concatenate([curve.weight_norm[1:] for _, curve, _, _ in lines]))
            self._lambda(shown[0], heights)

    def _lambda(self, run: Shown, heights: np.ndarray) -> None:
        """Draw the last stage's λ over the `heights` that the norms take, with an axis of its own."""
        curve = run.history.curves[-1]
        if len(curve.lambda_) > 1 and curve.lambda_[1:].min() > 0 and np.ptp(logarithm(curve.lambda_[1:])) > LEAST_FALL:
            fitted = self.lambda_axis.fit(np.log10(curve.lambda_[1:]), heights)
            self.line(f"{run.name}/λ", log_epochs(curve), fitted, PURPLE, LAMBDA_LEGEND, dashed=True)

    def _mark_minima(self, run: Shown, colour: str, labelled: bool) -> None:
        """Mark each network's lowest validation error, and name that of the middle one by epoch."""
        minima = run.history.minima
        if minima is None or not len(minima.epochs):
            return
        x, y = np.log10(np.maximum(minima.epochs, 1)), logarithm(minima.weight_norm)
        middle = np.argsort(minima.epochs, kind="stable")[(len(x) - 1) // 2]
        text = f"{'best' if len(x) == 1 else 'median best'}: epoch {minima.epochs[middle]:,}, "
        text += f"‖W‖ = {figure(minima.weight_norm[middle])}"
        self.points(f"{run.name}/minima", x, y, faded(colour, 150), size=5).setZValue(1)
        self.points(f"{run.name}/minimum", x[[middle]], y[[middle]], colour, text * labelled, size=10).setZValue(1)
