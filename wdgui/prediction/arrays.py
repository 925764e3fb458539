"""The inputs for a run's own methods, which return bare arrays."""

import warnings
from typing import Any

import numpy as np

from wdgui.errors import UserError
from wdgui.prediction.columns import matched
from wdgui.prediction.reasons import reasons, unpredictable
from wdgui.prediction.sources import inputs_from, repetition_for, source_layout
from wdgui.run.record import Run
from wdgui.tables.readers import are_paths, as_table
from wdgui.text.notes import sentence


def inputs_of(run: Run, rows: Any) -> np.ndarray:
    """Return [rows, inputs] for an array that follows `source_layout`, or for a table as `wdgui.predict` takes it."""
    features = run.model.features
    if isinstance(rows, np.ndarray | list | tuple) and not are_paths(rows):
        width = source_layout(run).width
        return features.with_gaps_marked(inputs_from(run, _as_matrix(rows, width)))
    table = repetition_for(run).of(as_table(rows, like=run.dataset.table.reading))
    found = matched(run, table)
    lacking = np.isnan(run.model.complete(found.inputs)).any(axis=1)
    if len(table) and lacking.all():
        raise unpredictable(table.source, reasons(features, found, lacking)[0])
    for note in (*found.notes, *table.warnings):  # an array has no place for them
        warnings.warn(sentence(note), stacklevel=3)
    return found.inputs


def _as_matrix(rows: Any, width: int) -> np.ndarray:
    try:
        values = np.asarray(rows, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"The rows are not an array of numbers: {error}.") from error
    values = values[:, None] if width == 1 and values.ndim == 1 else np.atleast_2d(values)
    if values.shape[1:] != (width,):
        raise UserError(f"The model takes rows of {width} inputs, not an array of shape {values.shape}.")
    return values
