"""A run made ready to predict raw inputs with intervals and flags."""

from dataclasses import dataclass

import numpy as np

from wdgui.analysis.calibration import Calibrated
from wdgui.model.committee import Model
from wdgui.model.uncertainty.domain import Extent
from wdgui.model.uncertainty.intervals import Predicted, predicted
from wdgui.run.record import Run

__all__ = ["Predicted", "Predictor"]


@dataclass(frozen=True, eq=False)
class Predictor:
    model: Model
    calibrated: Calibrated
    extent: Extent

    @classmethod
    def of(cls, run: Run) -> "Predictor":
        """The first call for a run takes a moment, so a window makes it in a worker."""
        return cls(run.model, run.calibrated, run.extent)

    @property
    def note(self) -> str:
        """Say why numbers get no interval, or return ""."""
        return self.calibrated.note

    def values(self, inputs: np.ndarray) -> Predicted:
        """Predict raw inputs, [rows, inputs], in the order of the training columns."""
        return predicted(self.model, self.calibrated.calibration, self.extent, inputs)

    def coverage(self) -> tuple[float, ...]:
        """Return each target's share of test rows inside their intervals; nothing if no row can tell."""
        return self.calibrated.coverage()
