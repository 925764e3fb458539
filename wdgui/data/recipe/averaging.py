"""One row for each set of repeats."""

from dataclasses import replace

import numpy as np

from wdgui.data.columns.categories import as_labels
from wdgui.data.columns.series import group_numbers
from wdgui.notes import Note
from wdgui.tables.table import GAPS, Column, Table


def averaged(table: Table, by: str) -> Table:
    """Average the rows that share a value, in the order of their first. A row without one stays by itself."""
    key = table.column(by, "average_by")
    groups = group_numbers(table, key.name)
    groups = np.where(groups < 0, -1 - np.arange(len(table)), groups)
    _, first, groups = np.unique(groups, return_index=True, return_inverse=True)
    first, groups = np.sort(first), np.argsort(np.argsort(first))[groups]
    columns = tuple(c.on_rows(first) if c is key else _mean(c, groups, first) for c in table.columns)
    note = Note.info("rows_averaged", column=key.name, count=len(table), groups=len(first))
    files = table.stacked_by
    stacked_by = files if files and not columns[table.names.index(files)].missing.any() else ""
    return replace(table, columns=columns, notes=(*table.notes, note), stacked_by=stacked_by, files=())


def _mean(column: Column, groups: np.ndarray, first: np.ndarray) -> Column:
    """Missing values take no part. Text is kept where the repeats agree on it."""
    known = np.flatnonzero(~column.missing)
    values, groups = column.values[known], groups[known]
    some = np.repeat(GAPS[column.kind], len(first)) if len(known) < len(column.values) else column.values[first]
    some[groups[::-1]] = values[::-1]
    if column.kind == "text":
        labels = as_labels(np.concatenate([values, some[groups]]))
        some[groups[labels[: len(values)] != labels[len(values) :]]] = ""
    elif (values != some[groups]).any():  # a mean of differences leaves equal values exactly as they are
        is_time = column.kind == "time"
        offsets = (values - some[groups]) / np.timedelta64(1, "us") if is_time else values - some[groups].astype(float)
        means = np.bincount(groups, offsets, len(first)) / np.maximum(np.bincount(groups, minlength=len(first)), 1)
        some = some + (means.astype("m8[us]") if is_time else means)
    return replace(column, values=some).with_strays({})
