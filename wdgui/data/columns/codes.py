"""Missing-value codes (sentinels), such as -9999: the usual ones, a table's own, and when one is no measurement.

That depends only on the range of its column's readings in the training table. So a row is judged alike in any file.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import Waveform, waveforms

SENTINEL_ROUNDING = 1e-7  # 999.9 as an instrument stores it, in single precision
OVERLOAD_ROUNDING = 1e-5
NINES = [10**whole - 10.0**-decimals for whole in range(2, 13) for decimals in range(max(8 - whole, 1))]
LOGGERS = [-999.25, -888, -8888, 6999, -6999, 7999, -7999]
TYPE_LIMITS = [32767, -32767, -32768, 65535, 2**31 - 1, -(2**31), 2**32 - 1]  # where a converter saturates, too
OVERLOADS = [9.9e37, 9.91e37, 9.96921e36, 3.40282e38, 1e30, 1e38, 1e99, 9.99e99, 1.79769e308]
CODES = np.sort([*LOGGERS, *TYPE_LIMITS, *(sign * code for code in NINES + OVERLOADS for sign in (1, -1))])
ROUNDINGS = np.abs(CODES) * np.where(np.abs(CODES) > 1e29, OVERLOAD_ROUNDING, SENTINEL_ROUNDING * (CODES % 1 != 0))
with np.errstate(over="ignore"):  # the largest reach to infinity
    STARTS, ENDS = CODES - ROUNDINGS, CODES + ROUNDINGS
MOST_CODES = 4  # in one column
FEW_LEVELS = 12
FEWEST_REPEATS = 3  # of a number that is no usual code, for it to look like one

Channel = Waveform | Column  # a waveform's samples are judged together


@dataclass(frozen=True)
class ValueRange:
    """The range of a column's readings, the evident codes beyond it, and the doubtful ones at its ends."""

    low: float
    high: float
    evident: tuple[float, ...] = ()
    doubtful: tuple[float, ...] = ()


@dataclass(frozen=True)
class Readings:
    """The ranges of the training table's columns, by which a model knows a code.

    `found` are the codes that the table held, and `measured` those that the user has called measurements.
    """

    names: tuple[str, ...] = ()
    lows: tuple[float, ...] = ()
    highs: tuple[float, ...] = ()
    found: tuple[float, ...] = ()
    measured: tuple[float, ...] = ()

    @classmethod
    def of(cls, table: Table, names: Sequence[str], measured: tuple[float, ...]) -> "Readings":
        every = ranges_by_column(table, measured)
        own = {name: every[column] for name in names if (column := table.column(name)) in every}
        lows, highs = tuple(each.low for each in own.values()), tuple(each.high for each in own.values())
        found = tuple(sorted({code for each in own.values() for code in each.evident}))
        return cls(tuple(own), lows, highs, found, measured)

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        return dict(zip(self.names, zip(self.lows, self.highs, strict=False), strict=False))

    def rows_of_codes(self, name: str, values: np.ndarray) -> np.ndarray:
        """Return the places of the evident codes among the values of a column."""
        low, high = self._ranges.get(name, (-np.inf, np.inf))
        rows = np.flatnonzero((values < low) | (values > high))
        if not len(rows):
            return rows
        beyond = values[rows].astype(float)
        return rows[is_evident(beyond, low, high, self.found) & ~is_sentinel(beyond, self.measured)]


def is_sentinel(values: np.ndarray, sentinels: Sequence[float]) -> np.ndarray:
    """Mark the values that are one of the given numbers, in double or in single precision."""
    marked = np.zeros(np.shape(values), bool)
    for sentinel in np.array(sentinels, float):
        marked |= np.abs(values - sentinel) <= SENTINEL_ROUNDING * abs(sentinel)
    return marked


def is_code(values: np.ndarray, own: Sequence[float] = ()) -> np.ndarray:
    """Mark the numbers that instruments and programs write for no reading, and a table's `own`."""
    return (STARTS.searchsorted(values, "right") > ENDS.searchsorted(values)) | is_sentinel(values, own)


def is_evident(values: np.ndarray, low: float, high: float, own: Sequence[float] = ()) -> np.ndarray:
    """Mark the codes that lie far from all readings, or are negative where those hardly are.

    99 and 99.9 are never evident, since a percentage or a setting takes them too.
    """
    with np.errstate(all="ignore"):
        gaps = np.maximum(low - values, values - high)
        ranges = np.where(np.isin(values, TYPE_LIMITS), 3, 1) * (high - low)
        far = gaps > np.maximum(ranges, np.abs(values) / 2)
        wrong_sign = (values < 0) & (low > values / 20)
    return is_code(values, own) & (far | wrong_sign) & ~((values > 0) & (values < 100))


_known_ranges: WeakKeyDictionary[Table, dict[tuple[float, ...], dict[Channel, ValueRange]]] = WeakKeyDictionary()


def value_ranges(table: Table, measured: tuple[float, ...] = ()) -> dict[Channel, ValueRange]:
    """Return the range of each waveform, and of each other column of numbers."""
    known = _known_ranges.setdefault(table, {})
    if measured not in known:
        samples = {column for waveform in waveforms(table) for column in waveform.columns}
        singles = [column for column in table.columns if column.kind == "number" and column not in samples]
        channels: list[Channel] = [*waveforms(table), *singles]
        ranges = {each: _value_range([column.values for column in columns_of(each)], measured) for each in channels}
        known[measured] = ranges | dict(_with_own_codes({column: ranges[column] for column in singles}, measured))
    return known[measured]


def _with_own_codes(
    ranges: dict[Column, ValueRange], measured: tuple[float, ...]
) -> Iterator[tuple[Column, ValueRange]]:
    """Yield the new ranges of the columns that hold a code of the logger's own, such as -200 or -127.

    It is evident if several columns hold it. In a single one it may be a setting, such as -78 °C, and is doubtful.
    """
    for code in sorted({each.low for column, each in ranges.items() if _ends_in_a_code(column, each)}):
        holders = (column for column, each in ranges.items() if each.low == code)
        without = {column: _value_range([column.values], measured, (code,)) for column in holders}
        evident = {column: each for column, each in without.items() if code in each.evident}
        for column, each in evident.items():
            usual = ranges[column]
            yield column, each if len(evident) > 1 else replace(usual, doubtful=(*usual.doubtful, code))


def _ends_in_a_code(column: Column, usual: ValueRange) -> bool:
    """Tell whether the lowest value is a negative whole number that recurs, far below readings that vary freely."""
    low = usual.low
    if low >= 0 or low % 1 or is_code(np.array(low)) or np.count_nonzero(column.values == low) < FEWEST_REPEATS:
        return False
    rest = column.values[(column.values > low) & (column.values <= usual.high)]
    is_far = usual.high > 0 and float(rest.min()) - low > usual.high - float(rest.min())
    return is_far and len(np.unique(rest)) > FEW_LEVELS


def ranges_by_column(table: Table, measured: tuple[float, ...]) -> dict[Column, ValueRange]:
    return {column: each for channel, each in value_ranges(table, measured).items() for column in columns_of(channel)}


def without_codes(table: Table, measured: tuple[float, ...] = ()) -> Table:
    """Return the table with gaps in place of its evident codes."""
    codes = {column: each.evident for column, each in ranges_by_column(table, measured).items() if each.evident}
    if not codes:
        return table
    columns = (replace(c, values=blanked(c.values, codes[c])) if c in codes else c for c in table.columns)
    return replace(table, columns=tuple(columns))


def columns_of(channel: Channel) -> tuple[Column, ...]:
    return channel.columns if isinstance(channel, Waveform) else (channel,)


def blanked(values: np.ndarray, numbers: Sequence[float]) -> np.ndarray:
    """Put NaN in place of these numbers. Values that hold none are not copied."""
    if not numbers or not (marked := np.isin(values, numbers)).any():
        return values
    return np.where(marked, np.nan, values)


def limits(arrays: Sequence[np.ndarray]) -> tuple[float, float]:
    """Return the lowest and the highest finite value; NaN if there is none."""
    low, high = (end.reduce([end.reduce(a) for a in arrays if len(a)] or [np.nan]) for end in (np.fmin, np.fmax))
    if math.isinf(low) or math.isinf(high):
        return limits([blanked(values, (np.inf, -np.inf)) for values in arrays])
    return float(low), float(high)


def _value_range(arrays: list[np.ndarray], measured: tuple[float, ...], own: tuple[float, ...] = ()) -> ValueRange:
    """Take codes off the ends of the values, and put back those that may be readings."""
    low, high = limits(arrays)
    ends: list[float] = []
    rest = arrays
    while len(ends) < MOST_CODES and (codes := [end for end in {low, high} if is_code(np.array(end), own)]):
        ends += codes
        rest = [blanked(values, codes) for values in rest]
        low, high = limits(rest)
    only_codes = np.isnan(low)
    low, high = (0.0, 0.0) if only_codes else (low, high)
    if not ends:
        return ValueRange(low, high)
    found = np.array(ends)
    gaps = np.maximum(low - found, found - high)
    is_measured = is_sentinel(found, measured)
    clear = (gaps > np.maximum(high - low, np.abs(found) / 10)) & ~is_measured & ~only_codes
    kept = is_measured | [_is_level(end, arrays) for end in ends]
    for _ in ends:  # each one that is kept widens the range
        kept |= ~is_evident(found, low, high, own)
        low, high = min([low, *found[kept].tolist()]), max([high, *found[kept].tolist()])
    return ValueRange(low, high, tuple(found[~kept].tolist()), tuple(found[kept & clear].tolist()))


def _is_level(code: float, arrays: list[np.ndarray]) -> bool:
    """Tell whether the code may be one of a setting's few values, as in 1, 10, 100 and 999, or 0 and 65535."""
    if len(arrays) > 1 or not (0 < code < 1e29 or code in TYPE_LIMITS):
        return False
    levels, counts = np.unique(arrays[0][np.isfinite(arrays[0])], return_counts=True)
    return len(levels) <= 2 or (len(levels) <= FEW_LEVELS and counts[levels == code][0] >= np.median(counts) / 2)
