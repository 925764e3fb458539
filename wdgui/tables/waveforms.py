"""Finding the columns of a table that are the samples of one waveform."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np

from wdgui.tables.table import Column, Table
from wdgui.words import with_unit

FEWEST_SAMPLES = 16  # x1 … x10 are more often separate quantities
PLAINLY_LONG = 64
FEWEST_ROWS, MOST_ROWS, MOST_VALUES = 8, 200, 2_000_000  # that are looked at where the names leave doubt
MOST_AT_AN_END = 4  # columns such as a counter or a target, beside the samples of a file without a header
COUNTED = re.compile(r"(.*?)([0-9]{1,9})([^0-9]*)")
PER_LENGTH = r" ?[(\[]?(?:1/[cmnµμ]?m|[cmnµμ]?m\^?-1)[)\]]?"  # units that hold a digit
POSITION = r"(?:(?<![^\W_])-)?[0-9]{1,9}(?:[.,][0-9]{1,20})?(?:[eE][-+][0-9]{1,2})?"
MEASURED = re.compile(rf"(.*?)({POSITION})((?:{PER_LENGTH})?[^0-9]*)")
AXIS_UNIT = re.compile(rf"[nµμ]m|[pnµμu]s|cm⁻¹|[kM]?eV|[kMG]Hz|{PER_LENGTH}")
UNIT_OF_VALUES = re.compile(r"(?<=\S) [(\[][^()\[\]]*[)\]]$")  # after that of the axis, as in "400 nm [AU]"
ANY_COLUMN = re.compile(r"|[xyvfq]|col(umn)?|var(iable)?|feat(ure)?s?|att(r|ribute)?|inputs?|item|pc", re.IGNORECASE)
CURVE = re.compile(r"^[st]$|sample|trace|wave|pulse|spectr|signal|band|bin|pixel|adc", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Waveform:
    """Neighbouring columns of numbers in one unit, whose names differ only by a number that rises or falls.

    The numbers count up from `first`, unless `axis` gives them, as it does for wavelengths.
    """

    name: str
    first: int
    columns: tuple[Column, ...]
    axis: np.ndarray | None = None
    axis_unit: str = ""
    axis_name: str = ""

    @property
    def axis_label(self) -> str:
        return axis_label(self.axis_name, self.axis_unit, self.axis is None)

    @property
    def numbers(self) -> np.ndarray:
        return self.first + np.arange(len(self.columns)) if self.axis is None else self.axis

    @property
    def unit(self) -> str:
        return self.columns[0].unit

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def curves(self, rows: np.ndarray | slice) -> np.ndarray:
        """Return [rows, samples]."""
        return np.array([column.values[rows] for column in self.columns]).T


_found: WeakKeyDictionary[Table, tuple[Waveform, ...]] = WeakKeyDictionary()


def axis_label(name: str, unit: str, is_counted: bool) -> str:
    """Return, say, "Wavelength (nm)"."""
    return with_unit(name or ("Sample" if is_counted and not unit else "Position"), unit)


def sample_names(name: str, count: int) -> tuple[str, ...]:
    """Name the columns of a two-dimensional array."""
    return tuple(f"{name}_{number}" for number in range(count))


def spread_rows(count: int, most: int) -> np.ndarray:
    """Return the numbers of up to `most` of `count` rows, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def waveforms(table: Table) -> tuple[Waveform, ...]:
    if table not in _found:
        # "850.5" is a wavelength, but "ch1.5" may be the sample before "ch1.6" … "ch1.10".
        pointed = any(mark in name for name in table.names for mark in ".,-+/")
        readings = [tuple(_waveforms(table, form)) for form in ((COUNTED, MEASURED) if pointed else (COUNTED,))]
        found = max(readings, key=lambda found: sum(len(each.columns) - 1 for each in found))
        _found[table] = (*_made_by_a_recipe(table), *found)
    return _found[table]


def samples_of(table: Table) -> set[str]:
    """Return the names of the columns that belong to a waveform."""
    return {name for waveform in waveforms(table) for name in waveform.names}


def _made_by_a_recipe(table: Table) -> Iterator[Waveform]:
    for _, run in groupby(table.columns, lambda column: column.point and column.point.waveform):
        columns = tuple(run)
        points = [column.point for column in columns if column.point and column.kind == "number"]
        if len(points) == len(columns) > 2:
            first, positions = points[0], np.array([point.position for point in points])
            is_counted = not first.axis and (np.diff(positions) == 1).all()
            axis = None if is_counted else positions
            yield Waveform(first.waveform, int(first.position), columns, axis, first.unit, first.axis)


def _waveforms(table: Table, form: re.Pattern[str]) -> Iterator[Waveform]:
    named = ((c, form.fullmatch(c.name) if c.kind == "number" and not c.point else None) for c in table.columns)
    for shared, run in groupby(named, lambda pair: pair[1] and (pair[1][1], pair[1][3], pair[0].unit)):
        if not shared or len(pairs := list(run)) < FEWEST_SAMPLES:
            continue
        numbers = np.array([float(match[2].replace(",", ".")) for _, match in pairs if match])
        stem, axis_unit = shared[0].rstrip(" _-.[(="), UNIT_OF_VALUES.sub("", shared[1]).strip(" _-.[]()")
        has_axis = AXIS_UNIT.fullmatch(axis_unit)
        for part in _even_stretches(numbers):
            columns, axis = tuple(column for column, _ in pairs[part]), numbers[part]
            from_array = columns[0].name == sample_names(stem, 1)[0]
            plain = from_array or len(columns) >= PLAINLY_LONG or CURVE.search(stem)
            if len(table) >= FEWEST_ROWS and not has_axis and (ANY_COLUMN.fullmatch(stem) or not plain):
                rows = spread_rows(len(table), max(FEWEST_ROWS, min(MOST_ROWS, MOST_VALUES // len(columns))))
                curves = _filled(Waveform(stem, 0, columns).curves(rows))
                inner = _inner(curves) if stem == "column" else slice(None)
                columns, axis = columns[inner], axis[inner]
                if len(columns) < FEWEST_SAMPLES or not _continuous(curves[:, inner]):
                    continue
            counted = np.array_equal(axis, int(axis[0]) + np.arange(len(axis)))
            name = stem or ("spectrum" if axis_unit else "value")
            yield Waveform(name, int(axis[0]), columns, None if counted else axis, axis_unit)


def _even_stretches(numbers: np.ndarray) -> Iterator[slice]:
    """Part the numbers where they turn or jump. A spectrometer's steps drift, and are rounded in the names."""
    steps, start = np.diff(numbers).tolist(), 0
    for place in range(1, len(numbers) + 1):
        if place < len(numbers) and (step := steps[place - 1]):
            if place - start == 1 or 1 / 2.5 < steps[place - 2] / step < 2.5:
                continue
            if place - start == 2:  # the odd step was the first
                start += 1
                continue
        if place - start >= FEWEST_SAMPLES:
            yield slice(start, place)
        start = place


def _filled(curves: np.ndarray) -> np.ndarray:
    """Return the curves at a size that can be squared, with its column's mean for each missing value."""
    known = np.isfinite(curves)
    curves = np.where(known, curves, 0).astype(float)
    curves /= np.abs(curves).max() or 1
    return np.where(known, curves, curves.sum(axis=0) / np.maximum(known.sum(axis=0), 1))


def _inner(curves: np.ndarray) -> slice:
    """Return the columns that remain without those at either end that stand apart from the curve."""

    def apart(end: np.ndarray) -> int:
        steps, spreads = np.sqrt((np.diff(end) ** 2).mean(axis=0)), end.std(axis=0)
        for count in range(MOST_AT_AN_END, 0, -1):
            kinds = [len(np.unique(column)) for column in end.T[count - 1 : count + 3]]
            unlike = 5 * kinds[0] < min(kinds[1:]) or spreads[count - 1] > 4 * spreads[count:].max()
            if unlike or steps[count - 1] > 4 * steps[count:].max():
                return count
        return 0

    reach = 3 * MOST_AT_AN_END
    return slice(apart(curves[:, :reach]), curves.shape[1] - apart(curves[:, : -reach - 1 : -1]))


def _continuous(curves: np.ndarray) -> bool:
    """Tell whether neighbours are much nearer to each other than any two columns are, and vary in a like way."""
    near, far = np.abs(np.diff(curves)).mean(), np.abs(curves - np.roll(curves, curves.shape[1] // 2, axis=1)).mean()
    spreads = curves.std(axis=0)
    uneven = np.maximum(spreads[1:], spreads[:-1]) > 2 * np.minimum(spreads[1:], spreads[:-1]) + 1e-3 * spreads.max()
    centred = curves - curves.mean(axis=0)
    together = (centred[:, 1:] * centred[:, :-1]).sum() >= 0.3 * (centred**2).sum()
    return bool(near <= 0.7 * far and uneven.mean() <= 0.2 and (together or spreads.max() < 3 * spreads.min()))
