"""How much a row looks like names. To have no header scores 0.

A row of words right above the data, with the data's separator, scores 4. Each sign for or against adds or takes off.
"""

import re
from itertools import pairwise, takewhile, zip_longest

import numpy as np

from wdgui.notes import Note, first_and_count
from wdgui.tables.readers.text.headers.splitting import LIST_LABEL, MARK, Split, split_at
from wdgui.tables.readers.text.headers.top import Header, TableTop
from wdgui.tables.readers.text.rows import VALUE, WORD, RowShape, TextRow
from wdgui.tables.readers.values.cells import DECORATED_NUMBER, decimal_mark, is_word, to_number
from wdgui.tables.readers.values.units import UNIT_LABEL, are_units, unit_in_cell, unit_in_name

MOST_CANDIDATES = 40  # the rows next above the data that are tried as its names
UNITS_BELOW_NAMES = 3  # lines, at most
AXIS = re.compile(  # what a first column is often called, and a last setting is not
    r"(?i)[tx]|time|index|wave ?(?:length|number)|freq(?:uency)?|energy|angle|2.?theta|position|depth|strain|potential"
)
SOURCE = re.compile(r"(?i)source|channel")
CODE = re.compile(r"\d+:\d+|%[\d.]*[defg]|[^=]+= ?[-+.\d]\S*|(?i:float|double|u?int|real|single)\d*")


def judged(top: TableTop, names: TextRow, split: Split, score: float) -> Header:
    """Return the header that begins with this row. It goes on as far as the rows below describe the columns."""
    shape, mark = top.shape, MARK.match(names.text)
    between = [row for row in top.above if row.line > names.line]
    below = [row for row in between[:MOST_CANDIDATES] if mark or not MARK.match(row.text)]
    near = takewhile(lambda row: not row.is_marker, below[:6])
    taken, units = describing_rows(top, names, [split_like(top, split, row) for row in near])
    cells, others = names.cells[: max(names.reach, shape.width)], [row for row in taken if row is not units]
    fills_gaps = bool(others) and others[0].kinds.startswith("--w") and bool(re.match("ww+-+w", names.kinds))
    if others and others[0] is taken[0] and (fills_gaps or not is_distinct(names.filled)) and VALUE not in names.kinds:
        joined = [" ".join(pair).strip() for pair in zip_longest(names.cells, others[0].cells, fillvalue="")]
        if is_distinct(list(filter(None, joined))):  # The names go on in the next row.
            cells, others, score = joined, others[1:], score + 1 + fills_gaps
    rivals = [row for row in others if is_complete(row, shape) and (not units or row.line < units.line)]
    is_plain = (has_sign_of_names(names, shape) and VALUE not in names.kinds) or (units and "(" in units.text)
    likeness = 0 if is_plain else likeness_to_settings(top, names, between)
    signs = [
        (3, bool(units) and not rivals and score > 1 and likeness < 2 and all(shape.value_cells(names)[1:])),
        (3, bool(LIST_LABEL.match(names.text, mark.end() if mark else 0)) and not rivals),
        (-2.5 if mark and mark["rare"] else -1.5, bool(mark)),
        (-1.5, any(row.is_section for row in between)),
        (-2, len(rivals)),
        (-1, likeness + distance(top, names, below[len(taken) :])),
        *signs_in_cells(top, names.with_cells(cells)),
    ]
    notes = [Note.info("header_of_numbers", line=names.line)] * (VALUE in shape.kinds(names))
    notes += [Note.info("units_line", line=units.line)] if units else []
    if lines := [row.line for row in others]:
        notes.append(Note.info("lines_below_header", has_units=bool(units), **first_and_count(lines)))
    score += sum(points * count for points, count in signs)
    return Header(score, cells, list(map(unit_in_cell, units.cells)) if units else [], (names, *taken), tuple(notes))


def split_like(top: TableTop, split: Split, row: TextRow) -> TextRow:
    """Split a row below the names as they are, or as the data is. Aligned units may leave columns out."""
    found = next((each for each in (split(row), row) if top.shape.fits(each)), split(row))
    return split_at(top.spans, row) if top.spans and not top.shape.fits(found) and are_units(row.cells) else found


def describing_rows(top: TableTop, names: TextRow, below: list[TextRow]) -> tuple[list[TextRow], TextRow | None]:
    """Return the rows below the names that are no data either, and the one of them that holds the units."""
    shape, taken = top.shape, list[TextRow]()
    near = (row for row in below if row.line - names.next_line < UNITS_BELOW_NAMES)
    units = next((row for row in near if is_units_row(row, shape)), None)
    for row in below:
        cells = list(filter(None, shape.value_cells(row)))
        are_words = VALUE not in shape.kinds(row) and not all(map(DECORATED_NUMBER.fullmatch, filter(is_word, cells)))
        differ = bool(taken) or len(set(cells)) > 1 or (len(cells) > 1 and not row.cells[0])  # unlike `ERR,ERR`
        remarks = all(cell.split()[0] in names.cells or unit_in_name(cell) for cell in row.filled)
        leads_to_units = units is not None and row.line <= units.line and len(row.cells) >= shape.reach
        if not leads_to_units and not (shape.fits(row) and are_words and (differ or remarks or are_codes(row, shape))):
            break
        taken.append(row)
    return taken, units if units in taken else None


def signs_in_cells(top: TableTop, row: TextRow) -> list[tuple[float, float]]:
    """Return the points for each sign that a row of names may have, and how much of it this row has."""
    shape, first = top.shape, row.cells[0]
    kinds, later = shape.kinds(row), [place for place in shape.value_columns if 0 < place < len(row.cells)]
    is_short = shape.reach < 4
    is_under_names = any(each.next_line == row.line and is_complete(each, shape) for each in top.above)
    return [
        (2, has_sign_of_names(row, shape)),
        (-4.5, kinds.count(VALUE) / max(len(kinds), 1)),
        (1, kinds.count(VALUE) > 1 and not is_under_names and max(axis_score(row, top.data[:20], shape), 0)),
        (-6, sum(not row.cells[place] for place in later) / max(len(later), 1)),
        (-2, not is_distinct(row.filled)),
        (-1.5, shape.reach > 1 and (is_units_row(row, shape) or (not shape.is_labelled and are_units([first])))),
        (-6, "= " in first),
        (-3, first.count("(") != first.count(")")),
        (-6, are_codes(row, shape)),
        (-7 if is_short else -2.5, first.endswith(":") and (is_short or not shape.is_labelled)),
        (-7 if is_short else -1, bool(re.search(r": |=" if shape.reach > 1 else r"[:=] *\S|^[\d\W]+$|^[<>$]", first))),
        (-7, bool(SOURCE.fullmatch(first)) and shape.reach == 2 and row.line < top.above[-1].line),
    ]


def distance(top: TableTop, names: TextRow, between: list[TextRow]) -> float:
    """Score against a header the rows that lie between it and the data, unless they recur between blocks."""
    shape = top.shape
    worded = [row for row in between if row.begins_with_word and not row.is_marker and row.key.strip(";")]
    worded = [row for row in worded if row.key not in top.recurring]
    texts = sum(not shape.fits(row) or row.reach == 1 < shape.reach for row in worded)
    pairs = {row.key for row in worded if shape.fits(row) and 1 < row.reach < 4 and not shape.is_labelled}
    rivals = [row for row in worded if row.reach >= shape.reach > 3 and is_complete(row, shape)]
    each = 0.25 if shape.reach > 3 and not top.dialect.is_aligned and not MARK.match(names.text) else 1.5
    return max(texts - 0.67, 0) * each + 2.5 * len(pairs) + 3 * (bool(rivals) or VALUE in map(shape.kinds, worded))


def likeness_to_settings(top: TableTop, names: TextRow, between: list[TextRow]) -> float:
    """Score against a row that it ends a list of rows like it, all the more if a line sets the data apart."""
    shape, above = top.shape, [row for row in top.above if row.line < names.line]
    if not above or above[-1].next_line < names.line or above[-1].reach != names.reach:
        return 0
    if shape.reach not in (2, 3):
        return 2.5 * (len(above) > 2 and all(row.reach == names.reach for row in above[-3:]))
    if len(shape.value_columns) == 1 < shape.reach:  # It may be data with a stray word, which must not be lost.
        return 1 if WORD in shape.kinds(above[-1]) else 2
    has_values = any(row.reach == names.reach > 1 and row.kinds[:2] == WORD + VALUE for row in above)
    is_apart = has_values and not between and names.next_line < top.data[0].line
    return (2 if has_values else 0.5) + 4 * (is_apart or any(row.is_marker for row in between))


def axis_score(row: TextRow, others: list[TextRow], shape: RowShape) -> float:
    """Score how much the row's numbers look like the labels of the columns of the other rows."""
    decimal = decimal_mark(cell for each in (row, *others) for cell in each.cells) or "."
    spelled = ([to_number(cell, decimal) for cell in shape.value_cells(each)] for each in (row, *others))
    labels, *rows = ([number for number in each if number is not None and abs(number) < 1e150] for each in spelled)
    rows = [numbers for numbers in rows if numbers]
    if len(labels) < 2 or not rows or not is_ordered(labels):
        return 0
    if labels == list(range(len(labels))) and all(isinstance(label, int) for label in labels):
        return (3 if len(labels) > 2 else -1) * all(isinstance(number, float) for number in rows[0])
    is_counter = labels == list(range(1, len(labels) + 1)) and len(labels) > 3 and row.kinds[0] != VALUE
    if is_counter or (is_even(labels) and not any(map(is_even, rows))):
        return 3
    is_far_above = min(labels) > 10 * max(abs(number) for numbers in rows for number in numbers)
    return is_far_above * (3 if len(labels) > 2 else 1.5)


def has_sign_of_names(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the first cell names an axis, or a name has a unit, unless it is like `Gain (dB),12`."""
    has_unit = any(unit_in_name(cell) for cell in row.cells if cell[:1] not in "([") and row.kinds[: row.reach] != "wv"
    return has_unit or (not shape.is_labelled and bool(AXIS.fullmatch(row.cells[0])))


def is_units_row(row: TextRow, shape: RowShape) -> bool:
    if set(row.filled) == {"-"} or (UNIT_LABEL.fullmatch(row.cells[0]) and shape.reach > 2):
        return shape.reach > 1
    cells = [cell for cell in shape.value_cells(row) if cell != "1"]  # which is the unit of a ratio
    is_setting = shape.reach == 2 and not shape.is_labelled and row.cells[0] and not are_units(row.cells[:1])
    has_values = shape.kinds(row).count(VALUE) > len(shape.value_cells(row)) - len(cells) or row.cells[0] == "1"
    return are_units(cells) and not is_setting and not has_values


def are_codes(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row describes the columns without naming them, as `6:0,6:0` or `Gain=2,Gain=5` do."""
    cells = list(filter(None, shape.value_cells(row)))
    return len(cells) > 1 and all(map(CODE.fullmatch, cells))


def is_complete(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row could name the columns by itself."""
    differ = is_distinct(row.filled) or has_sign_of_names(row, shape)
    return set(shape.kinds(row)) == {WORD} and not are_codes(row, shape) and differ


def is_distinct(cells: list) -> bool:
    return len(set(cells)) == len(cells)


def is_ordered(numbers: list[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def is_even(numbers: list[float]) -> bool:
    steps = np.diff(np.array(numbers, float))
    return len(steps) >= 4 and bool(np.allclose(steps, steps[0], rtol=0.1, atol=0))
