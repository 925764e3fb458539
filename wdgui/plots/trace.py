"""The errors against λ."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from wdgui.plots.plot import BLUE, GREEN, ORANGE, PURPLE, RED, Plot, Shown, faded, signed, with_unit
from wdgui.run.history import History, mean_and_limit

LOWEST_LIMIT = 0.1  # of the mean: a limit at or under zero has no place on a logarithmic axis


def log_errors(history: History, kind: str) -> np.ndarray:
    """Return [3, λ]: log₁₀ of the error as shown and of its 95% limits, NaN where every network diverged."""
    mean, limit = mean_and_limit(getattr(history.trace, kind))
    errors = np.array([mean, np.maximum(mean - limit, LOWEST_LIMIT * mean), mean + limit])
    return np.where(np.isfinite(mean), np.log10(history.as_shown(np.maximum(errors, 1e-30))), np.nan)


class TracePlot(Plot):
    """A click gives the log₁₀ λ under the pointer."""

    lambda_picked = Signal(float)
    heading = "Error against λ, with 95% limits"
    awaiting = "Networks are trained at each value of λ."
    needs = "trace"

    def __init__(self) -> None:
        super().__init__()
        self.scene().sigMouseClicked.connect(self._pick)

    def compose(self, shown: Sequence[Shown]) -> None:
        traced = [run for run in shown if self.applies_to(run)]
        if not traced:
            return
        first = traced[0]
        self.name_axes("log₁₀ λ", with_unit(first.history.error_name, first.history.error_unit), log="y")
        heights = np.hstack([log_errors(run.history, kind) for run in traced for kind in ("training", "validation")])
        if np.isnan(heights).all():
            return
        bottom, top = np.nanmin(heights), np.nanmax(heights)
        if len(traced) == 1:
            prefix = "" if len(shown) == 1 else f"{first.name}, "
            self._errors(first, "validation", ORANGE, prefix + "validation")
            self._errors(first, "training", BLUE, prefix + "training", dashed=True)
            self._marks(first, bottom, top)
        else:
            for run in traced:
                self._errors(run, "validation", run.colour, f"{run.name}, validation")
                self._errors(run, "training", run.colour, "training" if run is first else "", dashed=True)
                self._best(run, run.colour)

    def _errors(self, run: Shown, kind: str, colour: str, legend: str, dashed: bool = False) -> None:
        assert run.history.trace is not None
        grid, (mean, low, high) = run.history.trace.log_lambda, log_errors(run.history, kind)
        self.line(f"{run.name}/{kind}", grid, mean, colour, legend, dashed)
        bars = np.column_stack([low, high, np.full_like(low, np.nan)]).ravel()
        self.line(f"{run.name}/{kind}/limits", np.repeat(grid, 3), bars, colour, width=1)

    def _best(self, run: Shown, colour: str, legend: str = "") -> None:
        trace = run.history.trace
        assert trace is not None
        height = np.nan_to_num(log_errors(run.history, "validation")[0, [trace.best]])
        self.points(f"{run.name}/best", trace.log_lambda[[trace.best]], height, colour, legend, size=10).setZValue(1)

    def _marks(self, run: Shown, bottom: float, top: float) -> None:
        """Mark the best λ, shade the range that cannot be told from it, and stand a line at each estimate."""
        history, trace = run.history, run.history.trace
        assert trace is not None
        low, high = trace.likely
        self._best(run, RED, f"best: {signed(trace.log_lambda[trace.best], 1)}")
        if low < high:
            shade, legend = faded(RED, 35), f"as good: {signed(low, 1)} to {signed(high, 1)}"
            self.line(
                f"{run.name}/range", [low, high], [top, top], faded(RED, 110), legend, fillLevel=bottom, brush=shade
            )
        if estimates := history.estimates:
            marks = (("lambda1", "λ̂₁", estimates.log1.mean, GREEN), ("lambda2", "λ̂₂", estimates.log2.mean, PURPLE))
            for name, symbol, mean, colour in marks:
                if math.isfinite(mean):
                    legend = f"{symbol}: {signed(mean)}"
                    self.line(f"{run.name}/{name}", [mean, mean], [bottom, top], colour, legend, name == "lambda1")

    def _pick(self, event: Any) -> None:
        view = self.plotItem.vb
        inside = view.sceneBoundingRect().contains(event.scenePos())
        if self.items_drawn and inside and event.button() == Qt.MouseButton.LeftButton and not event.isAccepted():
            self.lambda_picked.emit(view.mapSceneToView(event.scenePos()).x())
