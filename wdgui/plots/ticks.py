"""Where an axis has its ticks, and what they say. Lengths are pixels of the screen."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from wdgui.plots.description import Axis
from wdgui.plots.labels import elided, numerals

Ticks = list[tuple[float, str]]

CHARACTER, LINE = 7, 14  # the width of one, and the height of one
FEWEST_TICKS, MOST_TICKS = 3, 10
AMPLE_GAP, LEAST_GAP = 18, 4  # between two labels
ROUND_STEPS, OTHER_STEPS = (5, 2, 1), (4, 2.5)  # times a power of ten; the others only where ticks would be too few
LONGEST_NAME, LONGEST_WHOLE_NAME, SHORTEST_CUT_NAME = 24, 8, 4
# Between two dates: NumPy's unit, its seconds, and how many of them.
DATE_STEPS: tuple[tuple[Any, float, tuple[int, ...]], ...] = (
    ("ms", 0.001, (1, 2, 5, 10, 20, 50, 100, 200, 500)),
    ("s", 1, (1, 2, 5, 10, 30)),
    ("m", 60, (1, 2, 5, 10, 30)),
    ("h", 3600, (1, 2, 3, 6, 12)),
    ("D", 86_400, (1, 2, 7, 14)),
    ("M", 2_629_746, (1, 2, 3, 6)),
    ("Y", 31_556_952, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
)
LONGEST_TIME = 3e11  # seconds


def ticks(axis: Axis, low: float, high: float, length: float, upright: bool) -> Ticks:
    """Return the positions and labels of the ticks between two positions that are `length` apart."""
    if not (length > 0 and 0 < high - low < 1e300):
        return []
    if axis.ticks:
        found = [(float(axis.positions(value)), label) for value, label in axis.ticks]
    elif axis.categories:
        found = _of_categories(axis.categories, low, high, length / (high - low), upright)
    elif axis.dates:
        found = _of_dates(*axis.dates, low, high, length)
    else:
        found = _of_numbers(axis, low, high, length, upright)
        if axis.log and axis.zero:
            zero, room = math.log10(axis.zero), 4 * CHARACTER * (high - low) / length
            found = [(zero, "0"), *(tick for tick in found if tick[0] > zero + room)]
    return [tick for tick in found if low <= tick[0] <= high]


def _of_dates(start: np.datetime64, seconds: float, low: float, high: float, length: float) -> Ticks:
    """Put the ticks at round moments. Each shows its time of day, or at midnight its date."""
    if max(-low, high) * seconds > LONGEST_TIME:
        return []
    span = (high - low) * seconds
    steps = ((unit, many, many * size) for unit, size, counts in reversed(DATE_STEPS) for many in reversed(counts))
    near = ((unit, many) for unit, many, step in steps if span / (2 * MOST_TICKS) < step < 2 * span)
    return _best((_dated(start, seconds, low, high, *step) for step in near), (), length / (high - low), False)


def _dated(start: np.datetime64, seconds: float, low: float, high: float, unit: Any, many: int) -> Ticks:
    ends = start + np.array([low * seconds * 1000, high * seconds * 1000]).astype("timedelta64[ms]")
    first, last = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
    moments = np.arange(first // many * many, last + 1, many).astype(f"datetime64[{unit}]")
    places = (moments.astype("datetime64[ms]") - start) / np.timedelta64(1, "s") / seconds
    written = (text.partition("T") for text in np.datetime_as_string(moments, "m" if unit == "h" else unit).tolist())
    labels = (time if time.strip("0:.") else date for date, _, time in written)
    return [(place, label) for place, label in zip(places.tolist(), labels, strict=True) if low <= place <= high]


def _of_numbers(axis: Axis, low: float, high: float, length: float, upright: bool) -> Ticks:
    """A logarithmic axis that spans too little for ticks at 1, 2 and 5 has the evenly spaced values of a linear one."""
    first, last = axis.values([low, high]).tolist()

    def labelled(choices: Iterable[list[float]]) -> Iterator[Ticks]:
        for choice in choices:
            values = [value for value, at in zip(choice, axis.positions(choice), strict=True) if low <= at <= high]
            values = [value for value in values if value % 1 == 0 or not axis.counts]
            digits = 5 if axis.log and high - low > 1 else 8 if last - first > 1e-5 * abs(last) else 15
            yield list(zip(axis.positions(values).tolist(), numerals(values, digits), strict=True))

    usual, others = _even(first, last, ROUND_STEPS), _even(first, last, OTHER_STEPS)
    if axis.log and high - low >= 0.8:
        usual, others = _by_decades(max(low, -300), min(high, 300)), usual
    return _best(labelled(usual), labelled(others), length / (high - low), upright)


def _even(low: float, high: float, digits: tuple[float, ...]) -> Iterator[list[float]]:
    """Yield the multiples of ever smaller steps."""
    if high - low > 1e-300:
        first = math.floor(math.log10(high - low))
        for step in (digit * 10.0**power for power in (first, first - 1) for digit in digits):
            if high - low < 2 * MOST_TICKS * step:
                yield [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _by_decades(low: float, high: float) -> Iterator[list[float]]:
    """Yield every so many powers of ten, and then each of them with ever more values between."""
    powers = range(math.floor(low), math.ceil(high) + 1)
    for step in (200, 100, 50, 30, 20, 10, 5, 3, 2):
        yield [10.0**power for power in powers if power % step == 0]
    for digits in ((1,), (1, 3), (1, 2, 5), (1, 2, 3, 5, 7)) if len(powers) < 2 * MOST_TICKS else ():
        yield [digit * 10.0**power for power in powers for digit in digits]


def _best(usual: Iterable[Ticks], others: Iterable[Ticks], scale: float, upright: bool) -> Ticks:
    """Return the last of the usual choices that has ample room, or where it has too few ticks, a tighter one.

    `scale` is the pixels from one position to the next.
    """

    def gap(choice: Ticks) -> float:
        return min((scale * (b[0] - a[0]) - reach(a) - reach(b) for a, b in pairwise(choice)), default=math.inf)

    def reach(tick: tuple[float, str]) -> float:
        return (LINE if upright else CHARACTER * len(tick[1])) / 2

    usual = [choice for choice in usual if len(choice) <= MOST_TICKS]
    ample = [choice for choice in usual if gap(choice) >= AMPLE_GAP]
    if ample and len(ample[-1]) >= FEWEST_TICKS:
        return ample[-1]
    fitting = (choice for choice in [*usual, *others] if gap(choice) >= LEAST_GAP)
    return max(fitting, key=lambda choice: (min(len(choice), FEWEST_TICKS), gap(choice)), default=[])


def _of_categories(names: tuple[str, ...], low: float, high: float, pitch: float, upright: bool) -> Ticks:
    """Shorten long names to the room between two categories, and leave some out where that is too little."""
    places = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(names)))
    if upright:
        step, length = math.ceil(LINE / pitch), LONGEST_NAME
    else:
        longest = max((len(names[place]) for place in places), default=0)
        least = longest if longest <= LONGEST_WHOLE_NAME else SHORTEST_CUT_NAME
        step = math.ceil((least + 1) * CHARACTER / pitch)
        length = min(int(step * pitch / CHARACTER) - 1, LONGEST_NAME)
    return [(place, elided(names[place], length)) for place in places[::step]]
