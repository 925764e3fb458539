"""A table made ready for training: its usable rows, and which of them are held out for the test."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wdgui.data.choosing.class_checks import check_classes, check_split, hint, with_classes
from wdgui.data.choosing.columns import choose_features
from wdgui.data.choosing.doubts import doubts, notes_on_values
from wdgui.data.choosing.inputs import notes_on_labels, with_inputs, with_kinds
from wdgui.data.choosing.rows import FEWEST_TRAINING_ROWS, excluded_rows, usable_rows
from wdgui.data.choosing.sample_labels import sample_label
from wdgui.data.features import ALL, Features, Rows, stacked
from wdgui.data.filling import fillable
from wdgui.data.series import unread_dates
from wdgui.data.splits.dependence import Dependence, Repeats
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.splits.split import SplitKind, Splitter, check_one_test, shared_rows, training_rows
from wdgui.errors import ResultWarning, UserError
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Table
from wdgui.words import counted

FEW_TARGET_VALUES = 20


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows in use, with an entry for each in `rows`, `test` and `grouping`.

    `rows` numbers them from 0 in `table`, followed by `test_table`. Each table's are in the order of their times.
    """

    table: Table
    test_table: Table | None
    features: Features
    rows: np.ndarray
    test: np.ndarray
    grouping: Grouping
    dependence: Dependence
    split: SplitKind
    notes: tuple[str, ...] = ()
    folds: np.ndarray | None = None  # [folds, rows]: a small table's outer folds, which stand in for `test`
    excluded_test: np.ndarray | None = None  # numbered like `rows`: those that would be tested, were they not excluded
    warnings: tuple[ResultWarning, ...] = ()  # doubts about the columns and rows in use

    @property
    def tables(self) -> tuple[Table, ...]:
        return (self.table,) if self.test_table is None else (self.table, self.test_table)

    @cached_property
    def inputs(self) -> np.ndarray:
        """Return [rows, inputs], in the file's units."""
        return self.inputs_at(ALL)

    @cached_property
    def targets(self) -> np.ndarray:
        """Return [rows, targets], in the file's units."""
        return np.vstack([self.features.target_values(table) for table in self.tables])[self.rows]

    def inputs_at(self, places: Rows) -> np.ndarray:
        """Return `inputs[places]`, without making the whole of `inputs`."""
        rows, first = self.rows[places], len(self.table)
        if self.test_table is None:
            return stacked(self.features.input_columns(self.table, rows), len(rows), self.features.width)
        own = rows < first
        parts = zip(
            self.features.input_columns(self.table, rows[own]),
            self.features.input_columns(self.test_table, rows[~own] - first),
            strict=True,
        )
        order = np.argsort(np.argsort(~own, kind="stable"), kind="stable")
        return stacked((np.concatenate(pair)[order] for pair in parts), len(rows), self.features.width)

    @property
    def in_blocks(self) -> bool:
        """Tell whether the rows are one series, whose neighbours are alike, and not whole groups."""
        return self.grouping.sampling == Sampling.BLOCKS and not self.dependence.label

    @property
    def tested(self) -> np.ndarray:
        """Mark the rows of the test, or of any outer fold."""
        return self.test if self.folds is None else np.logical_or.reduce(self.folds)

    @property
    def keeps_samples(self) -> bool:
        """Tell whether repeats were found, and the split keeps them together."""
        return self.dependence.repeats != Repeats.NONE and not self.dependence.overruled

    def training_rows(self, fold: np.ndarray) -> np.ndarray:
        """Mark the rows from which the rows of a fold are predicted."""
        return training_rows(fold, self.split)

    @property
    def target_units(self) -> tuple[str, ...]:
        return self.features.target_units

    @cached_property
    def stepped_target(self) -> str:
        """Return a target that takes only a few values, each many times, and is not yet the group; or ""."""
        if self.features.classes or self.features.group or self.split == SplitKind.BETWEEN:
            return ""
        for name, values in zip(self.features.targets, self.targets.T, strict=True):
            if 2 < len(np.unique(values)) <= min(FEW_TARGET_VALUES, len(values) / 5) and not self.keeps_samples:
                return name
        return ""


def prepare(table: Table, settings: DatasetSettings, test_table: Table | None = None) -> Dataset:
    """Choose the columns, leave out the rows that cannot be used, and hold out the test rows."""
    check_one_test(settings, test_table is not None)
    features, notes = choose_features(table, settings)
    tables = (table,) if test_table is None else (table, test_table)
    features = with_kinds(features, tables, settings)
    features = with_classes(features, tables, settings)
    notes += notes_on_values(features, tables)
    if not features.time and (dates := unread_dates(table)):
        notes.append(f'The dates in "{dates}" cannot be read, so the rows are taken to run from earliest to latest.')
    features, rows = usable_rows(table, features, notes)
    _check_enough(table, len(rows), notes)
    splitter = Splitter(table, features, settings, sample_label(table, (*features.targets, *features.inputs)))
    if test_table is None:
        split = splitter.within(rows)
        if apart := len(rows) - len(split.rows):
            notes.append(f"{counted(apart)} left out as twins of test rows, or for sharing their group.")
    else:
        _, test_rows = usable_rows(test_table, features, notes, settled=True)
        split = splitter.beside(rows, test_table, test_rows)

    dataset = Dataset(table, test_table, features, **vars(split))
    dataset = _without_excluded(dataset, settings.exclude, notes)
    if features.classes:
        check_classes(features, dataset.targets, dataset.grouping.groups)
        check_split(features, dataset.targets, dataset.test[None] if dataset.folds is None else dataset.folds, settings)
    _check_training_rows(dataset, notes, "test_last" if settings.test_last else "test_share")
    dataset = _without_constant_inputs(dataset, notes)
    _check_enough(table, int((~dataset.test).sum()), notes)
    notes += notes_on_labels(dataset.features, table) + hint(features, dataset.targets, settings)
    if name := dataset.stepped_target:
        notes.append(
            f'"{name}" takes only a few values, so the error holds at those values only. '
            "To test between them, make it the group."
        )
    warnings = (*doubts(dataset.features, tables, dataset.rows), *_on_shared_rows(dataset))
    return replace(dataset, notes=tuple(notes), warnings=warnings)


def _on_shared_rows(dataset: Dataset) -> list[ResultWarning]:
    if dataset.test_table is None or not (shared := shared_rows(dataset.tables, dataset.features, dataset.rows)):
        return []
    text = (
        f"{counted(shared)} of {dataset.test_table.source} also stand in {dataset.table.source}, which flatters the "
        "test. Remove them from one of the files."
    )
    return [ResultWarning("shared_rows", text)]


def _without_excluded(dataset: Dataset, exclude: str, notes: list[str]) -> Dataset:
    """Leave rows out once the split is drawn, so that the others stay on their sides of it."""
    if not exclude:
        return dataset
    out = np.isin(dataset.rows, excluded_rows(dataset.table, dataset.features, exclude))
    if not out.any():
        return dataset
    tested = dataset.tested
    if tested.any() and not tested[~out].any():
        raise UserError("Every test row is excluded, so no error could be measured.", "exclude")
    notes.append(f"{counted(out.sum())} excluded, {(out & tested).sum():,} of them from the test.")
    return replace(_keeping(dataset, ~out), excluded_test=dataset.rows[out & tested] if (out & tested).any() else None)


def _keeping(dataset: Dataset, kept: np.ndarray) -> Dataset:
    folds = None if dataset.folds is None else dataset.folds[:, kept]
    return replace(
        dataset,
        rows=dataset.rows[kept],
        test=dataset.test[kept],
        grouping=dataset.grouping.take(kept),
        folds=None if folds is None else folds[folds.any(axis=1)],
    )


def _without_unfillable(dataset: Dataset, notes: list[str]) -> Dataset:
    """Once constant inputs are gone, a gap may be half of a row."""

    def kept(rows: np.ndarray) -> np.ndarray:
        return fillable(np.isnan(replace(dataset, rows=rows).inputs).sum(axis=1), dataset.features.width)

    if (excluded := dataset.excluded_test) is not None:
        dataset = replace(dataset, excluded_test=left if len(left := excluded[kept(excluded)]) else None)
    if not (whole := kept(dataset.rows)).all():
        notes.append(f"{counted((~whole).sum())} left out after all, for lacking half of the remaining inputs.")
    return _keeping(dataset, whole)


def _check_enough(table: Table, count: int, notes: list[str], setting: str = "") -> None:
    if count < FEWEST_TRAINING_ROWS:
        causes = "".join(f"; {note[:-1]}" for note in notes if "left out" in note)
        raise UserError(
            f"{table.source} has too few rows: {count} to train on, where {FEWEST_TRAINING_ROWS} are needed{causes}.",
            setting,
        )


def _check_training_rows(dataset: Dataset, notes: list[str], setting: str) -> None:
    training, features = ~dataset.test, dataset.features
    if (group := dataset.dependence.label) and dataset.grouping.take(training).count < 2:
        raise UserError(f'"{group}" leaves too few groups: training needs two that are not in the test.', "group")
    _check_enough(dataset.table, int(training.sum()), notes, setting)
    for name, values in zip(features.targets, dataset.targets[training].T, strict=not features.classes):
        if np.ptp(values) == 0:
            raise UserError(
                f'The target "{name}" is constant ({values[0]:g}) in the training rows, so there is nothing to learn.',
                "target",
            )


def _without_constant_inputs(dataset: Dataset, notes: list[str]) -> Dataset:
    features = dataset.features
    columns = features.input_columns(dataset.table, dataset.rows[~dataset.test])
    spans = np.array([np.fmax.reduce(column) - np.fmin.reduce(column) for column in columns])
    varies = (spans > 0).reshape(len(features.inputs), -1).sum(axis=1) > 0
    for block in features.waveforms:  # it stays whole
        varies[block.places] = varies[block.places].any()
    if varies.all():
        return dataset
    constant = [name for name, keep in zip(features.inputs, varies, strict=True) if not keep]
    names = ", ".join(f'"{name}"' for name in constant)
    if not varies.any():
        raise UserError(f"Every input is constant in the training rows ({names}); choose another.", "inputs")
    notes.append(f"Not used as inputs, being constant in the training rows: {names}.")
    inputs = tuple(name for name in features.inputs if name not in constant)
    dataset = replace(dataset, features=with_inputs(features, inputs, dataset.tables))
    return _without_unfillable(dataset, notes) if features.fills else dataset
