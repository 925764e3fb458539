"""What the Data tab says of a table's values. Made in a worker."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from wdgui.data.quality.suspects import Suspect, suspects
from wdgui.gui.state.columns import ColumnEntry, entries_of
from wdgui.tables.table import Column, ProgressCallback, Table
from wdgui.text.digits import value_text

MOST_LABELS = 1000  # that are counted
LABELS_NAMED = 3
ROWS_AT_ONCE = 50_000  # of text, during which the window's thread has to wait


@dataclass(frozen=True)
class TableOverview:
    """`ranges` and `missing` have an item for each of `entries_of` the table. `heights` stand for its waveforms."""

    ranges: tuple[str, ...]
    missing: tuple[int, ...]
    heights: tuple[Column, ...]
    suspects: tuple[Suspect, ...]


def overview(table: Table, watch: ProgressCallback) -> TableOverview:
    ranges, missing, heights = [], [], []
    for entry in entries_of(table):
        watch(0)
        columns = [table.column(name) for name in entry.columns]
        if columns[0].kind == "text":
            words, count = _labels(columns[0])
        else:
            low, high = (reduce(end, (column.values for column in columns)) for end in (np.fmin, np.fmax))
            words, count = _limits(low, high), sum(int(column.missing.sum()) for column in columns)
            if entry.is_waveform:
                heights.append(Column(height_name(entry), high - low, columns[0].unit))
        ranges.append(words)
        missing.append(count)
    return TableOverview(tuple(ranges), tuple(missing), tuple(heights), suspects(table, lambda _: watch(0)))


def height_name(waveform: ColumnEntry) -> str:
    return f"{waveform.name}, peak to peak"


def _limits(low: np.ndarray, high: np.ndarray) -> str:
    """Take each row's lowest and highest number or time."""
    low, high = low[np.isfinite(low)], high[np.isfinite(high)]
    ends = (low.min(), high.max()) if len(low) and len(high) else ()
    return " to ".join(dict.fromkeys(value_text(end, 6) for end in ends))


def _labels(column: Column) -> tuple[str, int]:
    labels: set[str] = set()
    missing = 0
    for start in range(0, len(column.values), ROWS_AT_ONCE):
        part = column.values[start : start + ROWS_AT_ONCE].tolist()
        missing += part.count("")
        if len(labels) <= MOST_LABELS + 1:
            labels.update(part)
    labels.discard("")
    if len(labels) > MOST_LABELS:
        return f"over {MOST_LABELS:,} labels", missing
    return ", ".join(sorted(labels)) if len(labels) <= LABELS_NAMED else f"{len(labels):,} labels", missing
