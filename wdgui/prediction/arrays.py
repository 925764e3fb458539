"""The rows given to a run's own methods, which return bare arrays."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from wdgui.errors import UserError
from wdgui.prediction.columns import matched
from wdgui.prediction.nearer_steps import with_nearer_steps
from wdgui.prediction.predictor import Predictor
from wdgui.prediction.reasons import reasons, unpredictable
from wdgui.prediction.series import awaited_rows
from wdgui.prediction.sources import inputs_from, repetition_for, source_layout
from wdgui.run.record import Run
from wdgui.tables.readers import are_paths, as_table
from wdgui.tables.table import Table
from wdgui.text.notes import sentence


@dataclass(frozen=True, eq=False)
class GivenRows:
    run: Run
    inputs: np.ndarray
    table: Table | None = None

    @classmethod
    def of(cls, run: Run, rows: Any) -> "GivenRows":
        """Take an array that follows `source_layout`, or a table as `wdgui.predict` does."""
        features = run.model.features
        if isinstance(rows, np.ndarray | list | tuple) and not are_paths(rows):
            width = source_layout(run).width
            return cls(run, features.with_gaps_marked(inputs_from(run, _as_matrix(rows, width))))
        table = repetition_for(run).of(as_table(rows, like=run.dataset.table.reading))
        found = matched(run, table)
        lacking = np.isnan(run.model.complete(found.inputs)).any(axis=1)
        if len(table) and lacking.all():
            raise unpredictable(table.source, reasons(features, found, lacking)[0])
        for note in (*found.notes, *table.warnings):  # an array has no place for them
            warnings.warn(sentence(note), stacklevel=3)
        return cls(run, found.inputs, found.table)

    def mean(self) -> np.ndarray:
        may_hold_forecasts = self.table is not None and self.run.model.features.ahead
        return self.limits()[0] if may_hold_forecasts else Predictor(self.run).mean(self.inputs)

    def limits(self) -> tuple[np.ndarray, ...]:
        """Return the predictions, and their lower and upper limits."""
        limits = Predictor(self.run).limits(self.inputs)
        if self.table is None:
            return limits
        return with_nearer_steps(self.run, self.table, limits, awaited_rows(self.run.model.features, self.table))


def _as_matrix(rows: Any, width: int) -> np.ndarray:
    try:
        values = np.asarray(rows, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"The rows are not an array of numbers: {error}.") from error
    values = values[:, None] if width == 1 and values.ndim == 1 else np.atleast_2d(values)
    if values.shape[1:] != (width,):
        raise UserError(f"The model takes rows of {width} inputs, not an array of shape {values.shape}.")
    return values
