"""Columns that say which sample a row is a reading of, or which repeat. Neither is known of the next sample."""

import re

import numpy as np

from wdgui.data.choosing.provenance import sample_names
from wdgui.data.columns.series import group_numbers
from wdgui.tables.column_names import words_of
from wdgui.tables.table import Column, Table

_NUMBER = r"(#|id|no|nr|num|number|nummer|index|idx|code|label|name)?"
SAMPLE = re.compile(
    rf"(sample|specimen|probe|subject|patient|participant|individual|animal|mouse|rat|vial|coupon|aliquot){_NUMBER}"
)
BATCH = re.compile(rf".*(id|barcode)|(batch|lot|run|session|trial|experiment|plate|wafer|unit|setpoint){_NUMBER}")
OCCASION = re.compile(rf"(day|week|shift|visit|series){_NUMBER}")  # as numbers, these are times
REPEAT = re.compile(rf"(rep|repeat|repetition|replicate|replica|duplicate|scan|injection|wiederholung){_NUMBER}")
FEWEST_SAMPLES, FEWEST_BATCHES, MANY_LABELS = 5, 8, 20
A_FEW = 6  # rows of one label
FIRST_ROWS = 1000


def names_samples(column: Column) -> bool:
    """Tell a label that comes a few times from a category, which the next rows will share.

    Numbers need a name that says so, and must count. Words, such as those of twelve solvents, need to be very many.
    """
    name = "".join(words_of(column.name)).lower()
    is_sample, is_batch = bool(SAMPLE.fullmatch(name)), bool(BATCH.fullmatch(name))
    if column.kind != "text" and not ((is_sample or is_batch) and _is_whole(column)):
        return False
    labels, sizes = np.unique(column.values[~column.missing], return_counts=True)
    if len(labels) < FEWEST_SAMPLES or sizes.max() == 1:
        return False
    if column.kind == "number":
        counts = labels[-1] - labels[0] < 1.25 * len(labels) or len(labels) > MANY_LABELS
        return is_sample or (len(labels) >= FEWEST_BATCHES and counts and not _is_set_value(name, labels))
    numbered = all(any(map(str.isdigit, label)) for label in labels[:FIRST_ROWS])
    if is_sample or len(labels) < FEWEST_BATCHES:
        return is_sample
    many, size = len(labels) >= MANY_LABELS, np.median(sizes)
    if is_batch or (numbered and OCCASION.fullmatch(name)):
        return True
    return bool((size <= A_FEW and (numbered or many)) or (numbered and many and size <= len(labels)))


def counts_repeats(column: Column) -> bool:
    return bool(REPEAT.fullmatch("".join(words_of(column.name)).lower())) and _is_whole(column)


def sample_label(table: Table, targets: tuple[str, ...], inputs: tuple[str, ...]) -> str:
    """Return the column, apart from those in use, that tells the samples apart; or "".

    Of several, it is the one with the fewest labels among those that each of the others lies within, or else one that
    the recipe knows for a sample's name, or that is named so.
    """
    taken = {*targets, *inputs, table.stacked_by}
    known = [name for name in sample_names(table, targets) if name not in taken]
    found = [c.name for c in table.columns if c.name in known or (c.name not in taken and names_samples(c))]
    if len(found) < 2:
        return "".join(found)
    numbers = {name: group_numbers(table, name) + 1 for name in found}
    named = [name for name in found if SAMPLE.fullmatch("".join(words_of(name)).lower())]
    chosen = max(known or named or found, key=lambda name: numbers[name].max())
    enclosing = [name for name in found if lies_within(numbers[chosen], numbers[name])]
    return min(enclosing, key=lambda name: numbers[name].max())


def lies_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    return len(np.unique(inner * (outer.max() + 1) + outer)) == len(np.unique(inner))


def _is_whole(column: Column) -> bool:
    if column.kind != "number" or column.unit:
        return False
    values = column.values[~column.missing]
    return bool((values == np.rint(values)).all())


def _is_set_value(name: str, labels: np.ndarray) -> bool:
    """A column `setpoint` may count the set points, or hold their values."""
    return name == "setpoint" and not (labels[0] in (0, 1) and labels[-1] - labels[0] < len(labels))
