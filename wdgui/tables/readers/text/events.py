"""Files with a block for each event: a few lines of settings, then one column of samples."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.text.row_filter import RowFilter
from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.values.columns import TableBuilder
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
    header = row_filter.layout.header
    is_named = header is not None and header.names.key not in {row.key for row in row_filter.settings}
    above = [row for row in row_filter.layout.rows if row.line < lines[0]]
    settings = event_settings([*above, *row_filter.settings], lines)
    pieces = [[values] for values in settings.values()]
    described = replace(builder, positions=lines).build(pieces, list(settings), [""] * len(settings))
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


def event_settings(settings: list[TextRow], first_lines: np.ndarray) -> dict[str, np.ndarray]:
    """Return the text of each `name: value` that every event has, given the lines of their first samples."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for row, event in zip(settings, np.searchsorted(first_lines, [row.line for row in settings]), strict=True):
        name, value = row.setting
        if value and event < len(first_lines):
            found[name][event] = value
    return {
        name: np.array(list(values.values()), object)
        for name, values in found.items()
        if len(values) == len(first_lines)
    }
