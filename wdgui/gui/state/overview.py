"""What the Data tab says of a table's values. Made in a worker."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.quality.suspects import Suspect, suspects
from wdgui.tables.table import Column, ProgressCallback, Table

MOST_LABELS = 1000  # that are counted
LABELS_NAMED = 3
ROWS_AT_ONCE = 50_000  # of text, during which the window's thread has to wait


@dataclass(frozen=True)
class TableOverview:
    """`ranges` and `missing` have an item for each column."""

    ranges: tuple[str, ...]
    missing: tuple[int, ...]
    suspects: tuple[Suspect, ...]


def overview(table: Table, watch: ProgressCallback) -> TableOverview:
    ranges, missing = [], []
    for column in table.columns:
        watch(0)
        words, count = _labels(column) if column.kind == "text" else _limits(column)
        ranges.append(words)
        missing.append(count)
    return TableOverview(tuple(ranges), tuple(missing), suspects(table, lambda _: watch(0)))


def value_text(value: object, digits: int = 10) -> str:
    if isinstance(value, np.datetime64):
        return "" if np.isnat(value) else str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    return "" if value != value else f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _limits(column: Column) -> tuple[str, int]:
    missing = column.missing
    values = column.values[~missing] if missing.any() else column.values
    ends = dict.fromkeys(value_text(end(values), 6) for end in (np.min, np.max) if len(values))
    return " to ".join(ends), int(missing.sum())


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
