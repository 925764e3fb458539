"""The typical shape of a file's rows of data, against which every row is classified, and where they begin."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.values.cells import is_missing, is_number, is_value, is_word

LONG_RUN = 16


@dataclass(frozen=True)
class RowShape:
    """Rows of `width` cells, of which only the first `reach` are in use; the rest are trailing separators.

    `value_columns` mostly hold numbers or times. `weight` is how many characters those values cover.
    """

    width: int
    reach: int
    value_columns: tuple[int, ...]
    weight: int

    def fits(self, row: TextRow) -> bool:
        return len(row.cells) >= self.reach and row.reach <= self.width

    def value_cells(self, row: TextRow) -> list[str]:
        """Return the row's cells in the columns where numbers or times belong."""
        return [row.cells[index] for index in self.value_columns if index < len(row.cells)]

    def values(self, row: TextRow) -> list[str]:
        return [cell for cell in self.value_cells(row) if is_value(cell)]

    def is_data(self, row: TextRow) -> bool:
        """Tell whether the row is data beyond doubt: it has values, and no word where one belongs."""
        return self.fits(row) and bool(self.values(row)) and not any(map(is_word, self.value_cells(row)))

    def is_comment(self, row: TextRow) -> bool:
        """Tell a comment from a row that only starts like one, such as `#12,0.5,3`."""
        if not row.has_comment_mark:
            return False
        return not self.fits(row) or (bool(self.value_columns) and not self.values(row))


def find_shape(rows: list[TextRow]) -> RowShape:
    """Return the shape of the rows that hold most of the values, or in a table of words most of the cells."""
    rows = [row for row in rows if not row.has_comment_mark or any(map(is_value, row.cells[1:]))] or rows
    weights = [sum(map(weight_of, row.cells)) for row in rows]
    by_width: Counter[int] = Counter()
    for row, weight in zip(rows, weights, strict=True):
        by_width[len(row.cells)] += weight if any(weights) else len(row.cells)
    width = max(by_width, key=by_width.__getitem__)
    typical = [row for row in rows if len(row.cells) == width]
    with_values = [row for row, weight in zip(rows, weights, strict=True) if weight and len(row.cells) == width]
    columns = zip(*(row.cells for row in with_values), strict=True)
    return RowShape(
        width,
        reach=max(row.reach for row in typical),
        value_columns=tuple(index for index, cells in enumerate(columns) if mostly_values(cells)),
        weight=by_width[width] if with_values else 0,
    )


def weight_of(cell: str) -> int:
    """Count a value's characters and its separator. `1 200` weighs less as one number than as two."""
    if is_number(cell):
        return len(cell.replace(" ", "")) + 1
    return len(cell) + 1 if is_value(cell) else 0


def mostly_values(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return bool(present) and 2 * sum(map(is_value, present)) >= len(present)


def is_remark(row: TextRow) -> bool:
    """Tell a comment from a header whose first name is "#", "# of cells" or "% fat"."""
    return row.has_comment_mark and not (len(row.cells) > 1 and re.match(r"#$|# of |%", row.cells[0]))


def is_full(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row is surely data. A sparse one may be metadata padded by a spreadsheet."""
    return not is_remark(row) and shape.is_data(row) and 2 * len(shape.values(row)) > len(shape.value_columns)


def first_data_index(rows: list[TextRow], shape: RowShape) -> int:
    """Return the first row that is surely data, passing over a few that lie among the settings above the table."""
    found = (index for index, row in enumerate(rows) if is_full(row, shape))
    sparse = (index for index, row in enumerate(rows) if shape.is_data(row) and not is_remark(row))
    first = next(chain(found, sparse), len(rows) - 1)
    return past_other_data(rows, first, shape)


def past_other_data(rows: list[TextRow], first: int, shape: RowShape) -> int:
    """Return where a long run of data starts, if a marker or new text divides it from the few rows at `first`."""
    seen = {row.key for row in rows[:first]} if first else set()
    texts: set[str] = set()
    start, count, run, is_marked = first, 0, 0, False
    for index, row in enumerate(rows[first:], first):
        if is_remark(row):
            continue
        if shape.fits(row) and not is_word(row.filled[0]) if 0 in shape.value_columns else shape.is_data(row):
            count, run = count + 1, run + 1
            if run == 1:
                start = index
            if run >= LONG_RUN:
                is_divided = is_marked or (len(texts) > 1 and count - run <= 2 * len(texts))
                return start if is_divided and count - run <= (len(rows) - start) / 10 else first
        else:
            run = 0
            if row.key not in seen and not (shape.reach > 2 and shape.fits(row) and shape.values(row)):
                texts.add(row.key)
                is_marked |= row.section == "data"
    return first
