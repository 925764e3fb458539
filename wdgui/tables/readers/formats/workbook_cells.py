"""Giving a sheet's cells the values that the sheet shows."""

from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Any, NamedTuple

from wdgui.tables.readers.values.cells import is_value

# The day before serial number 1, by the year that a workbook counts from
EPOCHS = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}
AFTER_FALSE_LEAP_DAY = datetime(1900, 3, 1)  # Excel counts a 29 February 1900


class MergedCells(NamedTuple):
    """Merged cells, by their first and last row and their first column. All count from 0."""

    top: int
    column: int
    bottom: int


def fill_down(rows: list[list[Any]], spans: list[MergedCells], origin: tuple[int, int]) -> None:
    """Give a merged cell's value to each row of data that it covers. `origin` is the place of the first cell."""
    if not spans:
        return
    # A name that is merged over a row of units is not to become a unit.
    first_data = next((index for index, row in enumerate(rows) if any(map(_is_value, row))), 0)
    filled = [any(cell != "" for cell in row) for row in rows]
    for span in spans:
        top, column, bottom = span.top - origin[0], span.column - origin[1], span.bottom - origin[0]
        if not (0 <= top < len(rows) and 0 <= column < len(rows[top])) or rows[top][column] == "":
            continue
        for index in range(top + 1, min(bottom + 1, len(rows))):
            if filled[index] and (top >= first_data or any(map(_is_value, rows[index]))):
                rows[index][column] = rows[top][column]


def restore_durations(rows: list[list[Any]]) -> None:
    """In a format such as h:mm:ss, the library gives a duration of a day or more as an early date."""
    columns = {place for row in rows for place, cell in enumerate(row) if isinstance(cell, date) and cell.year < 1906}
    for place in columns:
        filled = (row for row in rows if row[place] != "")
        for is_temporal, found in groupby(filled, key=lambda row: isinstance(row[place], date | time | timedelta)):
            run = list(found)
            if is_temporal and (epoch := _epoch_of([row[place] for row in run])):
                for row in run:
                    row[place] = _since(epoch, row[place]) if isinstance(row[place], date) else row[place]


def _epoch_of(cells: list[Any]) -> datetime | None:
    """Return what the dates count from, if they are durations: they follow times of day, or keep to 1900."""
    years = {cell.year for cell in cells if isinstance(cell, date)}
    has_clock = not all(isinstance(cell, date) for cell in cells)
    if years == {1900} or (has_clock and years and max(years) <= min(years) + 1):
        return EPOCHS.get(min(years))
    return None


def _since(epoch: datetime, day: date) -> timedelta:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    return moment - epoch + timedelta(days=epoch < AFTER_FALSE_LEAP_DAY <= moment)


def _is_value(cell: Any) -> bool:
    return not isinstance(cell, str) or is_value(cell.strip())
