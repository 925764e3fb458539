"""A run as Python users get it."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from wdgui import session
from wdgui.data.labels import most_probable
from wdgui.errors import ResultWarning, UserError
from wdgui.model.ensemble import in_parts
from wdgui.model.uncertainty.intervals import bounded
from wdgui.prediction.arrays import inputs_of
from wdgui.run.record import Run
from wdgui.text.notes import run_warnings


class TrainedRun(Run):
    """A run's record, with the calls that predict and save."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**{field.name: getattr(run, field.name) for field in fields(run)})

    @property
    def warnings(self) -> list[ResultWarning]:
        """Return all that makes the result doubtful."""
        return run_warnings(self)

    def predict(self, rows: Any) -> np.ndarray:
        """Predict the targets: [rows] for one target, else [rows, targets]; NaN where an input is missing.

        `rows` is a table, a DataFrame, a mapping or a path, whose columns are matched by name; or an array
        [rows, inputs] in the order of the training columns. For classes the result is each row's likeliest label.
        """
        outputs = self.model.predict_values(inputs_of(self, rows))
        return most_probable(outputs, self.classes) if self.classes else _flattened(outputs)

    def intervals(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the lower and upper 95% limits, each shaped as `predict` gives them for the same rows."""
        if self.classes:
            raise UserError(f'The run "{self.name}" predicts classes, which have probabilities and no intervals.')
        if self.calibrated.calibration is None:
            raise UserError(self.calibrated.note)
        _, low, high = in_parts(partial(bounded, self.model, self.calibrated.calibration), inputs_of(self, rows))
        return _flattened(low), _flattened(high)

    def outside_range(self, rows: Any) -> np.ndarray:
        """Mark those of the rows that `predict` takes which lie away from the training rows."""
        extent = self.extent
        return in_parts(lambda part: (extent.outside(part),), inputs_of(self, rows))[0]

    def probabilities(self, rows: Any) -> np.ndarray:
        """Return [rows, classes], in the order of `classes`, for the rows that `predict` takes."""
        if not self.classes:
            raise UserError(f'The run "{self.name}" predicts numbers, so it has no probabilities of classes.')
        return self.model.predict_values(inputs_of(self, rows))

    def save(self, path: str | Path) -> None:
        """Add this run to the session at `path`, which is made if it is not there."""
        session.save(path, [self])


def _flattened(values: np.ndarray) -> np.ndarray:
    return values[:, 0] if values.shape[1] == 1 else values
