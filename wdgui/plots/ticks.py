"""Where an axis has its ticks, and what they say. Lengths are pixels of the screen."""

import math
from itertools import count
from typing import Any

import numpy as np

from wdgui.plots.description import Axis
from wdgui.plots.labels import elided, numeral

Ticks = list[tuple[float, str]]

CHARACTER, LINE = 7, 14  # the width of one, and the height of one
MOST_TICKS = 10
LONGEST_NAME, LONGEST_WHOLE_NAME, SHORTEST_CUT_NAME = 18, 8, 4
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
DATE_ROOM, LONGEST_TIME = 13 * CHARACTER, 3e11  # pixels; seconds


def ticks(axis: Axis, low: float, high: float, length: float, upright: bool) -> Ticks:
    """Return the positions and labels of the ticks between two positions that are `length` apart."""
    if not (length > 0 and 0 < high - low < 1e300):
        return []
    if axis.ticks:
        found = list(axis.ticks)
    elif axis.categories:
        found = _of_categories(axis.categories, low, high, length / (high - low), upright)
    elif axis.dates:
        found = _of_dates(*axis.dates, low, high, length)
    elif axis.log and high - low >= 0.8:
        found = _logarithmic(max(low, -300), min(high, 300), length / (high - low), upright)
    elif axis.log:
        folds = math.log(10) * (high - low)
        crowded = length * -math.expm1(-folds) / folds  # the length of a linear axis as crowded as this one's top
        found = _linear(float(axis.values(low)), float(axis.values(high)), crowded, upright)
        found = [(float(axis.positions(value)), label) for value, label in found]
    else:
        found = _linear(low, high, length, upright)
    return [tick for tick in found if low <= tick[0] <= high]


def _of_dates(start: np.datetime64, seconds: float, low: float, high: float, length: float) -> Ticks:
    """Put the ticks at round moments. Each shows its time of day, or at midnight its date."""
    least = (high - low) * seconds * DATE_ROOM / length
    steps = ((unit, many) for unit, size, counts in DATE_STEPS for many in counts if many * size >= least)
    if not (step := next(steps, None)) or max(-low, high) * seconds > LONGEST_TIME:
        return []
    unit, many = step
    ends = start + np.array([low * seconds * 1000, high * seconds * 1000]).astype("timedelta64[ms]")
    first, last = ends.astype(f"datetime64[{unit}]").astype(int).tolist()
    moments = np.arange(first // many * many, last + 1, many).astype(f"datetime64[{unit}]")
    places = (moments.astype("datetime64[ms]") - start) / np.timedelta64(1, "s") / seconds
    written = (text.partition("T") for text in np.datetime_as_string(moments, "m" if unit == "h" else unit).tolist())
    return list(zip(places.tolist(), (time if time.strip("0:.") else date for date, _, time in written), strict=True))


def _linear(low: float, high: float, length: float, upright: bool) -> Ticks:
    """Take the smallest step of 1, 2 or 5 times a power of ten that leaves room for the labels."""
    if not high - low > 1e-300:
        return []
    first = math.floor(math.log10(high - low) - math.log10(length / LINE))
    for step in (digit * 10.0**power for power in count(first) for digit in (1, 2, 5)):
        room = length * (step / (high - low))
        if room >= max(1.5 * LINE, length / MOST_TICKS):
            values = [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
            found = [(value, numeral(value, 8 if step > 1e-7 * abs(value) else 15)) for value in values]
            if upright or all(room >= CHARACTER * (len(label) + 4) for _, label in found):
                break
    return found


def _logarithmic(low: float, high: float, decade: float, upright: bool) -> Ticks:
    labels = decade / (22 if upright else 45)  # that fit in a decade
    digits = (1, 2, 5) if labels >= 3.3 else (1, 3) if labels >= 2 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil(1 / labels))
    return [(power + math.log10(digit), numeral(digit * 10.0**power, 5)) for power in powers for digit in digits]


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
