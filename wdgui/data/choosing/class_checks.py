"""Whether the target is one of classes, which those are, and refusing a split that lacks one."""

from dataclasses import replace

import numpy as np

from wdgui.data.columns.categories import holds_labels
from wdgui.data.columns.classes import check_known, classes_in
from wdgui.data.features import Features, units_of
from wdgui.errors import UserError
from wdgui.settings import DatasetSettings
from wdgui.settings.rows import marked_rows
from wdgui.tables.table import Table


def class_targets(table: Table, settings: DatasetSettings) -> list[str]:
    """Return the targets that hold classes: by default, labels and declared categories. `settings` has plain names."""
    labelled = [name for name in settings.target if name in settings.categories or holds_labels(table.column(name))]
    return {"auto": labelled, "classes": labelled or list(settings.target), "numbers": []}[settings.target_kind]


def with_classes(features: Features, tables: tuple[Table, ...], settings: DatasetSettings) -> Features:
    """Give a target of labels its classes: those of the first table's rows that are not excluded."""
    table = tables[0]
    if not (names := class_targets(table, settings)):
        return features
    target = names[0]
    if len(features.targets) > 1:
        message = f'"{target}" is a target of classes, so it must be the only target; train on each in turn.'
        raise UserError(message, "target")
    column, kept = table.column(target), ~marked_rows(settings.exclude, len(table), table.source)
    classes = classes_in(column, kept & _labelled(features, table))
    if len(classes) < 2:
        found = f'only the class "{classes[0]}"' if classes else "no labels"
        raise UserError(f'The target "{target}" has {found}, so there is nothing to learn.', "target")
    for test_table in tables[1:]:
        check_known(test_table, target, classes, _labelled(features, test_table))
    if features.lags and column.kind == "text":  # lags take numbers only
        inputs = tuple(name for name in features.inputs if name != target)
        if not inputs:
            raise UserError(f'The labels of "{target}" cannot be lagged; choose an input of numbers.', "inputs")
        features = replace(features, inputs=inputs, input_units=units_of(table, inputs))
    return replace(features, classes=classes)


def _labelled(features: Features, table: Table) -> np.ndarray:
    column = table.column(features.targets[0], "target")
    labelled = np.isfinite(next(features.target_columns(table))) if column.kind == "number" else ~column.missing
    labelled[list(column.stray_rows)] = True
    return labelled


def check_classes(features: Features, targets: np.ndarray, groups: np.ndarray) -> None:
    """Refuse a class that no split could serve. `targets` is one-hot."""
    for label, members in zip(features.classes, targets.T > 0, strict=False):
        own, name = groups[members], f'The class "{label}" of "{features.targets[0]}"'
        if len(own) and np.ptp(own):
            continue
        if len(own) > 1 and features.group:
            raise UserError(
                f'{name} lies in a single group of "{features.group}", so either the training or the held-out rows '
                "would lack it; choose another group, or none.",
                "group",
            )
        raise UserError(
            f"{name} has {'only one distinct' if len(own) else 'no usable'} row, too few both to train and to test "
            "on; correct the label, or exclude its rows.",
            "target",
        )


def check_split(features: Features, targets: np.ndarray, folds: np.ndarray, settings: DatasetSettings) -> None:
    """Refuse test rows, [folds, rows], unless each class is both trained on and tested."""
    sides = [("training", ~fold) for fold in folds]
    if folds.any():
        sides.append(("test", folds.any(axis=0)))
    for side, rows in sides:
        for label, members in zip(features.classes, targets.T, strict=False):
            if not members[rows].any():
                setting, remedy = _remedy(features, settings)
                message = f'The {side} rows lack the class "{label}" of "{features.targets[0]}"; {remedy}.'
                raise UserError(message, setting)


def _remedy(features: Features, settings: DatasetSettings) -> tuple[str, str]:
    """Return the setting that made the split, and what to do about it."""
    at_random = "choose the test rows at random (--split random), which keeps the classes' shares"
    if settings.test:
        return "test", "each class needs rows in both files"
    if settings.test_last:
        return "test_last", f"in place of the last rows, {at_random}"
    if settings.split != "random" and (settings.split == "last" or features.time or features.lags):
        return "split", at_random
    return "test_share", "choose another test share" + (" or group" if features.group else "")
