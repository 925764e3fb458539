"""Filtering out the rows that are not data, so that pandas parses nothing else."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import takewhile

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import MOST_CELLS
from wdgui.notes import Note, first_and_count
from wdgui.tables.readers.text.header import is_units_row, without_comment_mark
from wdgui.tables.readers.text.layout import TextLayout, ragged
from wdgui.tables.readers.text.rows import COMMENT_MARK, TextRow, split_rows
from wdgui.tables.readers.values.cells import DECORATED_NUMBER, is_value, is_word
from wdgui.tables.readers.values.units import are_units

RUN_CHARACTERS = 500_000


class SkippedRow(StrEnum):
    """The kinds of row that are no data."""

    EMPTY = auto()
    HEADER = auto()  # a repeat of it
    TEXT = auto()
    SETTINGS = auto()  # between blocks of rows
    COMMENT = auto()


class RowFilter:
    """Tells rows of data from the others, and records the lines of those that it skips.

    `settings` are the rows between blocks that repeat, with values of their own, those above the table.
    `worded_rows` are rows that begin with a word where a value belongs, and may be part of a footer.
    `next_table` is the row at which another table begins, if one does.
    """

    def __init__(self, layout: TextLayout, source: str) -> None:
        self.source = source
        self.layout = layout
        self.shape = replace(layout.shape, reach=layout.reach)
        header = layout.header.rows if layout.header else ()
        self.header = [row.filled for row in header if not self.shape.is_data(row) or len(row.filled) > 4]
        self.keys = {row.key for row in layout.above if is_word(row.filled[0])}
        if header and self.shape.reach == 1:  # `Event 1`, `Event 2`…
            self.keys.add(header[0].key)
        self.skipped: dict[SkippedRow, list[int]] = defaultdict(list)
        self.settings: list[TextRow] = []
        self.worded_rows: list[TextRow] = []
        self.next_table: TextRow | None = None
        self.since_data: list[TextRow] = []  # the rows since the last one of data
        self.units = {row.key: row.setting[1] for row in layout.above if "unit" in row.key.lower()}

        mark = re.escape(layout.dialect.separator)
        cell = rf'(?: *+"[^"\n]*+" *+|[^"\n{mark}]*+)'
        starts = [COMMENT_MARK, r"[^0-9\n]*+\n", *(re.escape(cells[0]) for cells in self.header if cells)]
        suspect = rf'[ "{mark}]*+(?:{"|".join(starts)})'
        if self.shape.value_columns:
            suspect += rf'|(?:{cell}{mark}){{{self.shape.value_columns[0]}}}[ "]*+(?![-+.]?[0-9]|[{mark}\n])'
        self.empty_run = re.compile(rf"(?:[ {mark}]*+\n)*+")
        self.regular_run = re.compile(rf"(?:(?!{suspect}){cell}(?:{mark}{cell}){{{self.shape.width - 1}}}\n)*+")

    def data_rows(self, text: str, line: int, pause: Callable[[], None]) -> tuple[bytes, np.ndarray]:
        """Return the rows of data as UTF-8, all of one width, and their lines. Regular runs are copied whole."""
        separator, width = self.layout.dialect.separator, self.shape.width
        output = io.StringIO()
        writer = csv.writer(output, delimiter=separator, lineterminator="\n")
        lines: list[int] = []
        start, turns = 0, 0
        if self.shape.reach < width and text.count("\n") * width > len(text) + MOST_CELLS:
            raise UserError(
                f"{self.source}: filling its rows to {width:,} columns passes the limit of {MOST_CELLS:,} empty cells; "
                "remove the separators at the ends of the lines."
            )
        while start < len(text) and not self.next_table:
            run = self.regular_run.match(text, start, start + RUN_CHARACTERS)
            end = run.end() if run else start
            if end > start:
                self.since_data.clear()
                output.write(text[start:end])
                lines += range(line, line + text.count("\n", start, end))
            elif (end := self.past_empty_rows(text, start)) > start:
                self.skipped[SkippedRow.EMPTY] += range(line, line + text.count("\n", start, end))
            else:
                row = next(split_rows(text, separator, start, line))
                end = row.end
                if self.keeps(row):
                    writer.writerow((row.cells + [""] * width)[:width])
                    lines.append(line)
                    self.since_data.clear()
                else:
                    self.since_data.append(row)
            start, line, turns = end, line + text.count("\n", start, end), turns + width + end - start
            if turns > 20_000:
                turns = 0
                pause()
        return output.getvalue().encode(), np.array(lines, int)

    def past_empty_rows(self, text: str, start: int) -> int:
        """Return where a run of empty rows ends. Only its first two rows are examined one by one."""
        is_run = len(self.since_data) > 1 and all(row.is_empty for row in self.since_data[-2:])
        run = self.empty_run.match(text, start, start + RUN_CHARACTERS) if is_run else None
        return run.end() if run else start

    def keeps(self, row: TextRow) -> bool:
        shape = self.shape
        if row.is_empty:
            reason = SkippedRow.EMPTY
        elif row.filled in self.header or (row.has_comment_mark and without_comment_mark(row).filled in self.header):
            reason = SkippedRow.HEADER
        elif self.is_setting(row):
            if self.units.get(row.key, row.setting[1]) != row.setting[1]:
                self.next_table = row
            self.settings.append(row)
            reason = SkippedRow.SETTINGS
        elif shape.is_comment(row):
            reason = SkippedRow.COMMENT
        elif self.is_other_header(row) or self.is_other_data(row):
            if not self.since_data:
                raise second_table(self.source, row)
            self.next_table = row
            return False
        elif shape.fits(row) and not ((self.has_text or self.is_padded(row)) and self.is_worded(row)):
            if self.is_worded(row):
                self.worded_rows.append(row)
            return True
        elif self.has_text or self.is_worded(row):
            self.worded_rows.append(row)
            reason = SkippedRow.TEXT
        else:
            raise ragged(self.source, row, self.layout.top)
        self.skipped[reason].append(row.line)
        return False

    def is_setting(self, row: TextRow) -> bool:
        is_data = self.shape.fits(row) and not any(map(is_word, self.shape.value_cells(row)))
        return not is_data and row.key in self.keys

    def is_other_header(self, row: TextRow) -> bool:
        """Tell new names, or new units, from a row of `ERR,ERR`."""
        if self.since_data and self.since_data[-1].filled in self.header and are_units(row.filled):
            return True
        cells = self.shape.value_cells(row)
        are_words = len(cells) > 1 and all(is_word(cell) and not DECORATED_NUMBER.fullmatch(cell) for cell in cells)
        return self.shape.fits(row) and are_words and (len(set(cells)) == len(cells) or is_units_row(row, self.shape))

    def is_other_data(self, row: TextRow) -> bool:
        """Tell whether this row and the two before it are values in another number of columns."""
        rows = [*self.since_data[-2:], row]
        return len(rows) > 2 and all(r.filled and is_value(r.filled[0]) and not self.shape.fits(r) for r in rows)

    def is_padded(self, row: TextRow) -> bool:
        """Tell whether the row is as wide as the data only by its empty cells, as a spreadsheet saves a remark."""
        columns = self.shape.value_columns
        return 0 in columns and row.reach <= min(2, columns[-1])

    def is_worded(self, row: TextRow) -> bool:
        """Tell `Paused` from a row of data that begins with a label."""
        return is_word(row.filled[0]) and self.begins_with_value

    @cached_property
    def begins_with_value(self) -> bool:
        firsts = [row.filled[0] for row in self.layout.data[:50] if self.shape.is_data(row)]
        return 0 in self.shape.value_columns or (all(map(is_value, firsts)) and bool(self.shape.value_columns))

    @property
    def has_text(self) -> bool:
        """Tell whether lines of text have come since the last row of data."""
        lines = self.skipped.get(SkippedRow.TEXT)
        return bool(lines and self.since_data and lines[-1] >= self.since_data[0].line)

    def end_of_table(self, lines: np.ndarray) -> TextRow | None:
        """Return the row from which text outnumbers what looks like data, given the lines that were kept."""
        end = None
        if self.next_table:
            end = next((row for row in self.since_data if not row.is_empty), self.next_table)
        clean = np.setdiff1d(lines, [row.line for row in self.worded_rows]) if self.worded_rows else lines
        keys = set()
        for count, row in enumerate(reversed(self.worded_rows), 1):
            keys.add(row.key)
            before = int(np.searchsorted(clean, row.line))
            is_footer = len(clean) - before <= min(2 * count, before / 10) and (len(keys) > 2 or row.line > lines[-1])
            if is_footer or (len(clean) - before <= before / 2 and self.ends_section(row)):
                end = row if end is None or row.line < end.line else end
        return end

    def ends_section(self, row: TextRow) -> bool:
        """Tell whether the row is a marker below which numbers, if any, are no longer this table's."""
        is_resumed = self.skipped.get(SkippedRow.HEADER, [0])[-1] > row.line
        return row.section == "other" and not is_resumed and self.is_in_data_section

    @cached_property
    def is_in_data_section(self) -> bool:
        above = takewhile(lambda row: not self.shape.is_data(row), self.layout.data)
        return any(row.section == "data" for row in (*self.layout.above, *above))

    def notes(self, last_line: int) -> list[Note]:
        within = {kind: [line for line in lines if line < last_line] for kind, lines in self.skipped.items()}
        return [Note.info("rows_skipped", kind=kind, **first_and_count(at)) for kind, at in within.items() if at]


def second_table(source: str, row: TextRow) -> UserError:
    return UserError(
        f'{source}, line {row.line}: "{row.excerpt}" begins another table; keep one table in a file, '
        "or choose one by its Header row (--header-row).",
        "header_row",
    )
