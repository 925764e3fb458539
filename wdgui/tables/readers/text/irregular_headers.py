"""Headers that are not laid out as the data is: with more names than it has cells, or with another separator."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wdgui.tables.readers.text.header import Header, are_codes, choose_names, find_header, header_from, is_distinct
from wdgui.tables.readers.text.layout import ANY_GAPS, TextLayout
from wdgui.tables.readers.text.rows import COMMENT_MARK, TextRow
from wdgui.tables.readers.text.shape import first_data_index, is_remark
from wdgui.tables.readers.values.cells import is_value, is_word
from wdgui.tables.readers.values.units import are_units

FEWEST_ROWS = 5  # to show that the rows are meant to be as they are, and are not cut short
HEADER_LINES = 3
LABEL = re.compile(rf"^\s*(?:{COMMENT_MARK}+[A-Z]? +|{COMMENT_MARK}+|[;!]\s*)?(?:[A-Za-z ]+(?:=|: ))?\s*")
LIST_LABEL = re.compile(r"(?:columns|labels|names|fields|variables|^data):$", re.IGNORECASE)
GAPS = (r"\t", ";", ",", r"\s{2,}|\t", r"\s+(?![(\[])")


def with_irregular_header(layout: TextLayout, sample: str) -> TextLayout:
    """Look for such a header right above the data, unless an ordinary one is there."""
    shape, rows = layout.shape, layout.rows
    if shape.reach < 2 or not shape.value_columns:
        return layout
    first = first_data_index(rows, shape)
    if not first or len(rows) - first < FEWEST_ROWS:
        return layout
    lowest = next((row for row in reversed(rows[:first]) if not is_remark(row)), rows[first - 1])
    if layout.header and layout.dialect.aligned_cell and lowest.line == layout.header.names.next_line:
        return with_aligned_units(layout, layout.header, lowest, sample)
    if layout.header and not is_misread(layout, layout.header):
        heads_each_block = any(row.key == lowest.key for row in rows[first:])
        if layout.header.rows[-1].line >= lowest.line or shape.fits(lowest) or heads_each_block:
            return layout
    worded = [row for row in rows[:first] if any(map(str.isalnum, "".join(row.cells)))]
    return (
        with_surplus_names(layout, first)
        or with_names_of_filled_columns(layout, first)
        or with_other_gaps(layout, worded[-HEADER_LINES:], sample)
        or with_listed_names(layout, first, sample)
        or with_names_over_cells(layout, first, sample)
        or layout
    )


def is_misread(layout: TextLayout, header: Header) -> bool:
    """Tell whether the supposed names are codes, or keep the commas that were meant to separate them."""
    has_commas = layout.dialect.aligned_cell and all(cell.endswith(",") for cell in header.names.cells[:-1])
    return bool(has_commas) or are_codes(header.names, layout.shape)


def with_listed_names(layout: TextLayout, first: int, sample: str) -> TextLayout | None:
    """Accept a line such as `Data:`, then a line for each column's name."""
    if first <= layout.shape.reach:
        return None
    lines = sample.split("\n", layout.rows[first].line)
    rows = layout.rows[first - layout.shape.reach - 1 : first]
    label, *cells = (lines[row.line - 1].strip(" #\t") for row in rows)
    names = replace(rows[1], cells=cells, next_line=rows[-1].next_line)
    are_names = all(is_word(cell) and len(cell) < 40 and not re.search(r"[:=\t]", cell) for cell in cells)
    return replace(layout, header=Header(names)) if LIST_LABEL.search(label) and are_names else None


def with_names_over_cells(layout: TextLayout, first: int, sample: str) -> TextLayout | None:
    """Accept names that start just where the cells of a fixed width do, whatever spaces they have."""
    row, lines = layout.rows[first - 1], sample.split("\n")
    if layout.dialect != ANY_GAPS:  # a cell that fills its width leaves a single space
        return None
    starts = {tuple(cell.start() for cell in re.finditer(r"\S+", lines[r.line - 1])) for r in layout.rows[first:][:20]}
    line, places = lines[row.line - 1], starts.pop()
    if starts or len(places) != layout.shape.reach or len(places) < 3 or row.next_line != layout.rows[first].line:
        return None
    if not set(places) <= {word.start() for word in re.finditer(r"\S+", line)}:
        return None
    names = replace(row, cells=[line[start:end].strip() for start, end in pairwise((0, *places[1:], len(line)))])
    return replace(layout, header=Header(names)) if all(map(is_word, names.cells)) and is_distinct(names) else None


def with_names_of_filled_columns(layout: TextLayout, first: int) -> TextLayout | None:
    """Rows may have doubled tabs, to line them up, that the names lack."""
    row, shape = layout.rows[first - 1], layout.shape
    filled = {tuple(place for place, cell in enumerate(data.cells) if cell) for data in layout.rows[first:-1]}
    places = filled.pop()
    if filled or layout.dialect.separator != "\t" or not len(places) == len(row.filled) == row.reach < shape.reach:
        return None
    names = dict(zip(places, row.filled, strict=True))
    spread = replace(row, cells=[names.get(place, "") for place in range(shape.width)])
    return replace(layout, header=Header(spread)) if all(map(is_word, row.filled)) and not is_remark(row) else None


def with_aligned_units(layout: TextLayout, header: Header, row: TextRow, sample: str) -> TextLayout:
    """In aligned text a column without a unit has only spaces, so each unit goes to the name that it stands under."""
    if header.below or len(row.cells) >= len(header.names.cells) or not are_units(row.cells):
        return layout
    lines = sample.split("\n", row.line)
    places = np.array(middles(header.names, lines))
    units = {
        int(np.argmin(abs(places - middle))): unit for middle, unit in zip(middles(row, lines), row.cells, strict=True)
    }
    placed = replace(row, cells=[units.get(index, "") for index in range(len(places))])
    return replace(layout, header=Header(header.names, (placed,), placed))


def middles(row: TextRow, lines: list[str]) -> list[float]:
    line, end, found = lines[row.line - 1].expandtabs(), 0, []
    for cell in row.cells:
        end = line.find(cell, end) + len(cell)
        found.append(end - len(cell) / 2)
    return found


def with_surplus_names(layout: TextLayout, first: int) -> TextLayout | None:
    """Rows may leave out their last cells. Names with a value below them in the header are settings."""
    shape, near = layout.shape, layout.rows[max(first - 2, 0) : first]
    if layout.dialect.aligned_cell or near[-1].reach <= shape.width:
        return None
    trimmed = [replace(row, cells=row.cells[: shape.reach]) for row in near if row.reach > shape.width]
    header = find_header([*trimmed, *layout.rows[first:]], shape)
    if not header or header.rows[-1].line != near[-1].line or shape.values(header.names):
        return None
    names = next(row for row in near if row.line == header.names.line)
    if any(map(is_value, near[-1].cells[shape.reach :])):
        cells = [LABEL.sub("", names.cells[0]), *names.cells[1 : shape.reach]]
        return replace(layout, header=replace(header, names=replace(names, cells=cells), surplus=True))
    widened = replace(shape, width=len(names.cells))
    return replace(layout, shape=widened, header=replace(header, names=names, surplus=True))


def with_other_gaps(layout: TextLayout, near: list[TextRow], sample: str) -> TextLayout | None:
    """Split the lines right above the data in whatever way gives a word for each column, and choose among those."""
    if not layout.header and near and near[-1].reach == layout.shape.reach and not is_remark(near[-1]):
        return None  # It has the data's own separator, and was found to be a setting.
    split: list[TextRow] = []
    for row in reversed(near):
        if not (words := as_words(row, sample, layout.shape.reach)):
            break
        split.insert(0, words)
        if not (are_units(words.cells) or are_codes(words, layout.shape)):
            break
    names = choose_names(split, layout.shape)
    if not names or not is_distinct(names) or (layout.header and are_codes(names, layout.shape)):
        return None
    return replace(layout, header=header_from(names, split, layout.shape))


def as_words(row: TextRow, sample: str, count: int) -> TextRow | None:
    whole = sample.split("\n", row.line)[row.line - 1]
    line = LABEL.sub("", whole).strip().strip('"').strip()
    # Any title of two or three words would pass for names between single spaces.
    for gap in GAPS if count > 3 or LIST_LABEL.search(whole.partition(": ")[0] + ":") else GAPS[:-1]:
        cells = [cell.strip(' "') for cell in re.split(gap, line)]
        if len(cells) == count and all(map(is_word, cells)):
            return replace(row, cells=cells)
    return None
