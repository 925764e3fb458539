"""Which rows are tested on: those of a test file, the last ones, named groups, a share, or each in an outer fold."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np

from wdgui.data.choosing.rows import FEWEST_TRAINING_ROWS
from wdgui.data.columns.classes import class_numbers
from wdgui.data.features import Features
from wdgui.data.splits.dependence import Dependence, Repeats, Survey, whole_rows
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.splits.order import Order
from wdgui.data.splits.repeats import equal_rows
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Table
from wdgui.words import listed

TEST_SHARE, OUTER_FOLDS = 0.2, 5
FEWEST_TEST_ROWS, FEWEST_TEST_GROUPS = 30, 10
FEWEST_IN_A_FOLD = 8  # training rows, unless that is over half of the table
MOST_FOLDED_ROWS = 2000  # beyond them, few test groups do not justify six fits
MOST_FOLDS = 200
FORECAST_SHARE = 0.5  # of a short series, which its folds cover


class SplitKind(StrEnum):
    """How the test rows, or the outer folds, were drawn."""

    NONE = auto()
    RANDOM = auto()
    LAST = auto()  # or blocks, as outer folds
    LAST_OF_EACH_CLASS = auto()
    BETWEEN = auto()  # the points of a sweep
    FORECASTS = auto()  # outer folds that are each predicted from the rows before them
    EACH_GROUP = auto()
    NAMED_GROUPS = auto()
    FILE = auto()


KINDS = {Sampling.RANDOM: SplitKind.RANDOM, Sampling.BLOCKS: SplitKind.LAST, Sampling.INTERLEAVED: SplitKind.BETWEEN}
SAMPLINGS = {"last": Sampling.BLOCKS, "between": Sampling.INTERLEAVED}  # by the setting `split`


@dataclass(frozen=True, eq=False)
class Split:
    """The fields of a Dataset that say where each row goes."""

    rows: np.ndarray
    test: np.ndarray
    grouping: Grouping
    dependence: Dependence
    split: SplitKind
    folds: np.ndarray | None = None


def check_one_test(settings: DatasetSettings, test_file: bool) -> None:
    named = bool(settings.test_groups) or settings.split == "named"
    ways = [test_file, settings.test_last is not None, settings.test_share is not None, named]
    if sum(ways) + (settings.split == "each-group") > 1:
        message = "Choose the test rows in one way only: by a share, as the last rows, by group, or from a test file."
        raise UserError(message, "test" if test_file else "test_last" if settings.test_last else "split")
    if named and not settings.test_groups:
        raise UserError("Name the groups to test on.", "test_groups")


@dataclass(frozen=True)
class Splitter:
    """Draws the split that the settings ask for. `label` is a column that names the samples, or ""."""

    table: Table
    features: Features
    settings: DatasetSettings
    label: str

    def within(self, rows: np.ndarray) -> Split:
        """Split the table's own rows."""
        dependence, grouping = self._survey(self.table, rows)
        whole = Split(rows, np.zeros(len(rows), bool), grouping, dependence, SplitKind.NONE)
        if count := self.settings.test_last:
            return self._testing(whole, np.arange(len(rows)) >= len(rows) - count, SplitKind.LAST)
        if self.settings.test_groups:
            return self._testing(whole, self._named_rows(whole), SplitKind.NAMED_GROUPS)
        if self.settings.split == "each-group":
            return _by_each_group(whole)
        return whole if self.settings.test_share == 0 else self._by_share(whole)

    def beside(self, rows: np.ndarray, test_table: Table, test_rows: np.ndarray) -> Split:
        """Train on the table, and test on another."""
        if not len(test_rows):
            raise UserError(f"{test_table.source} has no complete row to test on.", "test")
        dependence, grouping = self._survey(self.table, rows)
        test_groups = self._survey(test_table, test_rows)[1].groups
        rows = np.concatenate([rows, len(self.table) + test_rows])
        test = rows >= len(self.table)
        return Split(rows, test, _joined(grouping, test_groups, test), dependence, SplitKind.FILE)

    def _survey(self, table: Table, rows: np.ndarray) -> tuple[Dependence, Grouping]:
        survey, wanted = Survey(table, self.features, rows, self.label if table.find(self.label) else ""), self.settings
        if wanted.split == "random":
            named = survey.dependence.repeats == Repeats.GROUP
            return replace(survey.dependence, overruled=not named), survey.independent()
        return survey.dependence, survey.grouping(SAMPLINGS.get(wanted.split, survey.dependence.sampling))

    def _testing(self, whole: Split, test: np.ndarray, kind: SplitKind) -> Split:
        """Test on the marked rows, and leave out the rest of their groups. Only the others shape the inner folds."""
        groups = whole.grouping.groups
        kept = test | ~np.isin(groups, groups[test])
        rows, test, groups = whole.rows[kept], test[kept], groups[kept]
        if (~test).sum() < FEWEST_TRAINING_ROWS:  # it will be refused
            return replace(whole, rows=rows, test=test, grouping=Grouping(groups), split=kind)
        dependence, grouping = self._survey(self.table, rows[~test])
        if whole.dependence.label:
            dependence = replace(dependence, repeats=whole.dependence.repeats, label=whole.dependence.label)
        return Split(rows, test, _joined(grouping, groups[test], test), dependence, kind)

    def _named_rows(self, whole: Split) -> np.ndarray:
        if not (name := whole.dependence.label):
            raise UserError("No column names the groups; choose the group column first.", "group")
        wanted, column = self.settings.test_groups, self.table.column(name)
        numbers = class_numbers(column, wanted)[whole.rows]
        if absent := [label for place, label in enumerate(wanted) if place not in numbers]:
            present = listed(dict.fromkeys(column.as_text()[whole.rows].tolist()))
            raise UserError(f'"{name}" has no usable row of {listed(absent)}; it has {present}.', "test_groups")
        return numbers >= 0

    def _by_share(self, whole: Split) -> Split:
        """Without a share, a table that is too small for the usual one gets outer folds."""
        grouping, rows, share = whole.grouping, whole.rows, self.settings.test_share
        labels = self.features.target.strata(self.features.target_columns(self.table, rows))
        kind = KINDS[grouping.sampling]
        test = grouping.test_rows(rows, share or TEST_SHARE, None if kind == SplitKind.LAST else labels)
        free = self.settings.split == "auto" and not self.features.lags
        if free and kind == SplitKind.LAST and not _keeps_classes(test[None], labels):
            kind, test = SplitKind.LAST_OF_EACH_CLASS, grouping.test_rows(rows, share or TEST_SHARE, labels)
        found = whole.dependence.repeats != Repeats.GROUP or kind == SplitKind.BETWEEN
        few_groups = found and len(rows) <= MOST_FOLDED_ROWS and grouping.take(test).count < FEWEST_TEST_GROUPS
        if share is None and (test.sum() < FEWEST_TEST_ROWS or few_groups):
            if _is_one_series(whole) and _workable(folds := _forecast_folds(grouping), grouping, SplitKind.FORECASTS):
                if _keeps_classes(folds, labels):
                    return replace(whole, split=SplitKind.FORECASTS, folds=folds)
            elif _workable(folds := grouping.outer_folds(rows, OUTER_FOLDS, labels), grouping, kind):
                return replace(whole, split=KINDS[grouping.sampling], folds=folds)
        return replace(whole, test=test, split=kind)


def training_rows(fold: np.ndarray, kind: SplitKind) -> np.ndarray:
    """Mark the rows from which a fold is predicted."""
    return np.cumsum(fold) == 0 if kind == SplitKind.FORECASTS else ~fold


def shared_rows(tables: tuple[Table, ...], features: Features, rows: np.ndarray) -> int:
    """Count the rows of a test file that also stand in the training table."""
    first = len(tables[0])
    parts = (tables[0], features, rows[rows < first]), (tables[1], features, rows[rows >= first] - first)
    twins = equal_rows(lambda: map(np.concatenate, zip(*(whole_rows(*each) for each in parts), strict=True)))
    return int(np.isin(twins[rows >= first], twins[rows < first]).sum())


def _joined(training: Grouping, test_groups: np.ndarray, test: np.ndarray) -> Grouping:
    groups, ends = np.empty(len(test), int), np.zeros(len(test), bool)
    groups[~test], groups[test] = training.groups, training.groups.max() + 1 + test_groups
    ends[~test] = ~training.testable
    return replace(training, groups=groups, ends=ends if ends.any() else None)


def _by_each_group(whole: Split) -> Split:
    grouping = whole.grouping
    numbers = np.unique(grouping.groups[grouping.testable])
    if len(numbers) > MOST_FOLDS:
        raise UserError(
            f"Leaving out each of {len(numbers):,} groups in turn passes the limit of {MOST_FOLDS} fits; "
            "choose a group column with fewer, or another test.",
            "split",
        )
    folds = grouping.groups == numbers[:, None]
    if not _workable(folds, grouping, SplitKind.EACH_GROUP):
        raise UserError(
            f"Without each group in turn, two groups and {FEWEST_IN_A_FOLD} rows must be left to train on.", "split"
        )
    return replace(whole, split=SplitKind.EACH_GROUP, folds=folds)


def _is_one_series(whole: Split) -> bool:
    drifts = whole.dependence.order == Order.DRIFT and whole.dependence.repeats == Repeats.NONE
    return drifts and whole.grouping.sampling == Sampling.BLOCKS


def _forecast_folds(grouping: Grouping) -> np.ndarray:
    """Return [folds, rows]: successive blocks over the end of a series (a rolling forecast origin)."""
    edges = np.rint(grouping.count * np.linspace(1 - FORECAST_SHARE, 1, OUTER_FOLDS + 1))
    reached = np.maximum.accumulate(grouping.groups)  # a late copy of an early row does not join that row's block
    folds = (edges[:-1, None] <= reached) & (reached < edges[1:, None])
    return folds[folds.any(axis=1)]


def _workable(folds: np.ndarray, grouping: Grouping, kind: SplitKind) -> bool:
    """Tell whether each fold leaves enough to train on."""
    trained = (training_rows(fold, kind) for fold in folds)
    fewest = np.clip(len(grouping.groups) // 2, FEWEST_TRAINING_ROWS, FEWEST_IN_A_FOLD)
    return all(rows.sum() >= fewest and grouping.take(rows).count > 1 for rows in trained)


def _keeps_classes(folds: np.ndarray, labels: np.ndarray) -> bool:
    """Tell whether each class is tested in blocks at the end of a series, and trained on before them."""
    tested = folds.any(axis=0)
    sides = (labels[tested], labels[np.cumsum(tested) == 0])
    return all(max(len(np.unique(side)), 1) == len(np.unique(labels)) for side in sides)  # one stratum always is
