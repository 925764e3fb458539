"""Turning the text of a column into times."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wdgui.data.readers.cells import CLOCK, MOMENT

TIME = np.dtype("datetime64[us]")
YEAR_FIRST = "%y %m %d"
DATE_FORMATS = {
    "%Y %m %d": "",
    "%Y %m": "",
    "%d %b %Y": "",
    "%d %b %y": "",
    "%b %d %Y": "",
    "%Y %b %d": "",
    "%b %Y": "",
    "%d %m %Y": "day, month, year",
    "%m %d %Y": "month, day, year",
    "%d %m %y": "day, month, year",
    "%m %d %y": "month, day, year",
    YEAR_FIRST: "year, month, day",
}


@dataclass(frozen=True)
class Reading:
    """One way to read a column's dates. `times` is NaT where a cell cannot be read in this way."""

    date_format: str
    times: np.ndarray

    @property
    def order(self) -> str:
        """Return the order of the date's parts, where there could be another."""
        return DATE_FORMATS[self.date_format]

    @property
    def failures(self) -> int:
        return int(np.isnat(self.times).sum())

    @property
    def gaps(self) -> np.ndarray:
        """Return the steps, in days, from each date to the next one that differs."""
        gaps = np.diff(self.times.astype("datetime64[D]").astype(np.int64))
        return gaps[gaps != 0]

    @property
    def is_sorted(self) -> bool:
        return len(self.gaps) >= 2 and bool(np.all(self.gaps > 0) or np.all(self.gaps < 0))

    @property
    def is_regular(self) -> bool:
        return self.is_sorted and bool(np.abs(self.gaps).max() <= 1.2 * np.abs(self.gaps).min())


def read_times(cells: np.ndarray) -> list[Reading]:
    """Return the best reading of the cells, or several if it is unclear. Times with a zone become UTC."""
    if re.match(r"\d{4}-\d\d-\d\d", cells[0]):
        iso = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True).tz_localize(None)
        # pandas also takes "now" and a bare year, which the pattern does not.
        if not iso.hasnans and min(map(len, cells)) >= 10:
            return [Reading("%Y %m %d", iso.to_numpy(TIME))]
    matches = [MOMENT.fullmatch(cell) for cell in cells]
    codes, dates = pd.factorize(np.array([match["date"] if match else "" for match in matches], object))
    parts = [" ".join(re.findall(r"\d+|(?<![a-z])[a-z]{3}", date.lower())) for date in dates]
    seconds = np.array([seconds_into_day(match) if match else np.nan for match in matches])
    clock = np.round(seconds * 1e6).astype("timedelta64[us]")
    dotted = "." in dates[0]  # nobody who writes dates with points puts the month first
    readings = [
        Reading(form, pd.to_datetime(parts, format=form, errors="coerce").to_numpy(TIME)[codes] + clock)
        for form in DATE_FORMATS
        if not (dotted and form.startswith("%m"))
    ]
    fewest = min(reading.failures for reading in readings)
    best = [reading for reading in readings if reading.failures == fewest]
    return best[:1] if fewest else likeliest(best)


def likeliest(readings: list[Reading]) -> list[Reading]:
    """Narrow readings that all succeed down to the one, if there is one, that the rows' order bears out."""
    usual = [reading for reading in readings if reading.date_format != YEAR_FIRST]
    # Most two-digit dates could have the year first, but few do; believe it only if it packs them closer.
    if any(np.ptp(reading.times) <= np.ptp(readings[-1].times) for reading in usual):
        readings = usual
    if all(np.array_equal(reading.times, readings[0].times) for reading in readings):
        return readings[:1]
    in_order = [reading for reading in readings if reading.is_sorted]
    return [reading for reading in in_order if reading.is_regular] or in_order or readings


def seconds_into_day(moment: re.Match[str]) -> float:
    seconds = clock_seconds(moment["clock"]) if moment["clock"] else 0.0
    if seconds > 86_400:
        return np.nan
    if zone := (moment["zone"] or "").replace(":", ""):
        seconds -= int(zone[0] + "1") * (3600 * int(zone[1:3]) + 60 * int(zone[3:] or 0))
    return seconds


def clock_seconds(cell: str) -> float:
    """Return the seconds that "13:05", "13:05:00.5" or "1:05 PM" stand for, or NaN."""
    match = CLOCK.fullmatch(cell)
    if not match:
        return np.nan
    hours, minutes, seconds, half = match.groups("")
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    return 3600 * hour + 60 * int(minutes) + float(seconds.replace(",", ".") or 0)
