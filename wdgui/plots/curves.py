"""The errors and the weight norm, against the epoch."""

from collections.abc import Iterator, Sequence

import numpy as np

from wdgui.plots.plot import BLUE, GREEN, ORANGE, Plot, Shown, faded, with_unit
from wdgui.run.history import Curve


def stages(shown: Shown) -> Iterator[tuple[Curve, int, str]]:
    """Yield a run's first and last stages, each with its opacity and what tells it from the other."""
    curves = shown.history.curves
    if len(curves) > 1:
        yield curves[0], 110, f", {curves[0].name.lower()}"
    if curves:
        yield curves[-1], 255, f", {curves[-1].name.lower()}" if len(curves) > 1 else ""


def log_epochs(curve: Curve) -> np.ndarray:
    """Epoch 0 has no place on a logarithmic axis, so plots leave it out."""
    return np.log10(curve.epochs[1:])


class ErrorPlot(Plot):
    heading = "Error while training"
    awaiting = "Press Train to see the errors fall."

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", with_unit("RMSE", shown[0].history.error_unit), log="xy")
        if len(shown) == 1:
            for curve, opacity, suffix in stages(shown[0]):
                for kind, colour in (("validation", ORANGE), ("training", BLUE)):
                    self._error(shown[0], curve, kind, faded(colour, opacity), kind + suffix)
            return
        for run in shown:
            for curve in run.history.curves[-1:]:
                self._error(run, curve, "validation", run.colour, f"{run.name}, validation")
                self._error(run, curve, "training", run.colour, "training" if run is shown[0] else "", dashed=True)

    def _error(self, run: Shown, curve: Curve, kind: str, colour: object, legend: str, dashed: bool = False) -> None:
        rmse = run.history.error_scale * np.sqrt(np.maximum(getattr(curve, kind)[1:], 1e-30))
        self.line(f"{run.name}/{curve.name}/{kind}", log_epochs(curve), np.log10(rmse), colour, legend, dashed)


class NormPlot(Plot):
    heading = "Size of the weights"
    awaiting = "Weight decay holds the weights small."
    legend_offset = (-4, -1)

    def compose(self, shown: Sequence[Shown]) -> None:
        self.name_axes("Epoch", "‖W‖", log="xy")
        if len(shown) == 1:
            lines = [(shown[0], c, faded(GREEN, opacity), suffix[2:]) for c, opacity, suffix in stages(shown[0])]
        else:
            lines = [(run, c, faded(run.colour, 255), run.name) for run in shown for c in run.history.curves[-1:]]
        for run, curve, colour, legend in lines:
            norm = np.log10(np.maximum(curve.weight_norm[1:], 1e-30))
            self.line(f"{run.name}/{curve.name}", log_epochs(curve), norm, colour, legend)
