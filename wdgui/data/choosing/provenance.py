"""What a recipe tells of its columns: which would leak the target, and which name the samples."""

from collections.abc import Collection
from itertools import product

import numpy as np

from wdgui.data.columns.series import group_numbers
from wdgui.data.recipe.derived import with_results, with_sources
from wdgui.data.recipe.joining import Keys
from wdgui.data.recipe.names import file_records
from wdgui.tables.table import Column, Provenance, Table

FROM_TARGET, IN_TARGET = "computed from the target", "a part of the target's formula"
KEY, IDENTIFIERS, HEADERS = "the key of the join", "identifiers", "from the headers"
BESIDE_TARGET = {  # a new sample's target is unknown, and so is what comes with it
    Provenance.JOIN: "from the same table as the target",
    Provenance.NAME: "from the same name as the target",
}
FEWEST_LABELS, FEW_LABELS = 5, 20
LEAST_CODE = 100_000  # a larger number in a name is a date or a serial number


def leaks(table: Table, targets: Collection[str]) -> dict[str, str]:
    """Return the reason for each column that the recipe shows to be no input by default."""
    if not table.recipe.settings:
        return {}
    parts = with_sources(table, targets)
    origins = {table.column(name).provenance for name in parts}
    made = (c for c in table.columns if c.provenance in (Provenance.NAME, Provenance.HEADER))
    reasons = dict.fromkeys(_housekeeping(table) if targets else (), HEADERS)
    reasons |= dict.fromkeys([c.name for c in made if _identifies(table, c)], IDENTIFIERS)
    reasons |= dict.fromkeys(sample_names(table, targets), IDENTIFIERS)
    if key := table.find(table.recipe.key):
        is_category = key.kind == "text" or (bool(key.unit) and not Keys(key, key).are_times)
        reasons |= {} if is_category and Provenance.JOIN not in origins else {key.name: KEY}
        reasons |= {column.name: KEY for column in filter(None, [joined_times(table)])}
    for origin in origins & BESIDE_TARGET.keys():
        beside = (column.name for column in table.columns if column.provenance == origin)
        reasons = dict.fromkeys(with_results(table, beside), BESIDE_TARGET[origin]) | reasons
    return reasons | dict.fromkeys(with_results(table, parts), FROM_TARGET) | dict.fromkeys(parts, IN_TARGET)


def _housekeeping(table: Table) -> list[str]:
    """Return what the headers of curves hold without a unit: clocks and counters, which follow the order of samples."""
    are_curves = table.recipe.settings.row_per == "file"
    return [c.name for c in table.columns if are_curves and c.provenance == Provenance.HEADER and not c.unit]


def _identifies(table: Table, column: Column) -> bool:
    """Tell a label or a count in files' names or headers from a setting, which next week's files will share."""
    if not _may_be_label(column):
        return False
    labels = np.unique(column.values[~column.missing])
    files = len(file_records(table)) if table.stacked_by else len(table)
    are_many = len(labels) >= FEWEST_LABELS and len(labels) > files / 2
    if column.kind == "text":
        return are_many or table.recipe.settings.row_per != "line"
    if len(labels) < 2:
        return False
    counts = np.median(np.diff(labels)) == 1
    if column.provenance == Provenance.HEADER:
        return bool(counts and are_many)
    return bool(counts or labels[0] >= LEAST_CODE or len(labels) == files > FEW_LABELS)


def _may_be_label(column: Column) -> bool:
    if column.kind != "number":
        return column.kind == "text"
    values = column.values[~column.missing]
    return not column.unit and bool((values == np.rint(values)).all())


def sample_names(table: Table, targets: Collection[str]) -> list[str]:
    """Return the columns whose rows share a target because they are readings of one sample.

    They are the key by which the target was joined, and the labels from names or headers that settle a numeric target.
    """
    if not table.recipe.settings:
        return []
    found = []
    if _is_joined(table, targets):
        found.append((joined_times(table) or table.column(table.recipe.key)).name)
    for target, column in product([table.column(name) for name in targets][:1], table.columns):
        is_label = column.provenance in (Provenance.NAME, Provenance.HEADER) and _may_be_label(column)
        if is_label and column.name not in targets and target.kind == "number":
            known = ~(column.missing | target.missing)
            labels, values = group_numbers(table, column.name)[known], target.values[known]
            count = len(np.unique(labels))
            if FEWEST_LABELS <= count == len(set(zip(labels.tolist(), values.tolist(), strict=True))):
                found.append(column.name)
    return [name for name in dict.fromkeys(found) if _repeats(table.column(name))]


def _repeats(column: Column) -> bool:
    known = column.values[~column.missing]
    return len(np.unique(known)) < len(known)


def _is_joined(table: Table, targets: Collection[str]) -> bool:
    return any(table.column(name).provenance == Provenance.JOIN for name in with_sources(table, targets))


def joined_times(table: Table) -> Column | None:
    """Return the time of each row's reference, after a join by time."""
    return table.find(name) if (name := table.recipe.joined_times) else None


def far_from_reference(table: Table, targets: Collection[str]) -> np.ndarray:
    """Mark the rows whose target was joined by time, and was measured nearer to another row."""
    times, key = joined_times(table), table.find(table.recipe.key)
    if not (times and key and all(map(table.find, targets)) and _is_joined(table, targets)):
        return np.zeros(len(table), bool)
    own, theirs = Keys(key, times).times()
    distances, references = np.abs(own - theirs), group_numbers(table, times.name) + 1
    least = np.full(references.max() + 1, np.inf)
    np.fmin.at(least, references, distances)
    return distances > least[references]
