"""A target of labels: which classes it has, and each row's."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wdgui.data.columns import categories
from wdgui.data.columns.categories import is_name, label_numbers, labels_by_spelling
from wdgui.errors import UserError
from wdgui.tables.table import Column, Table

MOST_CLASSES = 50
MISSING, UNKNOWN = -1, -2  # in place of a class's number


def classes_in(column: Column, rows: np.ndarray) -> tuple[str, ...]:
    """Return the labels of the marked rows in order, each in its commonest spelling."""
    values = column.values[rows]
    if column.kind == "number":
        distinct = np.unique(values[np.isfinite(values)]).tolist()
        words = [word for row, word in column.strays.items() if rows[row] and is_name(word)]
    else:
        distinct, words = [], values.tolist()
    names = set(labels_by_spelling(Counter(map(_spelled, words))).values()) - {""}
    _check_count(column, len(distinct) + len(names))
    return (*map(_spelled, distinct), *sorted(names, key=lambda label: (label.casefold(), label)))


def class_numbers(column: Column, classes: tuple[str, ...]) -> np.ndarray:
    """Return each row's place in `classes`, or MISSING, or UNKNOWN for another label."""
    known = ~column.missing
    values = column.values[known].tolist()
    distinct = list(set(values))
    places = label_numbers((*classes, ""), list(map(_spelled, distinct)))
    special = {len(classes): MISSING, categories.UNKNOWN: UNKNOWN}
    found = {value: special.get(place, place) for value, place in zip(distinct, places, strict=True)}
    numbers = np.full(len(known), MISSING)
    numbers[known] = [found[value] for value in values]
    if strays := column.strays:  # one that is no class is missing (−1)
        gaps = np.flatnonzero(~known)
        numbers[gaps] = label_numbers(classes, [strays.get(row, "") for row in gaps.tolist()])
    return numbers


def indicators(column: Column, classes: tuple[str, ...]) -> Iterator[np.ndarray]:
    """Return the one-hot encoding, a column for each class, with NaN in a row of none."""
    numbers = class_numbers(column, classes)
    return (np.where(numbers < 0, np.nan, numbers == place) for place in range(len(classes)))


def check_known(table: Table, target: str, classes: tuple[str, ...], rows: np.ndarray) -> None:
    """Refuse a test file if one of the marked rows has a label that training never sees."""
    column = table.column(target, "test")
    if len(unknown := np.flatnonzero(rows & (class_numbers(column, classes) == UNKNOWN))):
        label = _spelled(column.values[unknown[:1]].tolist()[0])
        raise UserError(
            f'{table.source}, row {unknown[0] + 1:,}: the training rows lack the class "{label}"; '
            "correct the label, remove such rows, or add some to the training data.",
            "test",
        )


def most_probable(probabilities: np.ndarray, classes: tuple[str, ...]) -> np.ndarray:
    """Return each row's likeliest label, or "" where it has no probabilities; numbers and NaN if labels are such."""
    try:
        labels = np.array([*map(float, classes), np.nan])
        numeric = np.isfinite(labels[:-1]).all() and tuple(map(_spelled, labels[:-1].tolist())) == classes
    except ValueError:
        numeric = False
    if not numeric:
        labels = np.array([*classes, ""], object)
    return labels[np.where(np.isnan(probabilities[:, 0]), MISSING, probabilities.argmax(axis=1))]


def _check_count(column: Column, count: int) -> None:
    if count > MOST_CLASSES:
        raise UserError(
            f'The target "{column.name}" has {count:,} different labels, where the limit is {MOST_CLASSES} classes; '
            + ("choose another target." if column.kind == "text" else "take it as numbers, or choose another."),
            "target",
        )


def _spelled(value: object) -> str:
    return repr(value + 0.0).removesuffix(".0") if isinstance(value, float) else str(value).strip()
