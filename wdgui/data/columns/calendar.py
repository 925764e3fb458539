"""The calendar of a series: its days off, and the hour and weekday as inputs. Times are seconds since 1970."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

DAY = 86_400.0
THURSDAY = 3  # the weekday of 1 January 1970, with Monday as 0
WEEKEND = (4, 5, 6)  # of which at most two are days off
FEWEST_PERIODS = 3  # in which a pattern has to show
RARE = 0.1  # of the busiest weekday's dates: a day off is worked now and then
HOUR, WEEKDAY = "hour", "weekday"
PERIODS = {HOUR: 24, WEEKDAY: 7}
COVERED = 0.8  # of the hours or weekdays in the table
MOST_HARMONICS = 3  # enough for a morning and an evening peak, and for any pattern of seven days


@dataclass(frozen=True)
class Cycle:
    """The hour of the day or the day of the week as Fourier terms, so that midnight follows 23:00."""

    name: str
    harmonics: int

    @property
    def terms(self) -> tuple[str, ...]:
        period, orders = PERIODS[self.name], range(1, self.harmonics + 1)
        return tuple(f"{wave}({2 * order} pi {self.name} / {period})" for order in orders for wave in ("sin", "cos"))

    def columns(self, times: np.ndarray) -> Iterator[np.ndarray]:
        """Yield the values of each of `terms`."""
        position = POSITIONS[self.name](times)
        for order in range(1, self.harmonics + 1):
            angle = 2 * np.pi * order * position / PERIODS[self.name]
            yield from (np.sin(angle).round(12), np.cos(angle).round(12))  # rounded, so that sin π is 0


def weekdays(times: np.ndarray) -> np.ndarray:
    return (np.floor(times / DAY) + THURSDAY) % 7


def hours(times: np.ndarray) -> np.ndarray:
    return times % DAY / 3600


POSITIONS = {HOUR: hours, WEEKDAY: weekdays}


def possible_cycles(learnt: np.ndarray, every: np.ndarray, step: float) -> Iterator[Cycle]:
    """Yield the cycles that the `learnt` times go through several times, with harmonics below the Nyquist limit.

    They must cover the hours, or weekdays, of `every` row: a lab value of each morning says nothing of the evening.
    """
    for name, length in ((HOUR, DAY), (WEEKDAY, 7 * DAY)):
        seen, needed = (len(np.unique(np.floor(POSITIONS[name](times)))) for times in (learnt, every))
        harmonics = min((seen - 1) // 2, MOST_HARMONICS)
        if harmonics and seen >= COVERED * needed and 3 * step <= length <= np.ptp(learnt) / FEWEST_PERIODS:
            yield Cycle(name, harmonics)


def find_days_off(times: np.ndarray, step: float) -> tuple[int, ...]:
    """Return the days of the weekend, with Monday as 0, on which a series of days or shorter steps rests."""
    dates = np.unique(np.floor(times[np.isfinite(times)] / DAY)) * DAY
    counts = np.bincount(weekdays(dates).astype(int), minlength=7)
    off = np.flatnonzero(counts <= RARE * counts.max()).tolist()
    is_weekend = len(off) <= 2 and set(off) <= set(WEEKEND)
    return tuple(off) if 0 < step <= DAY and is_weekend and counts.max() >= FEWEST_PERIODS else ()


def working_steps(times: np.ndarray, days_off: tuple[int, ...]) -> np.ndarray:
    """Return the time from each to the next, without the whole days off that lie between them."""
    steps, days = np.diff(times), np.floor(times / DAY) + THURSDAY
    for off in days_off:
        between = (days[1:] - 1 - off) // 7 - (days[:-1] - off) // 7
        steps -= DAY * np.maximum(between, 0)
    return steps


def past_days_off(last: np.datetime64, later: np.ndarray, days_off: tuple[int, ...]) -> np.ndarray:
    """Put off the dates that follow `last` by the days off that they would pass."""
    first, days = last.astype("M8[D]"), later.astype("M8[D]")
    counts, working = (days - first).astype(int), [day not in days_off for day in range(7)]
    moved = np.busday_offset(first, counts, roll="backward", weekmask=working)
    return np.where(counts > 0, moved + (later - days), later)
