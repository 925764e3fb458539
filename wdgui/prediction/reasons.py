"""Why a row has no prediction, or which of its inputs was filled in."""

import numpy as np

from wdgui.data.features import Features
from wdgui.errors import UserError
from wdgui.prediction.columns import Matched
from wdgui.tables.readers.values.cells import is_missing
from wdgui.tables.table import Column
from wdgui.words import shortened

UNREACHED = "the lags reach across the start or a gap"


def reasons(features: Features, found: Matched, lacking: np.ndarray) -> np.ndarray:
    """Return a remark, or "", for each row. It names the first input at fault."""
    inputs = found.inputs
    remarks = np.full(len(inputs), "", object)
    remarks[lacking] = "the inputs are too large or too small to compute with"
    gaps = np.isnan(inputs)
    rows = np.flatnonzero(gaps.any(axis=1))
    if not len(rows):
        return remarks
    layout, first = features.layout, gaps[rows].argmax(axis=1)
    places = np.searchsorted(layout.starts, first, side="right") - 1
    lags = np.concatenate(layout.lags)[first]  # a row without a time has no past either, so no cycle comes first
    sources = features.past(found.table)[rows, np.searchsorted(layout.reach, lags)] if features.lags else rows
    for place in np.unique(places[sources >= 0]):
        own = (places == place) & (sources >= 0)
        remarks[rows[own]] = _about_cells(features, found, place, sources[own])
    if features.lags:
        remarks[rows[lags > 0]] = "in an earlier row, " + remarks[rows[lags > 0]]
        remarks[rows[sources < 0]] = UNREACHED
        for name in (features.time, features.group):
            if name and (column := found.table.find(name)):
                remarks[column.missing & lacking] = f'"{name}" is missing or cannot be read'
    filled = rows[~lacking[rows]]
    remarks[filled] = "filled in, as " + remarks[filled]
    return remarks


def unpredictable(source: str, first_reason: str) -> UserError:
    return UserError(f"No row of {source} can be predicted: in the first, {first_reason}.")


def _about_cells(features: Features, found: Matched, place: int, rows: np.ndarray) -> list[str]:
    name = features.inputs[place]
    column = found.given.column(name)
    cells = Column(name, column.values[rows]).as_text().tolist()
    is_category = any(each.place == place for each in features.categories)

    def about(cell: str) -> str:
        if not cell or (is_missing(cell) and not is_category):
            return f'"{name}" is missing' + ("" if is_category else " or not a number")
        if is_category:
            return f'"{shortened(cell)}" in "{name}" is not a category of the training data'
        fault = "is not a number" if column.kind == "text" else "stands for no reading"
        return f'"{shortened(cell)}" in "{name}" {fault}'

    sentences = {cell: about(cell) for cell in set(cells)}
    return [sentences[cell] for cell in cells]
