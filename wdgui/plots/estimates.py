"""Histograms of the estimates of λ."""

import math
from collections.abc import Sequence

import numpy as np

from wdgui.plots.plot import BLUE, ORANGE, Plot, Shown, faded, signed
from wdgui.run.history import LogSummary

BIN = 0.25


def caption(symbol: str, summary: LogSummary) -> str:
    parts = []
    if math.isfinite(summary.mean):
        spread = f" ± {summary.sd:.2f}" if math.isfinite(summary.sd) else ""
        parts.append(signed(summary.mean) + spread)
    if summary.zero:
        parts.append(f"{summary.zero} at zero")
    return f"{symbol}: {', '.join(parts)}"


class EstimatesPlot(Plot):
    heading = "Estimates of λ"
    awaiting = "Each early-stopped network gives an estimate."
    needs = "estimates"
    estimators: tuple[tuple[str, str, str], ...] = (("lambda2", "λ̂₂", ORANGE), ("lambda1", "λ̂₁", BLUE))

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("log₁₀ λ", "Networks")
        for run in shown:
            for name, symbol, colour in self.estimators if len(shown) == 1 else self.estimators[-1:]:
                values = getattr(run.history.estimates, name, np.empty(0))
                if len(values) and len(shown) == 1:
                    self._histogram(f"{run.name}/{name}", values, symbol, colour)
                elif len(values):
                    self._histogram(f"{run.name}/{name}", values, f"{run.name}, {symbol}", run.colour)

    def _histogram(self, key: str, values: np.ndarray, symbol: str, colour: str) -> None:
        summary, logs = LogSummary.of(values), np.log10(values[values > 0])
        bins = np.floor(logs / BIN) if len(logs) else np.array([-12])
        edges = BIN * np.arange(bins.min() - 1, bins.max() + 3)
        counts = np.histogram(logs, edges)[0]
        legend = caption(symbol, summary)
        dashed, brush = key.endswith("lambda2"), faded(colour, 90)
        self.line(key, edges, counts, colour, legend, dashed, stepMode="center", fillLevel=0, brush=brush)
        if len(logs):
            self.line(f"{key}/mean", [summary.mean] * 2, [0, 1.1 * counts.max()], colour, dashed=True, width=1)


class FirstEstimatePlot(EstimatesPlot):
    heading = "λ̂₁ = ‖∇E₀‖ / ‖∇R‖"
    estimators = EstimatesPlot.estimators[1:]


class SecondEstimatePlot(EstimatesPlot):
    heading = "λ̂₂ = max(0, −∇E₀·∇R / ‖∇R‖²)"
    estimators = EstimatesPlot.estimators[:1]
