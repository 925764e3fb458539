"""Reading a pandas DataFrame, or a mapping of names to values."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from wdgui.errors import UserError
from wdgui.tables.readers.values.cells import decimal_mark
from wdgui.tables.readers.values.columns import SAMPLE_CELLS, TableBuilder
from wdgui.tables.table import Column, Table

SOURCE = "the data"


def read_frame(data: object) -> Table:
    frame = with_index_as_columns(to_frame(data))
    if not frame.empty:
        sample = frame.head(SAMPLE_CELLS).to_numpy(object).ravel()[: 20 * SAMPLE_CELLS]
        decimal = decimal_mark(str(cell).strip() for cell in sample)
        builder = TableBuilder(SOURCE, "row", np.arange(1, len(frame) + 1), decimal)
        names = [name_of(label) for label in frame.columns]
        table = builder.build([series for _, series in frame.items()], names, [""] * len(names))
        if table.columns:
            return table
    raise UserError("The data has no rows or no columns.")


def column_of(name: str, values: np.ndarray, source: str) -> Column:
    """Return an array of text or times as a column, read as the cells of a text file would be."""
    return TableBuilder(source, "row", np.arange(1, len(values) + 1), "").column(name, pd.Series(values))


def to_frame(data: object) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, Mapping):
        raise UserError(f"A {type(data).__name__} is not a table; give a path, a DataFrame or a dict of columns.")
    try:
        return pd.DataFrame(dict(data))
    except (ValueError, TypeError) as error:
        raise UserError("Each name in the data needs a flat list of values, all of one length.") from error


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Keep an index that means something: one of times, or one with a name."""
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.set_axis(frame.index.to_timestamp())
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    named = [level for level, name in enumerate(frame.index.names) if name is not None]
    return frame.reset_index(level=named, allow_duplicates=True) if named else frame


def name_of(label: object) -> str:
    """Return a column's label as text. What pandas calls "Unnamed: 0" had no name in its file."""
    parts = map(str, label if isinstance(label, tuple) else (label,))
    return " ".join(part for part in parts if not re.fullmatch(r"Unnamed: \d+(_level_\d+)?", part))
