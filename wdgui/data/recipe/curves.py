"""Finding the curves in a stack of files, or in a table's columns."""

from dataclasses import dataclass

import numpy as np

from wdgui.data.columns.series import numbers
from wdgui.data.recipe.names import MOST_LISTED, file_records
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.table import FILE_COLUMN, Column, Table
from wdgui.tables.waveforms import Waveform, spread_rows

SIGNAL = "signal"  # a channel that has no name of its own
PROBES = 20  # curves by which a column is judged


@dataclass(frozen=True, eq=False)
class Curves:
    """Curves that lie end to end in `axis` and in each of `channels`. `labels` and `facts` have a row for each."""

    labels: list[Column]  # the last names the curve
    lengths: np.ndarray
    axis: Column | None  # without one, samples are counted
    channels: list[Column]
    facts: list[Column]
    are_columns: bool = False
    notes: tuple[Note, ...] = ()

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths


def curves_in_files(table: Table, trained: tuple[Waveform, ...] = ()) -> Curves:
    """The axis is the first column that only rises or falls. A column with one value in each file is a fact of it."""
    files = file_records(table)
    lengths = np.array([file.rows for file in files])
    starts = np.cumsum(lengths) - lengths
    probes = [slice(starts[file], starts[file] + lengths[file]) for file in spread_rows(len(files), PROBES)]
    columns = [column for column in table.columns if column.name != table.stacked_by]
    names = {each.name for each in trained}
    facts = [c for c in columns if c.bare_name not in names and _is_steady(c, probes, starts)]
    varying = [column for column in columns if column not in facts]
    label = Column(table.stacked_by or FILE_COLUMN, np.array([file.label for file in files], object))
    notes: list[Note] = []
    varying = [
        _mended(c, label.values, starts, notes) if c.fault else c for c in varying if c.fault or c.kind != "text"
    ]
    axis = _axis_among(varying, probes, trained)
    channels = [column for column in varying if column is not axis and column.kind == "number"]
    if not trained:  # a second axis, such as the pixel beside its wavelength, or a potential that goes up and down
        channels = [c for c in channels if not _is_the_same_in_all(c, probes)] or channels
    if not channels:
        raise UserError(f"{table.source} holds no curve of numbers; take one row per line.", "row_per")
    channels = _as_one(channels, starts + lengths // 2, names)
    return Curves([label], lengths, axis, channels, [column.on_rows(starts) for column in facts], notes=tuple(notes))


def _mended(column: Column, labels: np.ndarray, starts: np.ndarray, notes: list[Note]) -> Column:
    """Return a column's numbers, where the bad cells of a few files have made it text."""
    import pandas as pd

    values = np.asarray(pd.to_numeric(column.values, errors="coerce"), float)
    names = labels[np.logical_or.reduceat(np.isnan(values) & ~column.missing, starts)].tolist()
    if column.fault_setting or 2 * len(names) > len(labels):
        raise UserError(column.fault, column.fault_setting or "row_per")
    notes.append(Note.warning("curves_with_words", column=column.name, names=names[:MOST_LISTED], count=len(names)))
    return Column(column.name, values, column.unit)


def _is_steady(column: Column, probes: list[slice], starts: np.ndarray) -> bool:
    def changes(rows: slice) -> np.ndarray:
        part = Column("", column.values[rows])
        return (part.values[1:] != part.values[:-1]) & ~(part.missing[1:] & part.missing[:-1])

    if any(changes(rows).any() for rows in probes):
        return False
    return bool(np.isin(np.flatnonzero(changes(slice(None))) + 1, starts).all())


def runs_one_way(values: np.ndarray) -> bool:
    steps = np.diff(values[np.isfinite(values)].astype(float))
    return bool(len(steps) and ((steps > 0).all() or (steps < 0).all()))


def _is_the_same_in_all(column: Column, probes: list[slice]) -> bool:
    first = column.values[probes[0]]
    return len(probes) > 1 and all(np.array_equal(first, column.values[p]) for p in probes)


def _axis_among(columns: list[Column], probes: list[slice], trained: tuple[Waveform, ...]) -> Column | None:
    if trained and not trained[0].axis_name:
        return None
    ordered = [c for c in columns if 2 * sum(runs_one_way(c.values[rows]) for rows in probes) > len(probes)]
    if trained:
        ordered = [column for column in ordered if column.bare_name not in {each.name for each in trained}]
        return next((c for c in ordered if c.bare_name == trained[0].axis_name), ordered[0] if ordered else None)
    if not ordered or len(columns) < 2:
        return None
    first, *others = ordered
    counts = not first.unit and first.kind == "number" and (np.diff(first.values[probes[0]]) == 1).all()
    return others[0] if counts and others and others[0] is not columns[-1] and others[0].unit else first


def _as_one(channels: list[Column], middles: np.ndarray, trained: set[str]) -> list[Column]:
    """Where each file calls its one channel by another name, such as its sample's, they are one channel."""
    if len(channels) == 1 and trained != {SIGNAL}:
        return channels
    filled = np.sum([np.isfinite(column.values[middles]) for column in channels], axis=0)
    if filled.max() > 1 or len({column.unit for column in channels}) > 1 or (trained and trained != {SIGNAL}):
        return channels
    if len(channels) > 1 and 2 * len(channels) <= len(middles) and not trained:  # a few kinds of measurement
        return channels
    values = channels[0].values.astype(float)
    for column in channels[1:]:
        np.fmax(values, column.values, out=values)
    return [Column(SIGNAL, values, channels[0].unit)]


def curves_in_columns(table: Table) -> Curves:
    """Transpose. The first column is the axis, and a row that has a word there is a fact of each curve."""
    from wdgui.tables.readers.frames import column_of  # late, as it brings in pandas
    from wdgui.tables.readers.values.cells import to_number

    corner, *columns = (column for column in table.columns if column.name != table.stacked_by)
    if corner.kind == "text":
        positions = np.array([to_number(cell, ".") for cell in corner.values.tolist()], float)
    else:
        positions = numbers(corner, table.source)
    words = np.full(len(table), "", object)
    words[np.isnan(positions)] = corner.on_rows(np.isnan(positions)).as_text()
    files, names, axes, curves, facts = [], [], [], [], []
    records = file_records(table)
    for file, end in zip(records, np.cumsum([each.rows for each in records]), strict=True):
        rows = np.arange(end - file.rows, end)
        worded, rows = rows[words[rows] != ""], rows[words[rows] == ""]
        axis = positions[rows]
        for column in columns:
            if column.missing[end - file.rows : end].all():
                continue
            values = _numbers_of(column.on_rows(rows), table.source)
            if column.name.startswith(corner.bare_name) and runs_one_way(values):  # each curve has its own axis
                axis = values
                continue
            files.append(file.label)
            names.append(column.bare_name)
            axes.append(axis)
            curves.append(values)
            facts.append(dict(zip(words[worded], column.on_rows(worded).as_text(), strict=True)))
    if not curves:
        raise UserError(f"{table.source} has no column beside its first, which is the axis.", "row_per")
    if np.isfinite(axes[0]).any() and not runs_one_way(axes[0]):
        raise UserError(f'The first column is the axis, but "{corner.name}" does not only rise or fall.', "row_per")
    units = {column.unit for column in columns if column.bare_name in set(names[:PROBES])}
    labels = [Column(table.stacked_by, np.array(files, object))] if table.stacked_by else []
    labels.append(Column(corner.bare_name, np.array(names, object)))
    return Curves(
        labels,
        np.array([len(each) for each in curves]),
        Column(corner.name, np.concatenate(axes), "s" if corner.kind == "time" else corner.unit),
        [Column(SIGNAL, np.concatenate(curves), units.pop() if len(units) == 1 else "")] if len(curves[0]) else [],
        [
            column_of(word, np.array([each.get(word, "") for each in facts], object), table.source)
            for word in dict.fromkeys(words[words != ""].tolist())
        ],
        are_columns=True,
    )


def _numbers_of(column: Column, source: str) -> np.ndarray:
    """A column may be text only for a label above or below its curve."""
    from wdgui.tables.readers.frames import column_of

    if column.kind == "text" and len(column.values):
        column = column_of(column.name, column.values, source)
    return numbers(column, source, "row_per")
