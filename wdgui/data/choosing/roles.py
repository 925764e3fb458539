"""Which columns to use: the user's choices, checked, and sensible ones where they made none."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from wdgui.data.choosing.class_checks import class_targets, with_classes
from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.provenance import leaks
from wdgui.data.choosing.sample_labels import lies_within, sample_label
from wdgui.data.choosing.uncertainties import uncertainties
from wdgui.data.choosing.usable import labels_of, left_out, unusable
from wdgui.data.columns.calendar import find_days_off
from wdgui.data.columns.categories import FEW_LABELS, Categories, folded, holds_labels
from wdgui.data.columns.codes import Readings, without_codes
from wdgui.data.columns.series import find_time, group_numbers, numbers, usual_step
from wdgui.data.features import Block, Features, count_alike, units_of
from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.settings import DatasetSettings
from wdgui.tables.table import Column, Provenance, Table
from wdgui.tables.waveforms import samples_of, waveforms
from wdgui.words import listed_with_reasons

__all__ = ["choose_features", "column_roles", "default_group", "suggest", "unusable", "with_inputs"]

FEWEST_FILES = 5  # one to test on, and enough for folds
LOGGER_READINGS = 2  # for each row: a joined log with fewer is a reference, and so holds the target


def suggest(table: Table) -> DatasetSettings:
    """Return the settings that a file opens with. The target is what follows a waveform, or the last measurement."""
    table = without_codes(table)
    time, samples = find_time(table), samples_of(table)
    apart = {time, table.stacked_by, *uncertainties(table)}
    columns = [c for c in table.columns if c.name not in apart and c.kind != "time"]
    columns = _without_recipes_own(table, columns)
    usable = [c for c in columns if c.name not in samples and not unusable(c)]
    measured = [c for c in usable if not holds_labels(c)]
    after = set(takewhile(lambda c: c.name not in samples, reversed(columns))) if samples else set()
    following = [c for c in measured if c in after]
    last = columns[-1:] if following or (measured and not samples) else after if measured else columns
    labels = [c for c in usable if c in last and holds_labels(c) and len(labels_of(c)) <= FEW_LABELS]
    chosen = _labels_of_recipe(table, usable) or labels[-1:] or following or measured[-1:]
    if samples and not chosen and not any(c.point for c in columns):
        chosen = (
            [table.column(table.stacked_by)] if table.stacked_by else [c for c in columns if c.name in samples][-1:]
        )
    calendar = bool(time) and (table.column(time).kind == "time" or time.casefold() == "year")
    forecast = len(measured) == 1 and not (samples or labels) and (calendar or not (time or len(usable) > 1))
    return DatasetSettings(target=tuple(c.name for c in chosen), lags=min(12, len(table) // 10) if forecast else 0)


def _without_recipes_own(table: Table, columns: list[Column]) -> list[Column]:
    """Drop what is no target: formulas, keys, the counts in names, and the readings of a joined logger."""
    recipe, identifiers = table.recipe, leaks(table, ())
    is_logger = bool(recipe.joined_times) and len(recipe.reference[0].values) >= LOGGER_READINGS * len(table)
    origins = (Provenance.FORMULA, Provenance.JOIN) if is_logger else (Provenance.FORMULA,)
    return [c for c in columns if c.provenance not in origins and (c.kind == "text" or c.name not in identifiers)]


def _labels_of_recipe(table: Table, usable: list[Column]) -> list[Column]:
    """Return the first value that a reference gave to curves or to a logger's rows, or else a name gave to curves."""
    are_curves = bool(samples_of(table))
    origins = [Provenance.JOIN] * (are_curves or bool(table.recipe.joined_times)) + [Provenance.NAME] * are_curves
    found = [column for origin in origins for column in usable if column.provenance == origin]
    measured = [c for c in found if c.kind == "number" and c.provenance == found[0].provenance]
    return (measured or [c for c in found if len(labels_of(c)) <= FEW_LABELS])[:1]


def with_plain_names(table: Table, settings: DatasetSettings) -> DatasetSettings:
    """Return the settings with each pattern, range or other spelling replaced by the names of its columns."""
    finder = ColumnFinder(table)
    targets = finder.all_of(settings.target, "target")
    if not targets:
        raise UserError(f"Choose a target: the column of {table.source} to predict.", "target")
    return replace(
        settings,
        target=targets,
        ignore=finder.all_of(settings.ignore, "ignore"),
        inputs=finder.all_of(settings.inputs, "inputs", spared=targets),
        categories=finder.all_of(settings.categories, "categories"),
        ahead=finder.all_of(settings.ahead, "ahead"),
    )


def column_roles(tables: tuple[Table, ...], settings: DatasetSettings) -> tuple[Features, list[Note]]:
    """Settle each column's role and kind. A test table only adds the categories that are its own."""
    features, notes = choose_features(tables[0], settings)
    settings = with_plain_names(tables[0], settings)
    names = features.inputs + features.targets
    lagged = [name for name in settings.categories if features.lags and name in names and name not in features.targets]
    if lagged:
        raise UserError(f'Lags take numbers only, so "{lagged[0]}" cannot be categories; leave it out.', "categories")
    readings = Readings.of(tables[0], names, settings.measured)
    features = replace(features, sentinels=settings.missing, groups_by_case=True, readings=readings)
    features = with_inputs(features, features.inputs, tables, settings.categories)
    return with_classes(features, tables, settings), notes


def choose_features(table: Table, settings: DatasetSettings) -> tuple[Features, list[Note]]:
    """Return the features that the settings ask for, and notes on the columns that were left out."""
    named = bool(settings.inputs)
    settings = with_plain_names(table, settings)
    targets, ignored = settings.target, settings.ignore
    for name in targets:
        if table.column(name).kind == "time":
            raise UserError(f'The target "{name}" holds dates, where numbers are needed.', "target")
    _check_series(settings)
    group = table.column(settings.group, "group").name if settings.group else default_group(table, settings)
    time = find_time(table, group, lagged=settings.lags > 0, targets=targets)
    uncertainty = table.column(settings.uncertainty, "uncertainty").name if settings.uncertainty else ""
    if uncertainty in targets:
        raise UserError(f'"{uncertainty}" is the target, so it cannot be its uncertainty too.', "uncertainty")
    taken = {*targets, *ignored, group, uncertainty, time if settings.lags else ""}
    reasons = left_out(table, settings, taken)
    unwanted = set(ignored) if named else taken | set(reasons)
    inputs = tuple(name for name in (settings.inputs if named else table.names) if name not in unwanted)
    if settings.lags:
        others = (name for name in (*inputs, *settings.ahead) if name not in targets)
        known_ahead = (name for name in others if name != time or name in inputs)  # the time gives the calendar
        inputs = tuple(dict.fromkeys((*(() if settings.target_lags == 0 else targets), *known_ahead)))
        if not inputs:
            raise UserError(f"Without the target's past, {table.source} has no column to predict from.", "target_lags")
    elif both := sorted(set(inputs) & set(targets)):
        raise UserError(f'"{both[0]}" is a target, so it cannot be an input too, except through lags.', "inputs")
    if not inputs:
        why = f" (not used by default: {listed_with_reasons(reasons)})" if reasons and not named else ""
        raise UserError(f"{table.source} has no column to predict from{why}; choose an input or use lags.", "inputs")
    used = set(inputs)
    unused = {name: reason for name, reason in reasons.items() if name not in used}
    notes = [Note.info("inputs_unused", reasons=unused)] if unused else []
    step = usual_step(table, time, group, ignored) if time and settings.lags else 0.0
    target_units, input_units = units_of(table, targets), units_of(table, inputs)
    features = Features(targets, inputs, target_units, input_units, settings.lags, settings.horizon, time, step, group)
    features = replace(features, uncertainty=uncertainty)
    if settings.lags:
        is_dated = bool(time) and table.column(time).kind == "time"
        days_off = find_days_off(numbers(table.column(time), table.source), step) if is_dated else ()
        notes += [Note.info("days_off", days=days_off)] if days_off else []
        ahead = tuple(name for name in inputs if name in settings.ahead)
        features = replace(features, target_lags=settings.target_lags, ahead=ahead, days_off=days_off)
    return features, notes


def _check_series(settings: DatasetSettings) -> None:
    """Refuse what only a series can have, and a column that cannot be known ahead."""
    asked = {
        "horizon": ("A horizon", settings.horizon > 1),
        "ahead": ("An input that is known ahead", settings.ahead),
        "target_lags": ("The target's past", settings.target_lags),
    }
    for name, (subject, is_asked) in asked.items():
        if is_asked and not settings.lags:
            raise UserError(f"{subject} needs lags: say how many past values to predict from.", name)
    for name in settings.ahead:
        if name in settings.target:
            raise UserError(f'"{name}" is a target, so it cannot be known ahead.', "ahead")
        if name in settings.ignore:
            raise UserError(f'"{name}" is known ahead, but left out of the inputs; choose one of the two.', "ahead")


def default_group(table: Table, settings: DatasetSettings) -> str:
    """Return a stack's column of files, or of the samples that several files share, if whole ones can be held out.

    `settings` holds plain names.
    """
    name = table.stacked_by
    if not name or name in (*settings.target, *settings.inputs, *settings.ignore):
        return ""
    if settings.lags:
        return name
    if table.recipe.settings and (sample := sample_label(table, settings.target, settings.inputs)):
        name = sample if lies_within(group_numbers(table, name) + 1, group_numbers(table, sample) + 1) else name
    known = ~table.column(settings.target[0], "target").missing
    columns = (table.column(each).values[known].tolist() for each in (name, *class_targets(table, settings)))
    pairs = {(file, folded("".join(map(str, labels)))) for file, *labels in set(zip(*columns, strict=True))}
    files_of_each = Counter(label for _, label in pairs)
    return name if min(files_of_each.values(), default=0) >= FEWEST_FILES else ""


def with_inputs(
    features: Features, inputs: tuple[str, ...], tables: tuple[Table, ...], declared: Collection[str]
) -> Features:
    """Return the features with these inputs, each a number, a category or a waveform's sample. Lags take numbers."""
    table = tables[0]
    features = replace(features, inputs=inputs, input_units=units_of(table, inputs))
    if features.lags:
        return features
    columns = tuple(table.column(name) for name in inputs)
    categories = tuple(
        Categories.of(place, column.name, tables)
        for place, column in enumerate(columns)
        if column.name in declared or holds_labels(column)
    )
    blocks = []
    # As text, a category of numbers is no sample.
    columns = tuple(replace(c, values=c.as_text()) if c.name in declared else c for c in columns)
    for each in waveforms(Table(table.source, columns)):
        first = each.columns[0].name
        recorded = count_alike(first, table.names, features.targets)
        is_counted = each.axis is None and not each.axis_unit and each.first <= 1
        axis = () if is_counted else tuple(each.numbers.astype(float).tolist())
        blocks.append(
            Block(each.name, inputs.index(first), len(each.columns), recorded, axis, each.axis_unit, each.axis_name)
        )
    return replace(features, categories=categories, waveforms=tuple(blocks))
