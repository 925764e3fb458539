"""The one path from raw inputs to predictions, their intervals and the flags of extrapolation."""

from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from wdgui.model.threads import in_parts, one_matrix_thread
from wdgui.model.uncertainty.curve import ConfidenceBand
from wdgui.model.uncertainty.intervals import bounded
from wdgui.run.record import Run
from wdgui.tables.table import ProgressCallback, ignore_progress
from wdgui.tables.waveforms import spread_rows

VALUES_AT_ONCE = 1_000_000
BAND_ROWS = 2000

_bands: WeakKeyDictionary[Run, ConfidenceBand | None] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class PredictedValues:
    """Predictions [rows, outputs] in the targets' units, with NaN where an input is missing.

    `low` and `high` bound them at 95%, and are NaN where the run has no intervals.
    """

    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    outside: np.ndarray  # [rows]: whether the row lies outside the training domain

    def on_rows(self, rows: np.ndarray | slice) -> "PredictedValues":
        return PredictedValues(self.values[rows], self.low[rows], self.high[rows], self.outside[rows])


@dataclass(frozen=True, eq=False)
class Predictor:
    """Takes raw inputs, [rows, inputs], in the order of the training columns.

    A run's first limits and flags take a moment to calibrate, so a window asks for them in a worker.
    """

    run: Run

    @property
    def note(self) -> str:
        """Say why numbers get no calibrated interval, or return ""."""
        return self.run.calibration.note

    def mean(self, inputs: np.ndarray) -> np.ndarray:
        return self.run.model.predict_values(inputs)

    @one_matrix_thread()
    def limits(self, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the predictions, and their lower and upper limits."""
        return in_parts(partial(bounded, self.run.model, self.run.calibration.intervals), inputs)

    @one_matrix_thread()
    def curve_limits(self, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the limits of the curve itself, without a measurement's noise; NaN where the run has none."""
        if band := _confidence_band(self.run):
            return in_parts(band.limits, inputs)
        return tuple(np.full((2, len(inputs), self.run.model.features.outputs), np.nan))

    @one_matrix_thread()
    def outside(self, inputs: np.ndarray) -> np.ndarray:
        domain = self.run.domain
        return in_parts(lambda part: (domain.outside(part),), inputs)[0]

    @one_matrix_thread()
    def values(self, inputs: np.ndarray, watch: ProgressCallback = ignore_progress) -> PredictedValues:
        """Predict with limits and flags, telling `watch` the share that is done."""
        model, intervals, domain = self.run.model, self.run.calibration.intervals, self.run.domain
        step, parts = max(VALUES_AT_ONCE // inputs.shape[1], 1), []
        for start in range(0, max(len(inputs), 1), step):
            watch(start / max(len(inputs), 1))
            rows = inputs[start : start + step]
            parts.append(in_parts(lambda part: (*bounded(model, intervals, part), domain.outside(part)), rows))
        return PredictedValues(*map(np.concatenate, zip(*parts, strict=True)))


def _confidence_band(run: Run) -> ConfidenceBand | None:
    if run not in _bands and (intervals := run.calibration.intervals):
        trained = np.flatnonzero(run.trained)
        most = min(BAND_ROWS, max(VALUES_AT_ONCE // run.model.features.width, 1))
        inputs = run.dataset.inputs_at(trained[spread_rows(len(trained), most)])
        _bands[run] = ConfidenceBand.of(run.model, intervals, inputs, len(trained))
    return _bands.get(run)
