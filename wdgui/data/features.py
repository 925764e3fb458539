"""How the columns of a table become a network's inputs and targets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice

import numpy as np

from wdgui.data.columns.calendar import Cycle
from wdgui.data.columns.categories import Categories
from wdgui.data.columns.codes import Readings, is_sentinel
from wdgui.data.columns.series import numbers, past_rows
from wdgui.data.columns.targets import ClassTarget, NumericTargets
from wdgui.data.layout import Layout
from wdgui.errors import UserError
from wdgui.settings import WaveformSettings
from wdgui.tables.readers.values.units import same_unit
from wdgui.tables.table import Column, Table
from wdgui.tables.waveforms import axis_label

MOST_VALUES = 500_000_000
NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
COLUMNS_AT_ONCE, ROWS_AT_ONCE = 8, 8192  # a cache line of each row, and as many lines as the cache holds

RowIndex = np.ndarray | slice
ALL = slice(None)


@dataclass(frozen=True)
class Block:
    """The inputs that are samples of one waveform. The training table had `recorded` of them, used or not."""

    name: str
    start: int
    length: int
    recorded: int
    axis: tuple[float, ...] = ()  # the samples' positions, unless they are only counted
    axis_unit: str = ""
    axis_name: str = ""

    @property
    def places(self) -> slice:
        return slice(self.start, self.start + self.length)

    @property
    def positions(self) -> np.ndarray:
        return np.array(self.axis) if self.axis else np.arange(self.length)

    @property
    def axis_label(self) -> str:
        return axis_label(self.axis_name, self.axis_unit, not self.axis)

    def samples_between(self, low: float, high: float) -> tuple[int, int]:
        """Return the first and the last sample that lie between two positions."""
        positions = self.positions
        margin = 1e-6 * np.abs(np.diff(positions)).min()
        within = np.flatnonzero((positions >= min(low, high) - margin) & (positions <= max(low, high) + margin))
        if len(within) < 2:
            ends = f"{positions[0]:.6g} to {positions[-1]:.6g} {self.axis_unit}".rstrip()
            raise UserError(f'The crop leaves under two samples of "{self.name}", which runs from {ends}.', "crop_axis")
        return int(within[0]), int(within[-1])

    def in_samples(self, steps: WaveformSettings) -> WaveformSettings:
        """Return the steps with a crop along the axis turned into one of this waveform's samples."""
        return replace(steps, crop=self.samples_between(*steps.crop_axis), crop_axis=()) if steps.crop_axis else steps


@dataclass(frozen=True)
class Features:
    """The columns in use and their roles, which training and prediction share.

    With `lags`, a row's inputs are past values of each column in `inputs`, the latest `horizon` steps back.
    `layout` tells which they are, and where they stand.
    `time` names the column that orders the rows, and `step` is its usual step.
    """

    targets: tuple[str, ...]
    inputs: tuple[str, ...]
    target_units: tuple[str, ...]
    input_units: tuple[str, ...]
    lags: int = 0
    horizon: int = 1
    time: str = ""
    step: float = 0.0
    group: str = ""
    categories: tuple[Categories, ...] = ()
    waveforms: tuple[Block, ...] = ()
    sentinels: tuple[float, ...] = ()  # numbers that the user has declared to stand for no reading
    fills: bool = False  # whether a row that lacks a few inputs is used all the same
    classes: tuple[str, ...] = ()  # the labels of a class target, which has a column of values for each
    groups_by_case: bool = False  # whether letter case can tell groups apart, which it never did in format 2
    uncertainty: str = ""  # the column of the target's standard uncertainties
    readings: Readings = field(default_factory=Readings)  # by which the usual codes for no reading are known
    target_lags: int | None = None  # where the targets have another number than `lags`
    ahead: tuple[str, ...] = ()  # the inputs that are known up to the predicted row itself
    cycles: tuple[Cycle, ...] = ()  # the hour and weekday of the predicted row, where they are inputs
    days_off: tuple[int, ...] = ()  # the weekdays that the series skips, with Monday as 0

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.inputs, tuple(map(self.lags_of, self.inputs)), self.cycles)

    def lags_of(self, name: str) -> tuple[int, ...]:
        """Return how many steps back a column's values lie.

        One that is known ahead has those that lead up to the predicted row, and also those beside the targets' past.
        """
        if not self.lags:
            return (0,)
        count = self.target_lags if name in self.targets and self.target_lags is not None else self.lags
        recent = range(min(count, self.horizon)) if name in self.ahead else ()
        return (*recent, *range(self.horizon, self.horizon + count))

    @property
    def width(self) -> int:
        return self.layout.width

    @property
    def target(self) -> NumericTargets | ClassTarget:
        return ClassTarget(self.targets[0], self.classes) if self.classes else NumericTargets(self.targets)

    @property
    def outputs(self) -> int:
        return self.target.width

    @property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """Return the labels of each column of categories or classes, by its name."""
        return {self.inputs[each.place]: each.labels for each in self.categories} | self.target.labels

    @property
    def category_names(self) -> tuple[str, ...]:
        return tuple(self.inputs[each.place] for each in self.categories)

    def target_values(self, table: Table) -> np.ndarray:
        """Return [rows, targets], with NaN where a value is missing."""
        return stacked(self.target_columns(table), len(table), self.outputs)

    def input_values(self, table: Table) -> np.ndarray:
        """Return [rows, width], with NaN where a value is missing. They stand as `layout` says."""
        return stacked(self.input_columns(table), len(table), self.width)

    def target_columns(self, table: Table, rows: RowIndex = ALL) -> Iterator[np.ndarray]:
        columns = _matched(table, self.targets, self.target_units, "target", rows)
        return self.target.encode(columns, partial(self._numbers, table=table, setting="target"))

    def input_columns(self, table: Table, rows: RowIndex = ALL) -> Iterator[np.ndarray]:
        """Return the columns of `input_values` one by one, so that a large table need not be copied."""
        if len(table) * self.width > MOST_VALUES:
            raise UserError(
                f"{len(table):,} rows of {self.width:,} inputs pass the limit of {MOST_VALUES:,} values; "
                "use fewer inputs or lags.",
                "inputs",
            )
        self._check_lengths(table)
        columns = self.columns_at(table, ALL if self.lags else rows, range(len(self.inputs)))
        if not self.lags:
            return columns
        past = dict(zip(self.layout.reach, self.past(table)[rows].T, strict=True))
        padded = (np.append(column, np.nan) for column in columns)  # row −1 is the missing past
        lagged = (column[past[lag]] for column, lags in zip(padded, self.layout.lags, strict=True) for lag in lags)
        return chain(lagged, self.cycle_columns(table, rows))

    def cycle_columns(self, table: Table, rows: RowIndex = ALL) -> Iterator[np.ndarray]:
        """Yield the last of the raw inputs, which come from the time column."""
        for cycle in self.cycles:
            if (time := table.column(self.time)).kind == "number":
                raise UserError(f'{table.source}: the model takes the {cycle.name}, so "{time.name}" must hold dates.')
            yield from cycle.columns(numbers(time, table.source)[rows])

    def columns_at(self, table: Table, rows: RowIndex, places: Sequence[int]) -> Iterator[np.ndarray]:
        """Return some of the inputs as numbers, without lags."""
        categories = {each.place: each for each in self.categories}
        names, units = (tuple(each[place] for place in places) for each in (self.inputs, self.input_units))
        return (
            categories[place].codes(column) if place in categories else self._numbers(name, column, table, "inputs")
            for place, name, column in zip(places, names, _matched(table, names, units, "inputs", rows), strict=True)
        )

    def columns_of_numbers(self, table: Table) -> Iterator[tuple[str, Column]]:
        """Return the inputs and targets that the table holds as numbers, each with its name in the model."""
        labelled = self.labels
        for name in dict.fromkeys(self.inputs + self.targets):
            if name not in labelled and (column := table.find(name)) and column.kind == "number":
                yield name, column

    def with_gaps_marked(self, inputs: np.ndarray) -> np.ndarray:
        """Return bare inputs, [rows, width], with NaN for infinities and sentinels, as `input_values` has it."""
        gaps = np.isinf(inputs)
        labelled = self.category_names  # those inputs are numbers of labels
        for place, name in enumerate(self.inputs):
            own = self.layout.places(place)
            if name not in labelled:
                gaps[:, own] |= self.is_missing(name, inputs[:, own].ravel()).reshape(gaps[:, own].shape)
        return np.where(gaps, np.nan, inputs) if gaps.any() else inputs

    def is_missing(self, name: str, values: np.ndarray) -> np.ndarray:
        """Mark the numbers that stand for no reading in a column: those declared, and the evident codes."""
        marked = is_sentinel(values, self.sentinels)
        marked[self.readings.rows_of_codes(name, values)] = True
        return marked

    def past(self, table: Table) -> np.ndarray:
        """Return [rows, `layout.reach`]: the rows that each row's inputs come from, or −1 where there are none."""
        distances = np.array(self.layout.reach)
        return past_rows(table, self.time, self.group, self.step, distances, self.groups_by_case, self.days_off)

    def _numbers(self, name: str, column: Column, table: Table, setting: str) -> np.ndarray:
        values = numbers(column, table.source, setting)
        values[self.is_missing(name, values)] = np.nan
        return values

    def _check_lengths(self, table: Table) -> None:
        """Refuse a waveform of another length: its samples would mean something else, though their names match."""
        for block in self.waveforms:
            first = self.inputs[block.start]
            count = count_alike(found.name if (found := table.find(first)) else first, table.names, self.targets)
            if count not in (0, block.recorded, count_alike(first, self.inputs, ())):
                raise UserError(
                    f'{table.source}: the waveform "{block.name}" has {count:,} samples, but that of the training '
                    f"data has {block.recorded:,}; record it alike, or train anew.",
                    "inputs",
                )


def count_alike(name: str, names: tuple[str, ...], apart: tuple[str, ...]) -> int:
    """Count the names that differ from `name` in their numbers only, in whatever order they stand."""
    pattern = NUMBER.sub("0", name.casefold())
    return sum(NUMBER.sub("0", other.casefold()) == pattern for other in names if other not in apart)


def units_of(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(table.column(name).unit for name in names)


def stacked(columns: Iterator[np.ndarray], rows: int, width: int) -> np.ndarray:
    """Return [rows, width], holding only a few of the columns at a time."""
    values = np.empty((rows, width))
    for start in range(0, width, COLUMNS_AT_ONCE):
        some = list(islice(columns, COLUMNS_AT_ONCE))
        for block in (slice(first, first + ROWS_AT_ONCE) for first in range(0, rows, ROWS_AT_ONCE)):
            values[block, start : start + COLUMNS_AT_ONCE] = np.array([column[block] for column in some]).T
    return values


def _matched(
    table: Table, names: tuple[str, ...], units: tuple[str, ...], setting: str, rows: RowIndex
) -> Iterator[Column]:
    columns = [table.column(name, setting) for name in names]
    for column, unit in zip(columns, units, strict=True):
        if unit and column.unit and not same_unit(unit, column.unit):
            raise UserError(
                f'{table.source}: column "{column.name}" is in {column.unit}, but the training data is in {unit}; '
                "convert it, or write its unit in the same way.",
                setting,
            )
    return (column.on_rows(rows) for column in columns)
