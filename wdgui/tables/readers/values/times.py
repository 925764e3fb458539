"""Turning the text of a column into times."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wdgui.tables.readers.values.cells import DOTTED_CLOCK, DURATION, MOMENT

TIME = np.dtype("datetime64[us]")
DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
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
ORDERS = {"day-first": "%d %m", "month-first": "%m %d"}
NO_CLOCK = np.timedelta64("NaT", "us")


@dataclass(frozen=True)
class Moments:
    """A column as runs of rows with one date. `clock` is each row's time since midnight, or NaT if it is no moment."""

    dates: np.ndarray
    lengths: np.ndarray
    clock: np.ndarray


@dataclass(frozen=True)
class DateReading:
    """One way to read a column's dates. `days` has one for each run, NaT where it cannot be read in this way."""

    date_format: str
    moments: Moments
    days: np.ndarray

    @cached_property
    def times(self) -> np.ndarray:
        return np.repeat(self.days, self.moments.lengths) + self.moments.clock

    @cached_property
    def dated(self) -> np.ndarray:
        return self.days[self.moments.dates != b""]

    @property
    def order(self) -> str:
        """Return the order of the date's parts, where there could be another."""
        return DATE_FORMATS[self.date_format]

    @property
    def choice(self) -> str:
        """Return the choice of Dates that gives this reading, if one does."""
        return next((choice for choice, start in ORDERS.items() if self.date_format.startswith(start)), "")

    @property
    def failures(self) -> int:
        return int(np.isnat(self.dated).sum())

    @property
    def gaps(self) -> np.ndarray:
        """Return the steps, in days, from each date to the next one that differs."""
        gaps = np.diff(self.dated.astype("datetime64[D]").astype(np.int64))
        return gaps[gaps != 0]

    @property
    def is_sorted(self) -> bool:
        return len(self.gaps) >= 2 and bool(np.all(self.gaps > 0) or np.all(self.gaps < 0))

    @property
    def is_regular(self) -> bool:
        return self.is_sorted and bool(np.abs(self.gaps).max() <= 1.2 * np.abs(self.gaps).min())


def split_moments(slices: Iterable[np.ndarray]) -> Moments:
    """Split cells, given as bytes, into dates and times of day. Times with a zone become UTC."""
    runs, lengths, clocks = [], [], []
    for cells in slices:
        dates, clock = split_slice(cells)
        starts = np.flatnonzero(np.concatenate([[True], dates[1:] != dates[:-1]]))
        runs.append(dates[starts])
        lengths.append(np.diff(starts, append=len(dates)))
        clocks.append(clock)
    return Moments(np.concatenate(runs), np.concatenate(lengths), np.concatenate(clocks))


def split_slice(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cells that differ only in their digits are spelled alike, so one match serves them all."""
    width = max(int(np.strings.str_len(cells).max()), 1)
    characters = cells.astype(f"S{width}").view(np.uint8).reshape(len(cells), width)
    patterns = np.frombuffer(characters.tobytes().translate(DIGITS_AS_ONES), f"S{width}")
    groups: Iterable[np.ndarray | slice] = [slice(None)]
    if patterns.tobytes() != patterns[:1].tobytes() * len(cells):
        codes = pd.factorize(patterns)[0]
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    dates, clock = np.zeros(len(cells), f"S{min(width, 24)}"), np.full(len(cells), NO_CLOCK)
    for rows in groups:
        # Bytes and characters must keep in step, so a no-break space becomes as many spaces as it has bytes.
        pattern = re.sub(rb"\xc2\xa0|\xe2\x80\xaf", lambda space: b" " * len(space[0]), patterns[rows][0])
        spelled = pattern.decode("ascii", "replace").rstrip()
        if match := MOMENT.fullmatch(re.sub(r"^1111-11$", "2011-11", spelled)):
            alike = characters[rows]
            dates[rows] = np.ascontiguousarray(alike[:, : match.end("date")]).view(f"S{match.end('date')}").ravel()
            clock[rows] = clock_of(alike, match)
    dates[np.isnat(clock)] = b""
    return dates, clock


def clock_of(characters: np.ndarray, match: re.Match[str]) -> np.ndarray:
    """Return the time since midnight of cells [rows, characters] that are all spelled as `match` is."""

    def number(start: int, end: int) -> np.ndarray:
        total = np.zeros(len(characters), np.int64)
        for place in range(start, end):
            total = 10 * total + (characters[:, place] - ord("0"))
        return total

    hours, minutes, seconds = (number(*match.span(part)) for part in ("hours", "minutes", "seconds"))
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"].lower() == "pm")
    start, end = match.span("fraction")
    digits = min(end - start, 6)
    total = (3600 * hours + 60 * minutes + seconds) * 10**6 + number(start, start + digits) * 10 ** (6 - digits)
    valid = (minutes < 60) & (seconds < 60) & (total <= 86_400 * 10**6)
    if match["zone"]:
        start, end = match.span("zone")
        offset = 60 * number(start + 1, start + 3) + number(max(end - 2, start + 3), end)
        total -= int(match["zone"][0] + "1") * offset * 60 * 10**6
    return np.where(valid, total.view("timedelta64[us]"), NO_CLOCK)


def read_times(moments: Moments, order: str, pause: Callable[[], object]) -> list[DateReading]:
    """Return the best reading of the dates, or several if it is unclear. `order` is a choice of Dates."""
    places: dict[bytes, int] = {}
    codes = []
    for start in range(0, len(moments.dates), 100_000):
        pause()
        found, distinct = pd.factorize(moments.dates[start : start + 100_000])
        codes.append(np.array([places.setdefault(date, len(places)) for date in distinct])[found])
    dates = [date.decode(errors="replace").lower() for date in places]
    parts = [" ".join(re.findall(r"\d+|(?<![a-z])[a-z]{3}", date)) for date in dates]
    dotted = order == "auto" and "." in max(dates)  # nobody who writes dates with points puts the month first
    readings: list[DateReading] = []
    for form, unsure in DATE_FORMATS.items():
        pause()
        if (unsure and not form.startswith(ORDERS.get(order, ""))) or (dotted and form.startswith("%m")):
            continue
        days = pd.to_datetime(parts, format=form, errors="coerce").to_numpy(TIME)
        if not readings or not np.isnat(days).all():
            readings.append(DateReading(form, moments, days[np.concatenate(codes)]))
        if not unsure and not readings[-1].failures:
            return readings[-1:]
    fewest = min(reading.failures for reading in readings)
    best = [reading for reading in readings if reading.failures == fewest]
    return best[:1] if fewest else likeliest(best)


def likeliest(readings: list[DateReading]) -> list[DateReading]:
    """Narrow readings that all succeed down to the one, if there is one, that the rows' order bears out."""
    usual = [reading for reading in readings if reading.date_format != YEAR_FIRST]
    # Most two-digit dates could have the year first, but few do; believe it only if it packs them closer.
    if any(np.ptp(reading.dated) <= np.ptp(readings[-1].dated) for reading in usual):
        readings = usual
    if all(np.array_equal(reading.dated, readings[0].dated) for reading in readings):
        return readings[:1]
    in_order = [reading for reading in readings if reading.is_sorted]
    return [reading for reading in in_order if reading.is_regular] or in_order or readings


def are_dotted_clocks(cells: list[str]) -> bool:
    """Tell whether all cells are times such as 18.00.00, and most could not be dates."""
    matches = [match for match in map(DOTTED_CLOCK.fullmatch, cells) if match]
    dates = sum(int(match[1]) > 0 and 1 <= int(match[2]) <= 12 for match in matches)
    return len(matches) == len(cells) > 2 * dates


def clock_seconds(cell: str) -> float:
    """Return the seconds that "13:05", "13:05:00.5", "1:05 PM", "2d 13:05:00" or "05:00.5" stand for, or NaN."""
    match = DURATION.fullmatch(cell)
    if not match:
        return np.nan
    days, hours, minutes, seconds, fraction, half, whole_minutes, split_seconds = match.groups("")
    if whole_minutes:
        return 60 * int(whole_minutes) + float(split_seconds)
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    return 86_400 * int(days or 0) + 3600 * hour + 60 * int(minutes) + float(f"{seconds or 0}.{fraction}")
