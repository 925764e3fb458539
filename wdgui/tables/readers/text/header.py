"""Finding the names and the units among the rows above the data."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wdgui.tables.readers.text.described import SOURCE
from wdgui.tables.readers.text.rows import COMMENT_MARK, TextRow
from wdgui.tables.readers.text.shape import RowShape, first_data_index, is_full, is_remark
from wdgui.tables.readers.values.cells import DECORATED_NUMBER, decimal_mark, is_value, is_word, to_number
from wdgui.tables.readers.values.units import are_units, unit_in_name
from wdgui.tables.waveforms import FEWEST_SAMPLES

UNITS_BELOW_NAMES = 3  # lines, at most
AXIS = re.compile(  # what a first column is often called, and a last setting is not
    r"[tx]|time|index|wave ?(?:length|number)|freq(?:uency)?|energy|angle|2.?theta|position|depth|strain|potential",
    re.IGNORECASE,
)
CODE = re.compile(r"\d+:\d+|%[\d.]*[defg]|[^=]+= ?[-+.\d]\S*|(?i:float|double|u?int|real|single)\d*")
SAMPLES = re.compile(r"sample|wave|trace|pulse|spectr|data|value|signal|count|adc", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """The row of names, and the rows between it and the data. One of those may hold the units.

    `spans` is the number of columns that the last name covers, if it stands for a run of samples.
    `surplus` tells that there are more names than the rows of data have cells.
    """

    names: TextRow
    below: tuple[TextRow, ...] = ()
    units: TextRow | None = None
    spans: int = 0
    surplus: bool = False

    @property
    def rows(self) -> tuple[TextRow, ...]:
        return (self.names, *self.below)

    @property
    def is_wrapped(self) -> bool:
        """Tell whether the names go on in the next row, as they need it to be told apart."""
        if not self.below or self.below[0] is self.units or is_distinct(self.names):
            return False
        pairs = [pair for pair in zip(self.names.cells, self.below[0].cells, strict=False) if any(pair)]
        return len(set(pairs)) == len(pairs)


def find_header(rows: list[TextRow], shape: RowShape) -> Header | None:
    """Return the header among the file's first rows, none of which is empty."""
    if not shape.value_columns:
        return Header(next((row for row in rows if shape.fits(row) and not row.has_comment_mark), rows[0]))
    first = first_data_index(rows, shape)
    above = below_other_data(rows[:first], shape)
    plain = [row for row in above if not is_remark(row)]
    uncommented = [without_comment_mark(row) for row in above]
    # A commented line names the columns only if it lies right above the data, as NumPy writes it.
    for lines in (plain, uncommented[-2:]):
        if names := choose_names(lines, shape):
            header = header_from(names, lines, shape)
            if not is_among_settings(header, plain, rows[first], shape):
                return header
            break
    if is_axis(rows[first:], shape):
        return Header(rows[first])
    return spanning_header(plain[-1], rows[first], shape) if plain else None


def below_other_data(above: list[TextRow], shape: RowShape) -> list[TextRow]:
    return above[max((index + 1 for index, row in enumerate(above) if is_full(row, shape)), default=0) :]


def is_among_settings(header: Header, above: list[TextRow], data: TextRow, shape: RowShape) -> bool:
    """Tell whether the supposed names are only one of a list of settings, which goes on or ends below them."""
    if shape.reach > 3 or 0 not in shape.value_columns:
        return False
    between = [row for row in above if row.line > header.rows[-1].line]
    names = header.names
    is_listed = any(row.next_line == names.line and row.reach == names.reach for row in above)
    has_units = any(map(unit_in_name, names.cells)) or (header.units and are_units(header.units.cells[:1]))
    if is_listed and not has_units and not AXIS.fullmatch(names.cells[0]):
        is_set_apart = shape.reach == 2 and not between and header.rows[-1].next_line < data.line
        has_values = any(row.reach == 2 and is_word(row.cells[0]) and shape.values(row) for row in above)
        if names.cells[0].endswith(":") or any(row.is_marker for row in between) or (is_set_apart and has_values):
            return True
    return len({row.key for row in between if is_word(row.cells[0])}) > (shape.reach > 1)


def header_from(names: TextRow, rows: list[TextRow], shape: RowShape) -> Header:
    """Return the header that begins with these names, and goes on as far as the rows below them are not data."""
    below: list[TextRow] = []
    near = (row for row in rows if 0 < row.line - names.line <= UNITS_BELOW_NAMES)
    units_line = next((row.line for row in near if are_only_units(row, shape)), 0)
    for row in rows:
        if row.line > names.line and not is_remark(row):
            cells = [cell for cell in shape.value_cells(row) if cell]
            are_words = could_name(row, shape) and not shape.values(row) and bool(below or len(set(cells)) > 1)
            # Such as `,24.8 °C,25.1 °C`, above rows that begin with a label.
            is_unlabelled = (
                not row.cells[0] and 0 not in shape.value_columns and len(cells) > 1 and all(map(is_word, cells))
            )
            leads_to_units = row.line < units_line and shape.fits(row) and not shape.is_data(row)
            describes = are_codes(row, shape) or is_units_row(row, shape) or annotates(row, names, shape)
            if not (are_words or is_unlabelled or leads_to_units or describes):
                break
            below.append(row)
    return Header(names, tuple(below), next((row for row in below if is_units_row(row, shape)), None))


def annotates(row: TextRow, names: TextRow, shape: RowShape) -> bool:
    """Tell a row of remarks on a few columns, each with the name or a unit, from one with a stray word and gaps."""
    pairs = [(cell, name) for cell, name in zip(row.cells, names.cells, strict=False) if cell]
    remarks = all(is_word(cell) and (cell.split()[0] == name or unit_in_name(cell)) for cell, name in pairs)
    return remarks and shape.fits(row) and any(shape.value_cells(row)) and not any(c[0].isdigit() for c, _ in pairs)


def spanning_header(row: TextRow, data: TextRow, shape: RowShape) -> Header | None:
    """Accept names of which the last covers a run of samples."""
    names = row.filled
    if len(names) < 2 or len(names) < row.reach or not all(map(is_word, names)) or row.cells[0].endswith(":"):
        return None
    spans = shape.reach - len(names) + 1
    is_run = spans >= FEWEST_SAMPLES and set(range(len(names) - 1, shape.reach)) <= set(shape.value_columns)
    if is_run and row.end == data.start and (len(names) > 2 or SAMPLES.search(names[-1])):
        return Header(row, spans=spans)
    return None


def choose_names(rows: list[TextRow], shape: RowShape) -> TextRow | None:
    """Return the row that names the columns: the lowest without numbers, unless that is units, codes or data."""
    candidates = [row for row in rows if could_name(row, shape)]
    candidates = [row for row in candidates if not are_codes(row, shape)] or candidates
    wordy = [row for row in candidates if not shape.values(row)]
    if not wordy:
        return candidates[-1] if candidates else None
    stack = [wordy[-1]]
    for row in reversed(candidates):
        if row.end == stack[0].start:
            stack.insert(0, row)
    if are_only_units(stack[0], shape):  # Units need names, so those are looked for across a gap too.
        stack[:0] = [row for row in wordy if 0 < stack[0].line - row.line <= UNITS_BELOW_NAMES][-1:]
    if stack[1:] and not shape.values(stack[0]) and are_only_units(stack[-1], shape):  # `Min,0,0` may lie between.
        stack = [row for row in stack if row in wordy]
    for upper, lower in pairwise(stack):
        is_amid_settings = is_setting(lower, shape) and lower is not stack[-1]
        if is_units_row(lower, shape) and is_complete(upper, shape) and not is_amid_settings:
            # `Source,CH1` is a setting, where the row below it can name the columns by itself.
            return (
                lower if SOURCE.fullmatch(upper.cells[0]) and is_distinct(lower) and 0 in shape.value_columns else upper
            )
    upper, lower = stack[-2:][0], stack[-1]
    is_axis_named = AXIS.fullmatch(upper.cells[0]) and not shape.values(upper) and is_complete(upper, shape)
    if is_axis_named and are_units(lower.cells[:1]):  # The other units are not known ones.
        return upper
    if not lower.cells[0] and all(upper.cells[: shape.reach]) and Header(upper, (lower,)).is_wrapped:
        return upper
    complete = [row for row in stack if is_complete(row, shape) and not shape.values(row)] or stack
    complete = [row for row in complete if is_distinct(row)] or complete
    # With one column of values, a second row of words may be data with a stray word, and must not be lost.
    return complete[0] if len(shape.value_columns) == 1 < shape.reach else complete[-1]


def are_codes(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row describes the columns without naming them, as `6:0,6:0` or `Gain=2,Gain=5` do."""
    cells = [cell for cell in shape.value_cells(row) if cell]
    return len(cells) > 1 and all(is_word(cell) and CODE.fullmatch(cell) for cell in cells) and shape.fits(row)


def are_only_units(row: TextRow, shape: RowShape) -> bool:
    """Tell units that cannot be names, as `t,V` can."""
    is_long = shape.reach > 1 and any(len(cell) > 1 for cell in row.cells)
    return is_long and is_units_row(row, shape) and not is_setting(row, shape)


def is_setting(row: TextRow, shape: RowShape) -> bool:
    """Tell `Scale,mV` from `s,mV`."""
    return shape.reach == 2 and 0 in shape.value_columns and bool(row.cells[0]) and not are_units(row.cells[:1])


def is_distinct(row: TextRow) -> bool:
    return len(set(row.filled)) == len(row.filled)


def could_name(row: TextRow, shape: RowShape) -> bool:
    cells = shape.value_cells(row)
    worded = any(cell == "Na" or (is_word(cell) and not DECORATED_NUMBER.fullmatch(cell)) for cell in cells)
    pandas_index = shape.reach == 2 and not row.cells[0]
    if shape.reach == 1 and re.search(r"[:=] *\S|^[\d\W]+$|^[<>$*]", row.cells[0]):
        return False
    names_each_value = len(cells) > 1 and all(map(is_word, cells))
    return shape.fits(row) and worded and (2 * len(row.filled) > shape.reach or pandas_index or names_each_value)


def is_complete(row: TextRow, shape: RowShape) -> bool:
    """Tell whether the row has a name for each column, unlike `Operator:,Ada` or a row of group names."""
    is_labelled = row.cells[0].endswith(":") and (0 in shape.value_columns or shape.reach < 4)
    return all(row.cells[1 : shape.reach]) and not is_labelled


def is_units_row(row: TextRow, shape: RowShape) -> bool:
    if set(row.filled) == {"-"}:
        return shape.reach > 1 and shape.fits(row)
    dimensionless = all(cell == "1" for cell in shape.values(row))
    cells = [cell for cell in shape.value_cells(row) if cell != "1"]
    is_row_one = row.cells[0] == "1"
    return shape.fits(row) and dimensionless and are_units(cells) and not is_row_one


def without_comment_mark(row: TextRow) -> TextRow:
    return replace(row, cells=[re.sub(rf"^{COMMENT_MARK}+\s*", "", row.cells[0]), *row.cells[1:]])


def is_axis(rows: list[TextRow], shape: RowShape) -> bool:
    """Tell whether the first row's numbers label the columns, as wavelengths or 0, 1, 2… do."""
    decimal = decimal_mark(cell for row in rows[:20] for cell in row.cells) or "."
    spelled = [[to_number(cell, decimal) for cell in shape.value_cells(row)] for row in rows[:20]]
    numbers = [[number for number in row if number is not None and abs(number) < 1e150] for row in spelled]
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
