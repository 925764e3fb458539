"""Finding the names and the units among the rows above the data."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from wdgui.data.readers.cells import DECORATED_NUMBER, decimal_mark, is_value, is_word, to_number
from wdgui.data.readers.rows import COMMENT_MARK, Row
from wdgui.data.readers.shape import Shape
from wdgui.data.readers.units import are_units


@dataclass(frozen=True)
class Header:
    """The row of names, and the rows between it and the data. The first of those holds the units."""

    names: Row
    below: tuple[Row, ...] = ()

    @property
    def rows(self) -> tuple[Row, ...]:
        return (self.names, *self.below)


def find_header(rows: list[Row], shape: Shape) -> Header | None:
    """Return the header among the file's first rows, none of which is empty."""
    if not shape.value_columns:
        return Header(next((row for row in rows if shape.fits(row) and not row.has_comment_mark), rows[0]))
    first = first_data_index(rows, shape)
    above = rows[:first]
    plain = [row for row in above if not is_remark(row)]
    uncommented = [without_comment_mark(row) for row in above]
    # A commented line names the columns only if it lies right above the data, as NumPy writes it.
    names = choose_names(plain, shape) or choose_names(uncommented[-2:], shape)
    if names is None:
        return Header(rows[first]) if is_axis(rows[first:], shape) else None
    following = [row for row in plain if row.line > names.line]
    if not following or not is_units_row(following[0], shape):
        return Header(names)
    more = takewhile(lambda row: could_name(row, shape) and not shape.values(row), following[1:])
    return Header(names, (following[0], *more))


def first_data_index(rows: list[Row], shape: Shape) -> int:
    """Return the first row that is surely data. A sparse one may be metadata padded by a spreadsheet."""
    sparse = []
    for index, row in enumerate(rows):
        if shape.is_data(row) and not is_remark(row):
            if 2 * len(shape.values(row)) > len(shape.value_columns):
                return index
            sparse.append(index)
    return sparse[0] if sparse else len(rows) - 1


def choose_names(rows: list[Row], shape: Shape) -> Row | None:
    """Return the row that names the columns: the lowest without numbers, unless that is units or data."""
    candidates = [row for row in rows if could_name(row, shape)]
    wordy = [row for row in candidates if not shape.values(row)]
    if not wordy:
        return candidates[-1] if candidates else None
    stack = [wordy[-1]]
    for row in reversed(candidates):
        if row.end == stack[0].start:
            stack.insert(0, row)
    for upper, lower in pairwise(stack):
        if is_units_row(lower, shape) and is_complete(upper, shape):
            return upper
    complete = [row for row in stack if is_complete(row, shape) and not shape.values(row)] or stack
    complete = [row for row in complete if len(set(row.filled)) == len(row.filled)] or complete
    # With one column of values, a second row of words may be data with a stray word, and must not be lost.
    return complete[0] if len(shape.value_columns) == 1 < shape.reach else complete[-1]


def could_name(row: Row, shape: Shape) -> bool:
    cells = shape.value_cells(row)
    worded = any(cell == "Na" or (is_word(cell) and not DECORATED_NUMBER.fullmatch(cell)) for cell in cells)
    pandas_index = shape.reach == 2 and not row.cells[0]
    return shape.fits(row) and worded and (2 * len(row.filled) > shape.reach or pandas_index)


def is_complete(row: Row, shape: Shape) -> bool:
    """Tell whether the row has a name for each column, unlike `Operator:,Ada` or a row of group names."""
    return all(row.cells[1 : shape.reach]) and not row.cells[0].endswith(":")


def is_units_row(row: Row, shape: Shape) -> bool:
    if set(row.filled) == {"-"}:
        return shape.reach > 1 and shape.fits(row)
    dimensionless = all(cell == "1" for cell in shape.values(row))
    cells = [cell for cell in shape.value_cells(row) if cell != "1"]
    is_row_one = row.cells[0] == "1"
    return shape.fits(row) and dimensionless and are_units(cells) and not is_row_one


def is_remark(row: Row) -> bool:
    """Tell a comment from a header whose first name is "#", "# of cells" or "% fat"."""
    return row.has_comment_mark and not (len(row.cells) > 1 and re.match(r"#$|# of |%", row.cells[0]))


def without_comment_mark(row: Row) -> Row:
    return replace(row, cells=[re.sub(rf"^{COMMENT_MARK}+\s*", "", row.cells[0]), *row.cells[1:]])


def is_axis(rows: list[Row], shape: Shape) -> bool:
    """Tell whether the first row's numbers label the columns, as wavelengths or 0, 1, 2… do."""
    decimal = decimal_mark(cell for row in rows[:20] for cell in row.cells) or "."
    spelled = [[to_number(cell, decimal) for cell in shape.value_cells(row)] for row in rows[:20]]
    numbers = [[number for number in row if number is not None] for row in spelled]
    labels, others = numbers[0], [row for row in numbers[1:] if row]
    if len(labels) < 2 or not others or not all(map(is_value, filter(None, shape.value_cells(rows[0])))):
        return False
    if labels == list(range(len(labels))) and all(isinstance(label, int) for label in labels):
        return all(isinstance(number, float) for number in others[0])
    steps = np.diff(np.array(labels, float))
    ordered = bool(np.all(steps > 0) or np.all(steps < 0))
    far_above = min(labels) > 10 * max(abs(number) for row in others for number in row)
    return ordered and (far_above or (is_even(labels) and not any(map(is_even, others))))


def is_even(numbers: list[float]) -> bool:
    steps = np.diff(np.array(numbers, float))
    return len(steps) >= 4 and bool(np.allclose(steps, steps[0], rtol=0.1, atol=0))
