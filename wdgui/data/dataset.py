"""A table made ready for training: its usable rows, and which of them are held out for the test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wdgui.data.choosing import cycles
from wdgui.data.choosing.class_checks import check_classes, check_split
from wdgui.data.choosing.provenance import far_from_reference
from wdgui.data.choosing.roles import choose_features, column_roles, with_inputs
from wdgui.data.choosing.rows import check_enough, excluded_rows, usable_rows
from wdgui.data.choosing.sample_labels import sample_label
from wdgui.data.columns.calendar import possible_cycles
from wdgui.data.columns.series import numbers
from wdgui.data.columns.uncertainty import notes_on_uncertainties, standard_uncertainties
from wdgui.data.features import ALL, Features, RowIndex, stacked
from wdgui.data.filling import fillable
from wdgui.data.quality.checks import data_warnings, notes_on_labels, notes_on_values
from wdgui.data.recipe.repeating import Repetition
from wdgui.data.recipe.suggestions import hints
from wdgui.data.splits.dependence import Dependence, Repeats
from wdgui.data.splits.grouping import Grouping, Sampling
from wdgui.data.splits.split import SplitKind, Splitter, check_one_test, shared_rows, training_rows
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Table
from wdgui.words import quoted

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
    notes: tuple[Note, ...] = ()
    folds: np.ndarray | None = None  # [folds, rows]: a small table's outer folds, which stand in for `test`
    excluded_test: np.ndarray | None = None  # numbered like `rows`: those that would be tested, were they not excluded

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.is_warning)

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

    @cached_property
    def uncertainties(self) -> np.ndarray | None:
        """Return each row's standard uncertainty of the target, in its unit, if a column of them was chosen."""
        if not self.features.uncertainty:
            return None
        return standard_uncertainties(self.features, self.tables, self.rows, ~self.test)

    def inputs_at(self, places: RowIndex) -> np.ndarray:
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
    def swept(self) -> tuple[int, ...]:
        """Return the places of the inputs that a sweep or a design ran through, apart from waveforms' samples."""
        axes = self.dependence.axes if self.dependence.sampling == Sampling.INTERLEAVED else ()
        samples = {name for block in self.features.waveforms for name in self.features.inputs[block.places]}
        return tuple(place for place, name in enumerate(self.features.inputs) if name in axes and name not in samples)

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
        if self.features.group or self.split == SplitKind.BETWEEN:
            return ""
        for name, values in zip(self.features.targets, self.targets.T, strict=False):
            if 2 < len(np.unique(values)) <= min(FEW_TARGET_VALUES, len(values) / 5) and not self.keeps_samples:
                return name
        return ""


def prepare(table: Table, settings: DatasetSettings, test_table: Table | None = None) -> Dataset:
    """Settle each column's role, then the usable rows, then the split. A test table goes through the table's recipe."""
    check_one_test(settings, test_table is not None)
    if test_table is not None and table.recipe.settings:
        test_table = _like(table, settings, test_table)
    tables = (table,) if test_table is None else (table, test_table)

    features, notes = column_roles(tables, settings)
    notes += notes_on_values(features, tables)
    notes += _notes_on_recipe(table, features, settings)

    features, rows = usable_rows(table, features, notes)
    check_enough(table, len(rows), notes)

    dataset = _split(table, test_table, features, rows, settings, notes)
    dataset = _without_excluded(dataset, settings.exclude, notes)

    # Test rows take no part in any choice, so this one has to wait for the split.
    constant = _constant_inputs(dataset)
    dataset = _without_inputs(dataset, constant, notes)
    _check_learnable(dataset, constant, settings, notes)
    dataset = _with_cycles(dataset, settings, notes)

    notes += notes_on_labels(dataset.features, table)
    notes += notes_on_uncertainties(dataset.features, tables, dataset.rows)
    notes += _notes_on_target(dataset, settings)
    notes += data_warnings(dataset.features, tables, dataset.rows)
    if test_table is not None and (shared := shared_rows(tables, dataset.features, dataset.rows)):
        notes.append(Note.warning("shared_rows", source=table.source, test_file=test_table.source, count=shared))
    return replace(dataset, notes=tuple(notes))


def _like(table: Table, settings: DatasetSettings, test_table: Table) -> Table:
    features, _ = choose_features(table, settings)
    try:
        return Repetition(table, features.inputs + features.targets, (features.group,)).to_test_on(test_table)
    except UserError as error:
        raise UserError(str(error), "test") from error


def _notes_on_recipe(table: Table, features: Features, settings: DatasetSettings) -> Iterator[Note]:
    """Refuse lags that the recipe would falsify, and tell where a recipe is wanted or did not know enough."""
    steps = table.recipe.settings
    if features.lags and steps.where and not features.time:
        raise UserError("Without a time column, lags would reach across the rows that the condition drops.", "where")
    if features.lags and features.targets[0] in features.inputs and far_from_reference(table, features.targets).any():
        message = "Neighbouring rows share one joined target, so its lags would give it away; set Target lags to 0."
        raise UserError(message, "lags")
    if settings.missing and (steps.derive or steps.average_by):
        yield Note.warning("missing_after_recipe")
    if not features.lags:
        yield from hints(table)


def _split(
    table: Table,
    test_table: Table | None,
    features: Features,
    rows: np.ndarray,
    settings: DatasetSettings,
    notes: list[Note],
) -> Dataset:
    splitter = Splitter(table, features, settings, sample_label(table, features.targets, features.inputs))
    if test_table is None:
        split = splitter.within(rows)
        if apart := len(rows) - len(split.rows):
            notes.append(Note.info("rows_like_test_rows", count=apart))
    else:
        _, test_rows = usable_rows(test_table, features, notes, settled=True)
        split = splitter.beside(rows, test_table, test_rows)
    return Dataset(table, test_table, features, **vars(split))


def _without_excluded(dataset: Dataset, exclude: str, notes: list[Note]) -> Dataset:
    """Leave rows out once the split is drawn, so that the others stay on their sides of it."""
    if not exclude:
        return dataset
    out = np.isin(dataset.rows, excluded_rows(dataset.table, dataset.features, exclude))
    if not out.any():
        return dataset
    tested = dataset.tested
    if tested.any() and not tested[~out].any():
        raise UserError("Every test row is excluded, so no error could be measured.", "exclude")
    notes.append(Note.info("rows_excluded", count=out.sum(), tested=(out & tested).sum()))
    return _keeping(dataset, ~out, dataset.rows[out & tested])


def _constant_inputs(dataset: Dataset) -> list[str]:
    """Return the inputs that do not vary in the training rows. A waveform stays whole if any sample does."""
    features = dataset.features
    columns = features.input_columns(dataset.table, dataset.rows[~dataset.test])
    spans = [np.fmax.reduce(column, initial=-np.inf) - np.fmin.reduce(column, initial=np.inf) for column in columns]
    varies = np.logical_or.reduceat(np.array(spans) > 0, features.layout.starts[:-1])
    for block in features.waveforms:
        varies[block.places] = varies[block.places].any()
    return [name for name, keep in zip(features.inputs, varies, strict=True) if not keep]


def _without_inputs(dataset: Dataset, constant: list[str], notes: list[Note]) -> Dataset:
    """Drop the constant inputs, unless that is all of them, and the rows that are then half empty."""
    inputs = tuple(name for name in dataset.features.inputs if name not in constant)
    if not (constant and inputs):
        return dataset
    notes.append(Note.info("inputs_constant", names=constant))
    features = with_inputs(dataset.features, inputs, dataset.tables, dataset.features.category_names)
    dataset = replace(dataset, features=features)
    if not features.fills:
        return dataset

    def are_fillable(rows: np.ndarray) -> np.ndarray:
        return fillable(np.isnan(replace(dataset, rows=rows).inputs).sum(axis=1), features.width)

    kept = are_fillable(dataset.rows)
    if not kept.all():
        notes.append(Note.info("rows_unfillable", count=(~kept).sum()))
    excluded = dataset.rows[:0] if dataset.excluded_test is None else dataset.excluded_test
    return _keeping(dataset, kept, excluded[are_fillable(excluded)])


def _with_cycles(dataset: Dataset, settings: DatasetSettings, notes: list[Note]) -> Dataset:
    """Add the hour and the weekday where they help, by the rows that are never tested.

    Lags alone only get a note, since their model is meant to take past values and nothing else.
    """
    features, places = dataset.features, np.flatnonzero(~dataset.tested)
    time = dataset.table.find(features.time) if features.lags and settings.calendar != "none" else None
    if not time or time.kind != "time" or len(places) < cycles.FEWEST_ROWS:
        return dataset
    every = numbers(time, dataset.table.source)
    times = every[dataset.rows[places]]
    possible = tuple(possible_cycles(times, every[every <= times.max()], features.step))
    if not possible:
        return dataset
    count = min(len(places), cycles.MOST_ROWS, max(cycles.MOST_VALUES // features.width, cycles.FEWEST_ROWS))
    some = np.sort(np.random.default_rng(0).choice(len(places), count, replace=False))  # even steps could be one hour
    found = cycles.helpful_cycles(possible, times[some], dataset.inputs_at(places[some]), dataset.targets[places[some]])
    is_wanted = settings.calendar == "try" or bool(settings.ahead) or settings.target_lags is not None
    if names := [each.name for each in found]:
        notes.append(Note.info("cycles_used", names=names) if is_wanted else Note.info("cycles_offered", names=names))
    return replace(dataset, features=replace(features, cycles=found)) if is_wanted else dataset


def _keeping(dataset: Dataset, kept: np.ndarray, excluded_test: np.ndarray) -> Dataset:
    folds = None if dataset.folds is None else dataset.folds[:, kept]
    return replace(
        dataset,
        rows=dataset.rows[kept],
        test=dataset.test[kept],
        grouping=dataset.grouping.take(kept),
        folds=None if folds is None else folds[folds.any(axis=1)],
        excluded_test=excluded_test if len(excluded_test) else None,
    )


def _check_learnable(dataset: Dataset, constant: list[str], settings: DatasetSettings, notes: list[Note]) -> None:
    """Refuse a dataset whose training rows have nothing to teach, or whose split lacks a class."""
    features, training = dataset.features, ~dataset.test
    check_classes(features, dataset.targets, dataset.grouping.groups)
    check_split(features, dataset.targets, dataset.test[None] if dataset.folds is None else dataset.folds, settings)
    if (group := dataset.dependence.label) and dataset.grouping.take(training).count < 2:
        raise UserError(f'"{group}" leaves too few groups: training needs two that are not in the test.', "group")
    check_enough(dataset.table, int(training.sum()), notes, "test_last" if settings.test_last else "test_share")
    for name, values in zip(features.targets, dataset.targets[training].T, strict=False):
        if np.ptp(values) == 0:
            raise UserError(
                f'The target "{name}" is constant ({values[0]:g}) in the training rows, so there is nothing to learn.',
                "target",
            )
    if features.inputs[0] in constant:  # and so all are
        raise UserError(f"Every input is constant in the training rows ({quoted(constant)}); choose another.", "inputs")


def _notes_on_target(dataset: Dataset, settings: DatasetSettings) -> Iterator[Note]:
    """Point out a target whose few values may be labels, or groups."""
    targets = dataset.targets
    undecided = settings.target_kind == "auto" and dataset.features.outputs == 1
    if undecided and np.isin(targets, (targets.min(), targets.max())).all():
        yield Note.info("target_of_two_values", target=dataset.features.targets[0])
    if name := dataset.stepped_target:
        yield Note.info("target_of_few_values", target=name)
