"""Doubting a table's first rows, which may be the last of the settings above it."""

import re
from collections.abc import Iterator

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.text.row_filter import LONG_LOG, RowFilter, RowKind
from wdgui.tables.readers.text.rows import VALUE
from wdgui.tables.table import Column, Table

DIGIT = re.compile(r"\d")
MOST_LOOKED_AT = 2000


def doubts_on_first_rows(table: Table, lines: np.ndarray, row_filter: RowFilter) -> Iterator[Note]:
    """`lines` holds each row's. Below a row of plain names, the first rows are taken as they come."""
    layout, first = row_filter.layout, table.columns[0]
    if layout.reading.lines or layout.reading.header_row is not None or len(table) < LONG_LOG:
        return
    has_names = bool(layout.header.rows) and VALUE not in layout.header.rows[0].kinds
    is_labelled_above = {lines[1] - 1, lines[2] - 1} <= set(row_filter.skipped.get(RowKind.COMMENT, ()))
    is_list = is_labelled_above and lines[-1] - lines[-LONG_LOG // 2] < LONG_LOG // 2
    if is_list or (not has_names and (0 in first.stray_rows or _has_words_before_numbered_labels(first))):
        yield Note.warning("first_rows_in_doubt", source=table.source, line=lines[0])


def _has_words_before_numbered_labels(column: Column) -> bool:
    """As in `Lux`, `Gain`, and then `380nm`, `381nm`…"""
    if column.kind != "text":
        return False
    numbered = [bool(DIGIT.search(label)) for label in column.values[:MOST_LOOKED_AT]]
    return not any(numbered[:2]) and bool(np.mean(numbered[len(numbered) // 3 :]) > 0.9)
