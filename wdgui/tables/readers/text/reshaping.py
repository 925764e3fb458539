"""Tables whose rows are not the lines of the text: blocks of events, a line for each quantity, totals at the end."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.text.row_filter import RowFilter
from wdgui.tables.readers.text.rows import TextRow, setting_in
from wdgui.tables.readers.values.columns import TableBuilder
from wdgui.tables.readers.values.units import unit_in_name
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import FEWEST_SAMPLES, sample_names

MOST_SAMPLES = 100_000


def with_a_row_for_each_event(table: Table, row_filter: RowFilter, builder: TableBuilder) -> Table | None:
    """Turn the column of samples into a waveform, with each event's settings before it, if the blocks are events."""
    samples = table.columns[0]
    if len(table.columns) > 1 or samples.kind != "number" or not row_filter.settings:
        return None
    starts = event_starts(row_filter.settings, builder.positions, table.source)
    if starts is None:
        return None
    length = int(starts[1])
    count = len(samples.values) // length
    cut = [Note.info("event_cut", number=count + 1)] if count < len(starts) else []
    lines = builder.positions[starts[:count]]
    keys = {row.key for row in row_filter.settings}
    is_named = any(row.key not in keys for row in row_filter.layout.header.rows[:1])
    settings = event_settings([*row_filter.layout.top.above, *row_filter.settings], lines)
    described = replace(builder, positions=lines).build(list(settings.values()), list(settings), [""] * len(settings))
    curves = samples.values[: count * length].reshape(count, length).T
    names = sample_names(samples.name if is_named else "sample", len(curves))
    columns = (Column(name, values.copy(), samples.unit) for name, values in zip(names, curves, strict=True))
    note = Note.info("event_blocks", count=count, samples=len(curves))
    return Table(table.source, (*described.columns, *columns), (note, *cut, *described.notes))


def event_starts(settings: list[TextRow], lines: np.ndarray, source: str) -> np.ndarray | None:
    """Return the row at which each event's samples start, if the blocks are events."""
    starts = np.unique([0, *np.searchsorted(lines, [row.line for row in settings])])
    starts = starts[starts < len(lines)]
    lengths = np.diff([*starts, len(lines)])
    if len(starts) < 2 or not FEWEST_SAMPLES <= lengths[0] <= MOST_SAMPLES:
        return None
    if len(starts) > 2:  # two events show their length, so a shorter last one is still being written
        lengths[-1] = max(lengths[-1], lengths[0])
    if len(odd := np.flatnonzero(lengths != lengths[0])):
        raise UserError(
            f"{source}, line {lines[starts[odd[0]]]}: this event has {lengths[odd[0]]} samples, but the first has "
            f"{lengths[0]}; remove it, or keep events of one length in a file."
        )
    return starts


def event_settings(settings: list[TextRow], lines: np.ndarray) -> dict[str, list[np.ndarray]]:
    """Return the text of each `name: value` that every event has, given the lines of their first samples."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for row, event in zip(settings, np.searchsorted(lines, [row.line for row in settings]), strict=True):
        if (setting := setting_in(row.text)) and event < len(lines):
            found[setting[0]][event] = setting[1]
    return {name: [np.array([*each.values()], object)] for name, each in found.items() if len(each) == len(lines)}


def with_a_column_for_each_quantity(table: Table, builder: TableBuilder) -> Table:
    """Turn a table whose columns are numbered from 1 and whose rows are named with different units."""
    labels, *others = table.columns
    if labels.kind != "text" or len(others) < 4 or table.names[1:] != tuple(map(str, range(1, len(table.columns)))):
        return table
    if len(set(map(unit_in_name, labels.values)) - {""}) < 2 or any(column.kind != "number" for column in others):
        return table
    numbers = np.arange(1, len(table.columns))
    rows = [[row.copy()] for row in (numbers, *np.array([column.values for column in others]).T)]
    builder = replace(builder, place="column", positions=numbers + 1, notes=[*table.notes, Note.info("transposed")])
    return builder.build(rows, [labels.name, *labels.values], [""] * len(rows))


def without_unlabelled_totals(table: Table, last_line: int) -> Table:
    """Drop a last row that lacks its first cell and holds nothing but the sums of the rows above it."""
    if len(table) < 5 or list(np.flatnonzero(table.columns[0].missing)) != [len(table) - 1]:
        return table
    filled = [column.values for column in table.columns if not column.missing[-1]]
    are_sums = all(each.dtype.kind in "if" and np.isclose(np.nansum(each[:-1]), each[-1], atol=0) for each in filled)
    if not are_sums or not any(each[-1] for each in filled):
        return table
    return replace(table.on_rows(slice(-1)), notes=(*table.notes, Note.info("totals", line=last_line)))
