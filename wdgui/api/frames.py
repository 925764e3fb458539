"""Predictions for a DataFrame, which keep its index."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wdgui.prediction.tables import Prediction
from wdgui.tables.readers.frames import with_index_as_columns


@dataclass(frozen=True, eq=False)
class IndexedPrediction(Prediction):
    """`index` labels the first rows of the table. Any others are forecasts."""

    index: pd.Index

    def to_frame(self) -> pd.DataFrame:
        """An index that became a column loses its name, since pandas refuses a name that could mean either."""
        frame = super().to_frame()
        ahead = frame.iloc[len(self.index) :]
        index = self.index.append(_continued(self.index, ahead)) if len(ahead) else self.index
        return frame.set_axis(index.set_names([None] * index.nlevels))


def _continued(index: pd.Index, ahead: pd.DataFrame) -> pd.Index:
    """Label forecasts by the columns that the index became, or else count on from its last number."""
    names = with_index_as_columns(pd.DataFrame(index=index[:0])).columns
    if len(names) == index.nlevels and names.isin(ahead.columns).all():
        levels = [_like(index.get_level_values(level), ahead[name]) for level, name in enumerate(names)]
        return pd.MultiIndex.from_arrays(levels) if levels[1:] else levels[0]
    if pd.api.types.is_integer_dtype(index):
        return pd.Index(index.max() + 1 + np.arange(len(ahead)))
    return pd.Index([None] * len(ahead))


def _like(level: pd.Index, values: pd.Series) -> pd.Index:
    """Undo what reading did to the type of an index: a table's times are in UTC, and its numbers are floats."""
    if isinstance(level, pd.PeriodIndex):
        return pd.DatetimeIndex(values).to_period(level.freqstr)
    if isinstance(level, pd.DatetimeIndex) and level.tz:
        return pd.DatetimeIndex(values, tz="UTC").tz_convert(level.tz)
    is_whole = pd.api.types.is_integer_dtype(level) and values.notna().all()
    return pd.Index(values, dtype=level.dtype if is_whole else None)
