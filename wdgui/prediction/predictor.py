"""The one path from raw inputs to predictions, their intervals and the flags of extrapolation."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from wdgui.model.threads import in_parts
from wdgui.model.uncertainty.intervals import bounded
from wdgui.run.record import Run
from wdgui.tables.table import ProgressCallback

VALUES_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class PredictedValues:
    """Predictions [rows, outputs] in the targets' units, with NaN where an input is missing.

    `low` and `high` bound them at 95%, and are NaN where the run has no intervals.
    """

    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    outside: np.ndarray  # [rows]: whether the row lies outside the training domain


Predicted = PredictedValues


@dataclass(frozen=True, eq=False)
class Predictor:
    """Takes raw inputs, [rows, inputs], in the order of the training columns.

    A run's first limits and flags take a moment to calibrate, so a window asks for them in a worker.
    """

    run: Run

    @classmethod
    def of(cls, run: Run) -> "Predictor":
        return cls(run)

    @property
    def note(self) -> str:
        """Say why numbers get no interval, or return ""."""
        return self.run.calibration.note

    def mean(self, inputs: np.ndarray) -> np.ndarray:
        return self.run.model.predict_values(inputs)

    def limits(self, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the predictions, and their lower and upper limits."""
        return in_parts(partial(bounded, self.run.model, self.run.calibration.intervals), inputs)

    def outside(self, inputs: np.ndarray) -> np.ndarray:
        domain = self.run.domain
        return in_parts(lambda part: (domain.outside(part),), inputs)[0]

    def values(self, inputs: np.ndarray) -> PredictedValues:
        """Predict with limits and flags."""
        model, intervals, domain = self.run.model, self.run.calibration.intervals, self.run.domain
        return PredictedValues(*in_parts(lambda part: (*bounded(model, intervals, part), domain.outside(part)), inputs))

    def watched_values(self, inputs: np.ndarray, watch: ProgressCallback) -> PredictedValues:
        """Return the `values`, telling `watch` the share that is done."""
        step, parts = max(VALUES_AT_ONCE // inputs.shape[1], 1), []
        for start in range(0, len(inputs), step):
            watch(start / len(inputs))
            parts.append(vars(self.values(inputs[start : start + step])).values())
        return PredictedValues(*map(np.concatenate, zip(*parts, strict=True)))
