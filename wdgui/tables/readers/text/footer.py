"""Finding the remarks and totals below the data."""

import re
from dataclasses import replace

import numpy as np

from wdgui.notes import Note
from wdgui.tables.readers.text.layout import TextLayout
from wdgui.tables.readers.text.rows import TextRow, split_rows
from wdgui.tables.readers.text.shape import RowShape
from wdgui.tables.readers.values.cells import is_value, is_word
from wdgui.tables.table import Table

PROSE = re.compile(r": |(?: \S+){2}")
SUMMARY_LABEL = re.compile(
    r"(?:grand )?(?:totals?|sum|summe|gesamt|mean|average|avg|median|std\.? ?(?:dev)?|stdev|sd|count"
    r"|min(?:imum)?|max(?:imum)?) ?:?",
    re.IGNORECASE,
)


def without_footer(text: str, layout: TextLayout) -> tuple[str, list[TextRow]]:
    """Return the text up to where the data ends, and the rows below it that are not empty."""
    end = len(text)
    footer: list[TextRow] = []
    found = (end, 0)
    while end:
        line_start = text.rfind("\n", 0, end - 1) + 1
        line = layout.dialect.delimit(text[line_start:end])
        if line.count('"') % 2:  # the end of a cell that runs over several lines
            break
        row = next(split_rows(line, layout.dialect.separator))
        if not row.is_empty:
            footer.append(row)
            if is_remark_below(row, layout.shape) or is_summary(row, layout):
                found = (line_start, len(footer))
            elif not (found[1] and len(row.filled) == 1 and is_word(row.cells[0])):  # a word between two remarks
                break
        elif found[0] == end:
            found = (line_start, len(footer))
        end = line_start
    return text[: found[0]], footer[: found[1]][::-1]


def is_remark_below(row: TextRow, shape: RowShape) -> bool:
    """Tell a closing remark from a last row of data that is cut short or holds a stray word."""
    if shape.is_comment(row):
        return True
    if not shape.value_columns or not is_word(row.cells[0]):
        return False
    if 0 in shape.value_columns:
        return not shape.fits(row) or len(row.filled) == 1 < shape.reach
    if shape.fits(row):
        return len(row.filled) == 1 and bool(PROSE.search(row.cells[0]))
    return not any(map(is_value, row.cells))


def is_summary(row: TextRow, layout: TextLayout) -> bool:
    """Tell whether the row is labelled as totals or the like, by a word that the data does not use."""
    words = [cell for cell in row.cells if is_word(cell)]
    if not words or not all(map(SUMMARY_LABEL.fullmatch, words)) or not layout.shape.values(row):
        return False
    return not any(
        words[0] in other.cells and other.cells != row.cells for other in layout.rows[len(layout.above) + 1 :]
    )


def without_unlabelled_totals(table: Table, last_line: int) -> Table:
    """Drop a last row that lacks its first cell and holds nothing but the sums of the rows above it."""
    if len(table) < 5 or list(np.flatnonzero(table.columns[0].missing)) != [len(table) - 1]:
        return table
    filled = [column for column in table.columns if not column.missing[-1]]
    are_sums = all(
        column.kind == "number" and np.isclose(np.nansum(column.values[:-1]), column.values[-1], atol=0)
        for column in filled
    )
    if not are_sums or not any(column.values[-1] for column in filled):
        return table
    return replace(table.on_rows(slice(-1)), notes=(*table.notes, Note.info("totals", line=last_line)))
