"""Time stamps that a logger writes in two columns, a date and a time of day."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wdgui.tables.table import Column, Table

CLOCK_NAME = re.compile(  # of a time of day, as opposed to a duration
    r"(?:(?:local|utc|gmt)[ _]?)?(?:time|clock|hour|(?:uhr)?zeit|h?ora|heure|tijd|tid|aika|czas|utc)"
    r"(?:[ _]?(?:of.day|local|utc|gmt|stamp))?(?: ?[(\[].*)?|column_\d+",
    re.IGNORECASE,
)
DAY = np.timedelta64(1, "D")


def with_time_stamps(table: Table) -> Table:
    """Add the column "Date and Time" to a table that has the two side by side. They stay, as groups and inputs."""
    clocks = {note.values["column"] for note in table.notes if note.code == "clock_times" and note.values["has_hours"]}
    for pair in pairwise(table.columns if clocks else ()):
        dates, clock = pair if pair[0].kind == "time" else pair[::-1]
        if dates.kind != "time" or clock.kind != "number" or clock.name not in clocks or stamps_of(table, dates):
            continue
        since_midnight = np.rint(clock.values.astype(float) * 1e6).astype("timedelta64[us]")
        has_own_clock = (dates.values > dates.values.astype("datetime64[D]")).any()
        if CLOCK_NAME.fullmatch(clock.name) and not has_own_clock and not (since_midnight > DAY).any():
            stamps = Column(_name(dates, clock), dates.values + since_midnight)
            return replace(table, columns=(*table.columns, stamps))
    return table


def parts_of(table: Table, stamps: Column) -> tuple[Column, ...]:
    """Return the two columns that these time stamps were made of, if they were."""
    return next((pair for pair in pairwise(table.columns) if stamps.name in (_name(*pair), _name(*pair[::-1]))), ())


def _name(dates: Column, clock: Column) -> str:
    return f"{dates.bare_name} and {clock.bare_name}"


def stamps_of(table: Table, dates: Column) -> Column | None:
    """Return the column in which these dates have their times of day."""
    start = f"{dates.bare_name} and "
    return next((each for each in table.columns if each.kind == "time" and each.name.startswith(start)), None)
