"""Time: which column is the axis, the order of the rows, and where a series is broken."""

import re

import numpy as np

from wdgui.data.columns.calendar import DAY, working_steps
from wdgui.data.columns.categories import as_labels
from wdgui.errors import UserError
from wdgui.tables.readers.values.cells import MOMENT
from wdgui.tables.stamps import stamps_of
from wdgui.tables.table import FILE_COLUMN, Column, Table

TIME_NAME = re.compile(
    r"(^|[^a-z])(time|timestamp|timetag|datetime|date|year|month|day|hour|minute|second|elapsed|zeit)s?($|[^a-z])"
    r"|^t\s*[(\[/_ ]\s*([mµμun]?s|sec|min|h)\b",
    re.IGNORECASE,
)
BARE_TIME_NAME = re.compile(r"(t|time|timestamp|date|year|day)\s*([(\[].*|_([mun]?s|sec|min|h))?", re.IGNORECASE)


def numbers(column: Column, source: str, setting: str = "") -> np.ndarray:
    """Return a column as float64, with NaN where it is missing and times as seconds since 1970."""
    if column.kind == "text" and not column.missing.all():
        word = column.values[~column.missing][0]
        message = f'{source}: column "{column.name}" holds text such as "{word}", where numbers are needed.'
        raise UserError(column.fault or message, setting)
    if column.kind == "text":
        return np.full(len(column.values), np.nan)
    values = column.values
    if column.kind == "time":
        values = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    values, missing = values.astype(float), column.missing
    values[missing] = np.nan
    return values


def times_of(column: Column, source: str) -> np.ndarray:
    """Return a time column as numbers. A time of day goes on counting past midnight."""
    times = numbers(column, source)
    known = times[~column.missing]
    if column.unit == "s" and ((known >= 0) & (known <= DAY)).all():
        steps = np.diff(known, prepend=known[:1])
        times[~column.missing] = known - DAY * np.cumsum(np.sign(steps) * (np.abs(steps) > 0.9 * DAY))
    return times


def unread_dates(table: Table) -> str:
    """Return the name of a column that is meant as dates but has a fault, or ""."""
    for column in table.columns:
        cells = column.values[~column.missing][:9] if column.fault else ()
        if 2 * sum(bool(MOMENT.fullmatch(cell)) for cell in cells) > len(cells):
            return column.name
    return ""


def group_numbers(table: Table, group: str, by_case: bool = True) -> np.ndarray:
    """Number the groups from 0; a row with no group gets −1. With no group column, all rows are group 0."""
    if not group:
        return np.zeros(len(table), int)
    column = table.column(group, "group")
    values = column.values
    if column.kind == "text":
        # The folded label comes first, since it sets the order.
        labels = as_labels(values) if by_case else values
        values = np.array([f"{label.strip().casefold()}\0{label * by_case}" for label in labels], object)
    return np.where(column.missing, -1, np.unique(values, return_inverse=True)[1])


def direction(times: np.ndarray, groups: np.ndarray) -> int:
    """Return 1 if time runs forward down the rows of each group, −1 if backward, and otherwise 0.

    One step in fifty may go the other way, as when a clock is put back.
    """
    order = np.argsort(groups, kind="stable")
    order = order[np.isfinite(times[order])]
    steps = np.diff(times[order])[np.diff(groups[order]) == 0]
    forward, backward = (steps > 0).sum(), (steps < 0).sum()
    if min(forward, backward) >= 0.02 * max(forward, backward):
        return 0
    return 1 if forward > backward else -1


def find_time(table: Table, group: str = "", lagged: bool = False, targets: tuple[str, ...] = ()) -> str:
    """Return the name of the column that orders the rows in time, or "".

    It holds dates, or numbers under a name such as `time` or `year`, in order. Lags put the rows in order
    themselves, so for them a shuffled column will do. A target is an outcome, never the axis.
    """
    named = [c for c in table.columns if c.kind == "number" and (TIME_NAME.search(c.name) or c.name == "t")]
    candidates = [_finest(table, c) for c in table.columns if c.kind == "time"] + named
    candidates = [c for c in candidates if c.name not in (group, *targets) and c.missing.mean() < 0.5]
    for groups in (group_numbers(table, ""), group_numbers(table, group)):
        for column in candidates:
            if direction(times_of(column, table.source), groups):
                return column.name
    if lagged:
        for column in candidates:
            plainly_time = column.kind == "time" or (column.name != "T" and BARE_TIME_NAME.fullmatch(column.name))
            if plainly_time and len(np.unique(column.values)) > 1:
                return column.name
    return ""


def _finest(table: Table, dates: Column) -> Column:
    """Dates that repeat give way to their time stamps. A daily reading keeps its step, whatever its hour."""
    stamps = stamps_of(table, dates)
    return stamps if stamps and _distinct(stamps) > 1.5 * _distinct(dates) else dates


def _distinct(column: Column) -> int:
    return len(np.unique(column.values))


def time_order(table: Table, time: str, groups: np.ndarray) -> np.ndarray:
    """Return the row numbers, group by group, from the earliest to the latest."""
    rows = np.arange(len(table))
    if not time:
        return np.lexsort((rows, groups))
    times = times_of(table.column(time), table.source)
    return np.lexsort((rows * (direction(times, groups) or 1), times, groups))


def usual_step(table: Table, time: str, group: str, ignored: tuple[str, ...] = ()) -> float:
    """Return the median time from a row to the next, and refuse several series that no group tells apart."""
    groups = group_numbers(table, group)
    times = times_of(table.column(time), table.source)
    order, _ = _readings(table, time, groups)
    within = np.diff(groups[order]) == 0
    steps = np.diff(times[order])[within]
    far_apart = np.abs(np.diff(order))[within] > 1
    columns = [column for column in table.columns if column.name not in ignored]
    if (steps == 0).sum() > 0.1 * len(steps) and (label := _series_label(columns, order, times, groups)):
        raise UserError(
            f'{table.source}: each time in column "{time}" comes once for each "{label}", so it seems to hold '
            f'several series; choose "{label}" as the group, or ignore it if there is only one.',
            "group",
        )
    if ((steps == 0) & far_apart).sum() > 0.1 * len(steps) and not (group and direction(times, groups)):
        raise UserError(
            f'{table.source}: the times in column "{time}" start over, so it seems to hold several series; '
            "choose the column that tells them apart as the group.",
            "group",
        )
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def past_rows(
    table: Table,
    time: str,
    group: str,
    step: float,
    distances: np.ndarray,
    by_case: bool = True,
    days_off: tuple[int, ...] = (),
) -> np.ndarray:
    """Return [rows, distances]: the row that lies each distance before each row.

    A row has −1 throughout if its past reaches across the start, another group or a gap, which is a step in
    time that differs from `step` by more than half. `days_off` do not count as time.
    """
    group = group or ("" if time else table.stacked_by)  # without times, nothing says that one file continues another
    # A model of a stack takes a single file too.
    one_file = group.replace("source_", "") == FILE_COLUMN and not table.find(group)
    groups = group_numbers(table, "" if one_file else group, by_case)
    order, place_of_row = _readings(table, time, groups)
    broken = (np.diff(groups[order]) != 0) | (groups[order][1:] < 0)
    if time:
        steps = working_steps(times_of(table.column(time), table.source)[order], days_off)
        broken |= ~((np.abs(steps - step) <= step / 2) | (steps == 0))
    stretch = np.concatenate([[0], np.cumsum(broken)])
    places = np.arange(distances.max(), len(order))
    places = places[stretch[places] == stretch[places - distances.max()]]
    past = np.full((len(order), len(distances)), -1, np.int32)
    past[places] = order[places[:, None] - distances]
    return past[place_of_row]


def _readings(table: Table, time: str, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows in time order without their copies, and the place in that order of each row.

    A copy would have its own target as its latest lag. But where rows that differ also share their times, the
    clock is coarse, and equal rows are readings of their own.
    """
    order = time_order(table, time, groups)
    new = np.ones(len(order), bool)
    if time:
        tied = np.flatnonzero(np.diff(times_of(table.column(time), table.source)[order]) == 0) + 1
        tied = tied[groups[order[tied]] == groups[order[tied - 1]]]
        later, earlier = order[tied], order[tied - 1]
        copies = np.ones(len(tied), bool)
        for column in table.columns:
            missing = column.missing
            copies &= (column.values[later] == column.values[earlier]) | (missing[later] & missing[earlier])
        if copies.sum() >= 0.9 * len(tied):
            new[tied[copies]] = False
    return order[new], (np.cumsum(new) - 1)[np.argsort(order)]


def _series_label(columns: list[Column], rows: np.ndarray, times: np.ndarray, groups: np.ndarray) -> str:
    """Return a column, such as a station's name, that has each of its few values once at each time; or ""."""
    _, moments, sizes = np.unique(
        np.column_stack([groups[rows], times[rows]]), axis=0, return_inverse=True, return_counts=True
    )
    for column in columns:
        if column.values.dtype.kind in "Oi" and column.unit != "s" and not TIME_NAME.search(column.name):
            labels, codes = np.unique(column.values[rows], return_inverse=True)
            if len(labels) <= sizes.max() and len(np.unique(moments.ravel() * len(labels) + codes)) == len(rows):
                return column.name
    return ""
