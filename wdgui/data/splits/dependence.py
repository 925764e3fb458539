"""How a table's rows depend on each other, and the grouping that follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import chain, product

import numpy as np

from wdgui.data.choosing.sample_labels import counts_repeats
from wdgui.data.columns.series import group_numbers, times_of, unread_dates
from wdgui.data.features import ALL, Features, RowIndex
from wdgui.data.geometry import group_means, ranks
from wdgui.data.splits import repeats
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.splits.order import FEWEST_LEVELS, Course, Order, course_of
from wdgui.tables.table import Table

MOST_VALUES, FEWEST_COLUMNS, MOST_COLUMNS = 30_000, 8, 64  # that are looked at, evenly spread
SPARSE_POINTS = 150  # with fewer points along a lone input, holding out an end is a real extrapolation
FEW_REPEATS = 0.1  # of the rows: they stay together, but do not make it a table of repeats
MOST_RUNS, MOST_LEVELS = 100, 7  # of a designed experiment, and of each of its factors
MOST_STANDARDS = 30  # more samples in no order are a population, even if an input follows their target
MONOTONE = 0.95  # rank correlation


class Repeats(StrEnum):
    """What shows that rows belong to one sample."""

    NONE = auto()
    GROUP = auto()  # the group column, or the files of a stack
    LABEL = auto()
    REFERENCE = auto()  # one value of the target
    INPUTS = auto()  # equal or nearly so, or those that describe the sample


@dataclass(frozen=True)
class Dependence:
    """What was found. `label` is the column that names the groups, and `axes` are the inputs that were swept."""

    repeats: Repeats = Repeats.NONE
    label: str = ""
    order: Order = Order.NONE
    axes: tuple[str, ...] = ()
    doubtful: bool = False  # it may be a sweep, but is taken for a drift
    overruled: bool = False  # the user wants random rows, whatever was found

    @property
    def sampling(self) -> Sampling:
        if self.order in (Order.SWEEP, Order.DESIGN):
            return Sampling.INTERLEAVED
        return Sampling.BLOCKS if self.order in (Order.DRIFT, Order.TIME) else Sampling.RANDOM


class Survey:
    """The rows of a table that are to be split, in the order of their measurement. `label` may name their samples.

    Of a large table it looks at some of the rows and inputs, so that its cost stays below that of reading.
    """

    def __init__(self, table: Table, features: Features, rows: np.ndarray, label: str = "") -> None:
        self._table, self._features, self._rows = table, features, rows
        self._clock = _clock(table, features, rows)
        self._timed = bool(self._clock or unread_dates(table))
        self._named = splits_by_group(table, features)
        self._target = features.target.scalar(features.target_columns(table, rows))
        self._strata = features.target.strata(features.target_columns(table, rows))
        if features.lags:
            found, course, self._groups = Repeats.NONE, Course(Order.DRIFT), self._given_groups()
            self._places: list[int] = []
        else:
            self._places, self._categories = self._numeric_places(), self._category_numbers()
            course = self._course()
            found, self._groups = self._repeats(label, course)
            course = self._with_axes(course, found)
        if course.order == Order.DESIGN and found != Repeats.LABEL and (np.bincount(self._groups) > 1).sum() == 1:
            # Centre points are runs of their own, and without them the next run's surroundings would be empty.
            found, self._groups = Repeats.NONE, self._given_groups()
        self._axes = [self._places[axis] for axis in course.axes]
        found = Repeats.GROUP if self._named else found
        label = {Repeats.GROUP: features.group, Repeats.LABEL: label}.get(found, "")
        axes = tuple(features.inputs[place] for place in self._axes)
        self.dependence = Dependence(found, label, course.order, axes, course.doubtful)

    def grouping(self, sampling: Sampling) -> Grouping:
        """Return the groups that were found. To be interleaved they need an axis, for which the target will do."""
        if sampling != Sampling.INTERLEAVED:
            return Grouping(self._groups, sampling)
        axes = self._inputs(ALL, self._axes) if self._axes else self._target[:, None]
        places = group_means(ranks(axes), self._groups)
        ends = np.isin(self._groups, _lone_ends(places) if self.dependence.order == Order.DESIGN else _corners(places))
        order = np.lexsort((np.random.default_rng(0).random(len(places)), places[:, 0]))
        return Grouping(np.argsort(order)[self._groups], sampling, ends).take(np.arange(len(ends)))

    def independent(self) -> Grouping:
        """Return a grouping that heeds only the group column, and identical rows."""
        return Grouping(self._given_groups())

    def _given_groups(self) -> np.ndarray:
        table, features, rows = self._table, self._features, self._rows
        # Equal readings at different times, or in different groups, are chance and not copies.
        if self._named:
            return repeats.numbered(self._labels(features.group))
        if time := table.find(features.time):
            times = times_of(time, table.source)[rows]
            return repeats.equal_rows(lambda: chain(whole_rows(table, features, rows), [times]))
        return np.arange(len(rows)) if features.lags else repeats.equal_rows(lambda: whole_rows(table, features, rows))

    def _labels(self, name: str) -> np.ndarray:
        """Number the rows by a column. A row without a label is a group of its own."""
        labels = group_numbers(self._table, name)[self._rows]
        return np.where(labels < 0, -1 - np.arange(len(labels)), labels)

    def _numeric_places(self) -> list[int]:
        """Choose among the numeric inputs that vary. Beside others, the time and the number of a repeat are none."""
        features, sample = self._features, self._rows[:: self._step]
        categories = {each.place for each in features.categories}
        columns = enumerate(features.input_columns(self._table, sample))
        places = [p for p, column in columns if p not in categories and np.fmax.reduce(column) > np.fmin.reduce(column)]
        named = {place: self._table.column(features.inputs[place]) for place in places}
        places = [p for p, each in named.items() if each.name != self._clock and not counts_repeats(each)] or places
        count = min(np.clip(MOST_VALUES // len(sample), FEWEST_COLUMNS, MOST_COLUMNS), len(places))
        return [places[index] for index in np.linspace(0, len(places) - 1, count).astype(int)]

    @property
    def _step(self) -> int:
        return -(-len(self._rows) // repeats.MOST_ROWS)

    def _columns(self, some: RowIndex, places: list[int]) -> Iterator[np.ndarray]:
        return self._features.columns_at(self._table, self._rows[some], places)

    def _inputs(self, some: RowIndex, places: list[int] | None = None) -> np.ndarray:
        """Return [rows, inputs], with the median in each gap."""
        values = np.column_stack(list(self._columns(some, places or self._places)))
        for column in values.T if self._features.fills else ():
            gaps = np.isnan(column)
            column[gaps] = 0 if gaps.all() else np.median(column[~gaps])
        return values

    def _category_numbers(self) -> np.ndarray:
        if not (places := [each.place for each in self._features.categories]):
            return np.zeros(len(self._rows), int)
        return repeats.equal_rows(lambda: (np.nan_to_num(codes, nan=-1) for codes in self._columns(ALL, places)))

    def _course(self) -> Course:
        features, some = self._features, slice(None, None, self._step)
        if not self._places:
            return Course(Order.TIME if self._timed else Order.NONE)
        if features.inputs[self._places[0]] == self._clock:  # a curve against time alone
            return Course(Order.SWEEP, (0,))
        conditions, target = self._categories[some], self._target[some]
        conditions = repeats.numbered(conditions * features.outputs + self._strata[some])
        return course_of(self._inputs(some), target, conditions, self._timed, self._step)

    def _repeats(self, label: str, course: Course) -> tuple[Repeats, np.ndarray]:
        """Return the first kind of repeats that the rows show, from the most telling to the least."""
        if self._named:
            return Repeats.GROUP, self._given_groups()
        for kind, groups in self._candidates(label, course):
            if repeats.are_usable(groups) and self._serve_each_class(groups):
                few = kind != Repeats.LABEL and groups.max() + 1 > (1 - FEW_REPEATS) * len(groups)
                return Repeats.NONE if few else kind, groups
        groups = self._given_groups()
        if course.order == Order.DRIFT and (np.diff(groups) == 0).any():  # so coarse that distant rows tie by chance
            return Repeats.NONE, repeats.runs_of(groups)
        return Repeats.NONE, groups

    def _candidates(self, label: str, course: Course) -> Iterator[tuple[Repeats, np.ndarray]]:
        if label:
            yield Repeats.LABEL, repeats.numbered(self._labels(label))
        # Along a drifting path, like rows are neighbours in time or chance. Between categories, nothing lies.
        if course.order == Order.DRIFT or not self._places:
            return
        equal = repeats.equal_rows(lambda: _comparable(self._features.input_columns(self._table, self._rows)))
        # Among planned replicates, two readings that happen to be close are no sample of their own.
        replicated = repeats.are_regular(equal) and np.bincount(equal).max() <= repeats.A_FEW
        if self._features.target.is_continuous:
            for groups in repeats.alike(lambda some: self._target[some, None], repeats.numbered(self._target)):
                if replicated and groups.max() > equal.max():
                    continue
                if repeats.are_usable(groups) and repeats.share_a_reference(*self._sample_of(groups)):
                    yield Repeats.REFERENCE, groups if course.axes else repeats.in_runs(groups)
        twins = list(repeats.alike(self._inputs, equal))
        if not course.axes and len(equal) <= repeats.MOST_ROWS and repeats.share_alone(equal) > 0.5:
            runs = repeats.close_successors(self._inputs(ALL))
            twins += [] if runs is None else [runs]
        specimens = self._specimens()
        for groups in sorted(twins, key=repeats.share_alone):
            groups = repeats.numbered(groups * len(groups) + self._categories) if self._categories.any() else groups
            if repeats.are_usable(groups) and repeats.are_readings(*self._sample_of(groups)):
                if specimens is not None and specimens.max() < groups.max():  # the twins are only parts of them
                    yield Repeats.INPUTS, specimens
                yield Repeats.INPUTS, groups
        if specimens is not None:
            yield Repeats.INPUTS, specimens

    def _specimens(self) -> np.ndarray | None:
        """Group the rows by two inputs that describe their sample, if there are such."""
        pair = [self._places[each] for each in repeats.shared_properties(self._inputs(slice(repeats.MOST_ROWS)))]
        return repeats.equal_rows(lambda: _comparable(self._columns(ALL, pair))) if pair else None

    def _sample_of(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the groups, inputs and target of the rows of some whole groups, or of all."""
        step = min(self._step, (groups.max() + 1) // MOST_RUNS or 1)
        some = np.flatnonzero(groups % step == 0)
        return groups[some] // step, self._inputs(some), self._target[some]

    def _serve_each_class(self, groups: np.ndarray) -> bool:
        """Tell repeats from the classes' own clusters: each class needs several groups."""
        classes = np.unique(groups * self._features.outputs + self._strata) % self._features.outputs
        wanted = np.minimum(np.bincount(self._strata), 3)
        return bool((np.bincount(classes, minlength=len(wanted)) >= wanted).all())

    def _with_axes(self, course: Course, found: Repeats) -> Course:
        """Find a calibration or a design in any order of the rows. An input that each group runs along is no axis."""
        count, width = self._groups.max() + 1, len(self._places)
        if not width or course.order == Order.DRIFT:
            return course
        if not self._features.target.is_continuous or count < repeats.FEWEST_GROUPS:
            return replace(course, order=Order.SORTED) if course.axes else course
        if found == Repeats.NONE and count >= SPARSE_POINTS:
            return course
        groups, inputs, target = self._sample_of(self._groups)
        factors = tuple(axis for axis, column in enumerate(inputs.T) if len(np.unique(column)) <= MOST_LEVELS)
        if len(factors) > max(1, width / 2) and count <= MOST_RUNS and found in (Repeats.NONE, Repeats.INPUTS):
            return Course(Order.DESIGN, factors)
        if found == Repeats.NONE:
            lone = width == 1 and not self._features.categories
            return Course(Order.SWEEP, (0,)) if lone and not course.axes else course
        levelled = repeats.share_within(groups, inputs) < repeats.STEADY
        if not (course.axes and levelled[course.axes[0]]):
            course = Course(Order.TIME if self._timed else Order.NONE)
        if course.order == Order.SWEEP:
            return replace(course, axes=tuple(axis for axis in course.axes if levelled[axis]))
        if levelled.sum() == 1 and len(np.unique(inputs[:, levelled])) >= FEWEST_LEVELS:
            return Course(Order.SWEEP, (int(levelled.argmax()),))
        if count > MOST_STANDARDS:
            return course
        means = ranks(group_means(ranks(np.column_stack([inputs, target])), groups))
        following = levelled * np.abs(_correlations(means[:, :-1], means[:, -1]))
        return Course(Order.SWEEP, (int(following.argmax()),)) if following.max() > MONOTONE else course


def _clock(table: Table, features: Features, rows: np.ndarray) -> str:
    """Return the time column, unless it is one input of several and has few values: a factor, as a trial's year is."""
    is_one_of_several = features.time in features.inputs and len(features.inputs) > 1
    is_factor = is_one_of_several and len(np.unique(table.column(features.time).values[rows])) < repeats.FEWEST_GROUPS
    return "" if is_factor else features.time


def _corners(places: np.ndarray) -> np.ndarray:
    """Return the groups at the ends of a sweep, or the corners of a raster. `places` is [groups, axes]."""
    signs = np.array(list(product((-1, 1), repeat=places.shape[1])))
    return (places @ signs.T).argmax(axis=0)


def _lone_ends(places: np.ndarray) -> np.ndarray:
    """Return the groups that alone hold a factor's lowest or highest level, as a design's axial points do."""
    at_an_end = np.hstack([places == places.min(axis=0), places == places.max(axis=0)])
    return np.flatnonzero(at_an_end[:, at_an_end.sum(axis=0) == 1].any(axis=1))


def _correlations(columns: np.ndarray, target: np.ndarray) -> np.ndarray:
    columns, target = columns - columns.mean(axis=0), target - target.mean()
    return target @ columns / np.maximum(np.linalg.norm(columns, axis=0) * np.linalg.norm(target), 1e-30)


def splits_by_group(table: Table, features: Features) -> bool:
    """Where two stacked series hold most rows, none can be spared, and the files only keep the lags apart."""
    if not table.find(features.group):
        return False
    if not (features.lags > 0 and features.group == table.stacked_by):
        return True
    sizes = np.sort(np.bincount(group_numbers(table, features.group) + 1))
    return bool(sizes[-2:].sum() <= 0.8 * len(table) and sizes[-1] <= 0.5 * len(table))


def whole_rows(table: Table, features: Features, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Return the targets and inputs, with a gap as a value that equals itself."""
    columns = chain(features.target_columns(table, rows), features.input_columns(table, rows))
    return _comparable(columns) if features.fills else columns


def _comparable(columns: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    return (np.where(np.isnan(column), np.inf, column) for column in columns)
