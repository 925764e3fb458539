"""Finding the row at which a file's data begins."""

import re
from itertools import chain

from wdgui.tables.readers.text.rows import TextRow
from wdgui.tables.readers.text.shape import RowShape
from wdgui.tables.readers.values.cells import is_word

LONG_RUN = 16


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
