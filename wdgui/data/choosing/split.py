"""Which rows are tested on: those of a test file, the last ones, a share, or each in turn in outer folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wdgui.data.choosing.rows import FEWEST_TRAINING_ROWS, usable_rows
from wdgui.data.features import Features, Rows
from wdgui.data.series import group_numbers, times_of
from wdgui.data.splits import bundle_numbers, choose_test, outer_folds
from wdgui.data.table import Table
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.words import counted

TEST_SHARE, FEWEST_TEST_ROWS, OUTER_FOLDS = 0.2, 30, 5


@dataclass(frozen=True, eq=False)
class Split:
    """The fields of a Dataset that say where each row goes."""

    rows: np.ndarray
    test: np.ndarray
    bundles: np.ndarray
    words: str
    folds: np.ndarray | None = None


def check_one_test(settings: DatasetSettings, test_file: bool) -> None:
    ways = [test_file, settings.test_last is not None, settings.test_share is not None]
    if sum(ways) > 1 or (settings.test_last and settings.split == "random"):
        message = "Choose the test rows in one way only: by a share, as the last rows, or from a test file."
        raise UserError(message, "test" if test_file else "test_last")


def by_test_file(table: Table, test_table: Table, features: Features, rows: np.ndarray, notes: list[str]) -> Split:
    _, test_rows = usable_rows(test_table, features, notes, settled=True)
    if not len(test_rows):
        raise UserError(f"{test_table.source} has no complete row to test on.", "test")
    both = (table, features, rows), (test_table, features, test_rows)
    twins = bundle_numbers(lambda: map(np.concatenate, zip(*(_columns(*each) for each in both), strict=True)))
    if seen := np.isin(twins[len(rows) :], twins[: len(rows)]).sum():
        notes.append(f"{counted(seen)} of {test_table.source} also stand in {table.source}, which flatters the test.")
    bundles, test_bundles = (_bundles(*each) for each in both)
    bundles = np.concatenate([bundles, bundles.max() + 1 + test_bundles])
    rows = np.concatenate([rows, len(table) + test_rows])
    return Split(rows, rows >= len(table), bundles, test_table.source)


def by_last_rows(table: Table, features: Features, rows: np.ndarray, count: int, notes: list[str]) -> Split:
    bundles, test = _bundles(table, features, rows), np.arange(len(rows)) >= len(rows) - count
    keep = test | ~np.isin(bundles, bundles[test])
    if not keep.all():
        notes.append(f"{counted((~keep).sum())} left out as twins of test rows, or for sharing their group.")
    return Split(rows[keep], test[keep], bundles[keep], "the last")


def by_share(table: Table, features: Features, rows: np.ndarray, share: float | None, ordered: bool) -> Split:
    """Without a `share`, a table that is too small for the usual one gets outer folds."""
    bundles, none = _bundles(table, features, rows), np.zeros(len(rows), bool)
    if share == 0:
        return Split(rows, none, bundles, "no test rows")
    labels = features.target_values(table)[rows].argmax(axis=1) if features.classes else None
    test = choose_test(bundles, rows, share or TEST_SHARE, ordered, labels)
    by_group = f", by {features.group}" if splits_by_group(table, features) else ""
    too_few = share is None and test.sum() < FEWEST_TEST_ROWS
    if too_few and (folds := _workable_folds(bundles, rows, ordered, labels)) is not None:
        words = f"{len(folds)} outer folds, {'in blocks' if ordered else 'at random'}"
        return Split(rows, none, bundles, words + by_group, folds)
    return Split(rows, test, bundles, ("the last" if ordered else "at random") + by_group)


def splits_by_group(table: Table, features: Features) -> bool:
    """Where two stacked series hold most rows, none can be spared, and the files only keep the lags apart."""
    if not table.find(features.group):
        return False
    if not (features.lags > 0 and features.group == table.stacked_by):
        return True
    sizes = np.sort(np.bincount(group_numbers(table, features.group) + 1))
    return bool(sizes[-2:].sum() <= 0.8 * len(table) and sizes[-1] <= 0.5 * len(table))


def _workable_folds(
    bundles: np.ndarray, rows: np.ndarray, ordered: bool, labels: np.ndarray | None
) -> np.ndarray | None:
    """Return outer folds, unless one of them would leave too little to train on."""
    folds = outer_folds(bundles, rows, OUTER_FOLDS, ordered, labels)
    enough = all((~fold).sum() >= FEWEST_TRAINING_ROWS and np.ptp(bundles[~fold]) > 0 for fold in folds)
    return folds if enough else None


def _bundles(table: Table, features: Features, rows: np.ndarray) -> np.ndarray:
    # Equal readings at different times, or in different groups, are chance and not copies.
    if splits_by_group(table, features):
        return bundle_numbers(lambda: [group_numbers(table, features.group)[rows]])
    if time := table.find(features.time):
        return bundle_numbers(lambda: chain(_columns(table, features, rows), [times_of(time, table.source)[rows]]))
    return np.arange(len(rows)) if features.lags else bundle_numbers(lambda: _columns(table, features, rows))


def _columns(table: Table, features: Features, rows: Rows) -> Iterator[np.ndarray]:
    """Return the targets and inputs, with a gap as a value that equals itself."""
    columns = chain(features.target_columns(table, rows), features.input_columns(table, rows))
    return (np.where(np.isnan(column), np.inf, column) for column in columns) if features.fills else columns
