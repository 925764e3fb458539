"""The end of a series: the rows that later ones need for their lags, and the rows to forecast."""

from dataclasses import replace

import numpy as np

from wdgui.data.columns.calendar import DAY, past_days_off
from wdgui.data.columns.series import direction, group_numbers, time_order, times_of
from wdgui.data.features import Features
from wdgui.prediction.nearer_steps import DEPTH
from wdgui.tables.table import GAPS, Column, Table
from wdgui.tables.writers.csv_file import with_coarsest_times

MONTH = 365.25 / 12 * DAY


def joined(first: Table, second: Table) -> Table:
    """Return the rows of two tables that have the same columns."""
    pairs = zip(first.columns, second.columns, strict=True)
    return replace(second, columns=tuple(replace(b, values=np.concatenate([a.values, b.values])) for a, b in pairs))


def groups_of(features: Features, table: Table) -> np.ndarray:
    return group_numbers(table, features.group if table.find(features.group) else "", features.groups_by_case)


def _times(features: Features, table: Table) -> np.ndarray:
    return times_of(table.column(features.time), table.source) if features.time else np.arange(len(table), dtype=float)


def time_column(features: Features, table: Table) -> Column | None:
    """Return the column that orders new rows: the training table's, or else the first of dates."""
    own = table.find(features.time) if features.time else None
    return own if own and own.kind != "text" else next((c for c in table.columns if c.kind == "time"), None)


def last_rows(features: Features, table: Table, count: int = DEPTH) -> np.ndarray:
    """Return, in order, the rows of each group's latest `count` times, and those that their lags reach."""
    groups, times = groups_of(features, table), _times(features, table)
    order = time_order(table, features.time, groups)
    order = order[(groups[order] >= 0) & np.isfinite(times[order])]
    moments = np.cumsum(np.diff(times[order], prepend=np.nan) != 0)
    ends = np.searchsorted(groups[order], groups[order], side="right") - 1
    return order[moments[ends] - moments <= features.layout.reach[-1] + count]


def goes_on(features: Features, table: Table, carried: int) -> bool:
    """Tell whether no row after the first `carried` is earlier than one of those in its group."""
    groups, times = groups_of(features, table), _times(features, table)
    latest = np.full(groups.max() + 2, -np.inf)
    np.maximum.at(latest, groups[:carried], times[:carried])
    return direction(times, groups) >= 0 and not (times[carried:] < latest[groups[carried:]]).any()


def awaited_rows(features: Features, table: Table) -> np.ndarray:
    """Mark the rows that follow their group's last known target: they hold what is known ahead."""
    if not features.ahead:
        return np.zeros(len(table), bool)
    groups, times = groups_of(features, table), _times(features, table)
    known = np.zeros(len(table), bool)
    for column in filter(None, map(table.find, features.targets)):
        known |= ~column.missing
    latest = np.full(groups.max(initial=0) + 2, np.nan)
    np.fmax.at(latest, groups[known], times[known])
    return times > latest[groups]


def future(features: Features, given: Table, read: Table) -> Table:
    """Return `horizon` rows for each group, with only their group and time.

    `given` holds the `last_rows`, and `read` the same with its bad cells mended.
    """
    groups = groups_of(features, read)
    ends = np.flatnonzero(np.diff(groups, append=-1))
    rows = np.repeat(ends, features.horizon)
    kept = [given.find(features.group), given.find(given.stacked_by)]
    columns = []
    for column, mended in zip(given.columns, read.columns, strict=True):
        if features.time and column is given.find(features.time):
            each = [_later(features, part) for part in np.split(mended.values, ends[:-1] + 1)]
            values = np.concatenate(each)
            values = with_coarsest_times(values).astype(str).astype(object) if column.kind == "text" else values
        else:
            values = column.values[rows] if column in kept else np.repeat(GAPS[column.kind], len(rows))
        columns.append(replace(column, values=values))
    return replace(given, columns=tuple(columns))


def _later(features: Features, times: np.ndarray) -> np.ndarray:
    """Return the times that follow one group's. Those on one day of the month, or on its last, stay on it."""
    ahead = np.arange(1, features.horizon + 1)
    if times.dtype.kind == "i" and features.step.is_integer():
        return times[-1] + ahead * int(features.step)
    if times.dtype.kind != "M":
        return np.array([float(f"{time:.15g}") for time in times[-1] + ahead * features.step])
    count, months, day = round(features.step / MONTH), times.astype("M8[M]"), np.timedelta64(1, "D")
    if count and abs(features.step - count * MONTH) < 3 * DAY:
        later, to_end = months[-1] + count * ahead, (months + 1) - times
        if (to_end <= day).all():
            return (later + 1) - to_end[-1]
        if np.ptp(times - months) < day:
            return np.minimum(later + (times[-1] - months[-1]), (later + 1) - day + (times[-1] - months[-1]) % day)
    later = times[-1] + ahead * np.timedelta64(round(features.step * 1e6), "us")
    return past_days_off(times[-1], later, features.days_off) if features.days_off else later
