"""A run as Python users get it."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wdgui import session
from wdgui.errors import ResultWarning, UserError
from wdgui.prediction.arrays import GivenRows
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.solving import Fix, Want, solve
from wdgui.prediction.sources import source_names
from wdgui.run.record import Run
from wdgui.run.working_point import with_working_point
from wdgui.text.notes import run_warnings
from wdgui.text.summary import as_json

if TYPE_CHECKING:
    from wdgui.plots.paper import Figure


class TrainedRun(Run):
    """A run's record, with the calls that predict and save."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**{field.name: getattr(run, field.name) for field in fields(run)})

    def _repr_html_(self) -> str:
        from wdgui.api.display import as_html

        return as_html(self)

    def plot(self, name: str, target: str | None = None, against: str = "prediction") -> "Figure":
        """Return a matplotlib figure, such as "agreement" or "confusion". A wrong name lists those of this run.

        Residuals go `against` the "prediction", the "measured" value, the rows' "order", or an input.
        """
        from wdgui.api.display import figure

        return figure(self, name, target, against)

    @property
    def warnings(self) -> list[ResultWarning]:
        """Return all that makes the result doubtful."""
        return run_warnings(self)

    @property
    def summary(self) -> dict[str, Any]:
        """Return what `wdgui train --json` prints."""
        return as_json(self)

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the columns that a prediction starts from: a formula's own, in place of its result."""
        return source_names(self)

    def predict(self, rows: Any) -> np.ndarray:
        """Predict the targets: [rows] for one target, else [rows, targets]; NaN where an input is missing.

        `rows` is a table, a DataFrame, a mapping or a path, whose columns are matched by name; or an array
        [rows, inputs] in the order of `inputs`. For classes the result is each row's label, by any working point.
        """
        outputs = GivenRows.of(self, rows).mean()
        return _flattened(self.model.likelihood.decode(self.model.features, outputs))

    def intervals(self, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the lower and upper 95% limits, each shaped as `predict` gives them for the same rows."""
        if not self.model.likelihood.has_intervals:
            raise UserError(f'The run "{self.name}" predicts classes, which have probabilities and no intervals.')
        if self.calibration.intervals is None:
            raise UserError(self.calibration.note)
        _, low, high = GivenRows.of(self, rows).limits()
        return _flattened(low), _flattened(high)

    def outside_range(self, rows: Any) -> np.ndarray:
        """Mark those of the rows that `predict` takes which lie away from the training rows."""
        return Predictor(self).outside(GivenRows.of(self, rows).inputs)

    def probabilities(self, rows: Any) -> np.ndarray:
        """Return [rows, classes], in the order of `classes`, for the rows that `predict` takes."""
        if not self.classes:
            raise UserError(f'The run "{self.name}" predicts numbers, so it has no probabilities of classes.')
        return GivenRows.of(self, rows).mean()

    def solve(self, want: Want, fix: Fix = None) -> dict:
        """Return what `wdgui solve --json` prints, as in `run.solve(["yield=max", "impurity<2"], {"time": 30})`."""
        return solve(self, want, fix).as_json()

    def with_working_point(
        self, positive: str | None = None, false_rate: float | None = None, threshold: float | None = None
    ) -> Self:
        """Return the run with another working point, or with none. Nothing is trained."""
        return self.of(with_working_point(self, positive, false_rate, threshold))

    def export(
        self, path: str | Path, format: str, *, single: bool = False, within: float | None = None, float32: bool = False
    ) -> str:
        """Write the model as `wdgui export` does, and return what that prints."""
        from wdgui.export import export

        return export(self, format, path, single, within, float32)

    def save(self, path: str | Path) -> None:
        """Add this run to the session at `path`, which is made if it is not there."""
        session.save(path, [self])


def _flattened(values: np.ndarray) -> np.ndarray:
    return values[:, 0] if values.shape[1] == 1 else values
