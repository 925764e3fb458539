"""Telling the rows of data from the others, and finding where the table ends.

The rows between two rows of data are held back, and judged together: they interrupt the table, or they end it.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from itertools import takewhile

import numpy as np

from wdgui.errors import UserError
from wdgui.limits import MOST_CELLS
from wdgui.notes import Note, first_and_count
from wdgui.tables.readers.text.headers.scoring import is_units_row
from wdgui.tables.readers.text.headers.splitting import MARK, split_by
from wdgui.tables.readers.text.layout import TextLayout, numbers_skipped, ragged
from wdgui.tables.readers.text.rows import COMMENT_MARK, VALUE, WORD, TextRow, holds_table, setting_in, split_rows
from wdgui.tables.readers.values.cells import DECORATED_NUMBER
from wdgui.tables.readers.values.units import are_units

RUN_CHARACTERS = 500_000
MOST_HELD = 5000  # rows
MOST_TARGETS = 6  # labelled rows below curves that each have a column
LONG_LOG = 20  # rows, which show how the last one should be
NUMBER_OR_TIME = re.compile(r"[-+\d.]+|.*\d:\d\d.*")
SUMMARY = (
    r"(?i:(?:grand )?(?:totals?|sum|summe|gesamt|mean|average|avg|median|std\.? ?(?:dev)?|stdev|sd|count"
    r"|min(?:imum)?|max(?:imum)?) ?:?)"
)


class RowKind(StrEnum):
    DATA = auto()
    LABELLED = auto()  # data with a word where a value belongs, unless it is one of the totals or settings below
    EMPTY = auto()
    HEADER = auto()  # a repeat of it
    SETTINGS = auto()  # a repeat of one of those above the table, with a value of its own
    COMMENT = auto()
    TEXT = auto()
    RAGGED = auto()  # values in another number of columns
    OTHER_HEADER = auto()


class RowFilter:
    """`end` is the first row below the table, if there is one, and `is_followed` tells that values lie below it."""

    def __init__(self, layout: TextLayout) -> None:
        self.layout, self.shape, self.source = layout, layout.shape, layout.top.source
        header = layout.header.rows
        self.header = [row.filled for row in header if row.filled and (row.reach > 4 or not self.shape.is_data(row))]
        self.keys = {row.key for row in [*layout.above, *header[: self.shape.reach == 1]]}  # `Event 1`, `Event 2`…
        self.begins_with_value = not all(row.begins_with_word for row in layout.data[:50] if self.shape.is_data(row))
        first = takewhile(lambda row: VALUE in row.kinds, layout.data)
        short = [len(row.cells) for row in first if self.is_short(row)]
        is_habit = header and not layout.dialect.cell and len(short) >= max(3, len(layout.data) / 10)
        self.fewest_cells = min(short) if is_habit else self.shape.reach
        self.held: list[tuple[TextRow, RowKind]] = []
        self.skipped: dict[RowKind, list[int]] = defaultdict(list)
        self.settings: list[TextRow] = []
        self.ending = [Note.info("rows_short")] if is_habit else []
        self.end: TextRow | None = None
        self.is_followed = False
        self.last_line = 0  # of data

        mark = re.escape(layout.dialect.separator)
        cell = rf'(?: *+"[^"\n]*+" *+|[^"\n{mark}]*+)'
        starts = [COMMENT_MARK, r"[^0-9\n]*+\n", rf'{SUMMARY}"?{mark}']
        starts += [rf'{re.escape(cells[0])}[ "]*+[{mark}\n]' for cells in self.header]
        suspect = rf'[ "{mark}]*+(?:{"|".join(starts)})'
        if self.shape.value_columns:
            suspect += rf'|(?:{cell}{mark}){{{self.shape.value_columns[0]}}}[ "]*+(?![-+.]?[0-9]|[{mark}\n])'
        self.empty_run = re.compile(rf"(?:[ {mark}]*+\n)*+")
        self.regular_run = re.compile(rf"(?:(?!{suspect}){cell}(?:{mark}{cell}){{{self.shape.width - 1}}}\n)*+")

    def data_rows(self, text: str | None, line: int, pause: Callable[[], None]) -> tuple[bytes, np.ndarray]:
        """Return the rows of data as UTF-8, all of one width, and their lines. No text stands for the file's end."""
        separator, width = self.layout.dialect.separator, self.shape.width
        output, lines = io.StringIO(), list[int]()
        writer = csv.writer(output, delimiter=separator, lineterminator="\n")

        def write(rows: list[TextRow]) -> None:
            writer.writerows((row.cells + [""] * width)[:width] for row in rows)
            lines.extend(row.line for row in rows)
            self.last_line = lines[-1] if lines else self.last_line

        if text is None:
            write(self.release(None))
        text, start, turns = text or "", 0, 0
        if self.shape.reach < width and text.count("\n") * width > len(text) + MOST_CELLS:
            raise UserError(
                f"{self.source}: filling its rows to {width:,} columns passes the limit of {MOST_CELLS:,} empty cells; "
                "remove the separators at the ends of the lines."
            )
        while start < len(text) and not self.end:
            is_long_gap = len(self.held) > 1 and self.held[-1][1] == self.held[-2][1] == RowKind.EMPTY
            pattern = self.empty_run if is_long_gap else None if self.held else self.regular_run
            run = pattern.match(text, start, start + RUN_CHARACTERS) if pattern else None
            passed = run[0] if run else ""
            if passed and is_long_gap:
                self.skipped[RowKind.EMPTY] += range(line, line + passed.count("\n"))
            elif passed:
                output.write(passed)
                lines += range(line, line + passed.count("\n"))
                self.last_line = lines[-1]
            else:
                row = next(split_rows(text, separator, start, line))
                passed = row.text + "\n"
                write(self.take(row))
            start, line, turns = start + len(passed), line + passed.count("\n"), turns + width + len(passed)
            if turns > 20_000:
                turns = 0
                pause()
        return output.getvalue().encode(), np.array(lines, int)

    def take(self, row: TextRow) -> list[TextRow]:
        """Hold the row back, or return the rows that are now known to be data."""
        kind = self.kind_of(row)
        if kind == RowKind.DATA:
            kept = self.release(row)
            return kept if self.end else [*kept, row]
        self.held.append((row, kind))
        return self.release(row) if kind == RowKind.OTHER_HEADER or len(self.held) > MOST_HELD else []

    def kind_of(self, row: TextRow) -> RowKind:
        shape, before = self.shape, {kind for _, kind in self.held[-20:]}
        if row.is_empty:
            return RowKind.EMPTY
        uncommented = split_by(self.layout.dialect, row) if MARK.match(row.text) else row
        if row.filled in self.header or uncommented.filled in self.header:
            return RowKind.HEADER
        is_worded = row.begins_with_word and self.begins_with_value and not re.match(r"[-+]?\d", row.filled[0])
        is_unlike = not shape.fits(row) or WORD in shape.kinds(row) or (is_worded and before)
        if is_unlike and row.key in self.keys and (row.begins_with_word or before - {RowKind.EMPTY}):
            return self.kind_of_setting(row)
        if shape.is_comment(row):
            return RowKind.COMMENT
        if self.is_short(row) and len(row.cells) >= self.fewest_cells and not before:
            return RowKind.DATA
        if not shape.fits(row):
            is_message = re.fullmatch("v-*w[-w]*", row.kinds) and ":" in row.cells[0]  # after the time of day
            has_values = VALUE in row.kinds or not (shape.value_columns or before)
            return RowKind.RAGGED if has_values and not is_worded and not is_message else RowKind.TEXT
        if self.last_line and self.is_other_header(row, before):
            return RowKind.OTHER_HEADER
        is_sparse = row.begins_with_word and before and 2 * row.kinds.count(VALUE) < len(shape.value_columns)
        is_text: object
        if shape.reach == 1:
            is_text = is_worded and (before or row.is_marker or re.search("[:= ]", row.cells[0]))
        elif is_worded:  # A spreadsheet pads a remark with empty cells.
            is_padded = row.reach < shape.reach and row.reach <= min(shape.value_columns, default=0) + 2
            is_apart = RowKind.TEXT in before if is_sparse else shape.reach < 3 and before - {RowKind.LABELLED}
            is_text = is_padded or is_apart
        else:
            is_prose = before or re.search(r": |(?: \S+){2}", row.filled[0])
            is_text = is_prose and shape.value_columns and len(row.filled) == 1 and not row.filled[0][0].isdigit()
        is_labelled = is_sparse or (is_worded and shape.reach > 1) or self.is_summary(row)
        return RowKind.TEXT if is_text else RowKind.LABELLED if is_labelled else RowKind.DATA

    def is_short(self, row: TextRow) -> bool:
        """Tell whether the row is data but for the cells that it lacks at its end."""
        kinds = self.shape.kinds(row)
        return 1 < len(row.cells) < self.shape.reach and VALUE in kinds and WORD not in kinds

    def kind_of_setting(self, row: TextRow) -> RowKind:
        """A setting may have another number or time than it has above the table. Other words are a new title."""
        name, value = setting_in(row.text) or ("", "")
        wordings = {NUMBER_OR_TIME.sub("", each) for each in (value, self.layout.top.settings.get(name, value))}
        if len(wordings) == 1 or (self.shape.reach == 1 and "unit" not in name.lower()):
            return RowKind.SETTINGS
        return RowKind.OTHER_HEADER if "unit" in name.lower() else RowKind.TEXT

    def is_other_header(self, row: TextRow, before: set[RowKind]) -> bool:
        """Tell new names, or new units, from a row of `ERR,ERR`."""
        if self.held and self.held[-1][1] == RowKind.HEADER and are_units(row.filled):
            return True
        cells, kinds = self.shape.value_cells(row), self.shape.kinds(row)
        begins_alike = self.header and row.filled[0] == self.header[0][0] and len(row.filled) > 1
        if begins_alike and row.begins_with_word and (before or self.begins_with_value):
            return True
        words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind == WORD]
        if VALUE in kinds or 2 * len(words) <= len(cells) or any(map(DECORATED_NUMBER.fullmatch, words)):
            return False
        if len(words) == 1:
            return len(row.filled) > 1 and RowKind.EMPTY in before
        return 2 * len(set(words)) > len(words) + 1 or is_units_row(row, self.shape)

    def is_summary(self, row: TextRow) -> bool:
        """Tell whether the row is labelled as totals or the like, by a word that the data does not use."""
        words = [cell for cell, kind in zip(row.cells, row.kinds, strict=True) if kind == WORD]
        if not words or not all(re.fullmatch(SUMMARY, word) for word in words) or VALUE not in self.shape.kinds(row):
            return False
        return not any(words[0] in other.cells and other.cells != row.cells for other in self.layout.data)

    def release(self, following: TextRow | None) -> list[TextRow]:
        """Judge the rows that are held, given the row that follows them, and return those that are data."""
        held, self.held = self.held, []
        filled = [(row, kind) for row, kind in held if kind != RowKind.EMPTY]
        odd = [row for row, kind in filled if kind == RowKind.RAGGED]
        adjoin = bool(odd and self.last_line) and (odd[0] is held[0][0] or (bool(following) and len(filled) == 1))
        if adjoin and len(odd) < 3:
            return self.short_last_row(odd[0], is_last=following is None and len(filled) == 1)
        if adjoin or (not self.last_line and any(len(row.filled) > 1 for row in odd)):
            self.ending.append(numbers_skipped(self.source, odd[0]))
        if following is None or (self.last_line and self.ends_table(filled, following)):
            return self.before_the_end(held, following)
        labelled = [row for row, kind in held if kind == RowKind.LABELLED]
        if not self.last_line and self.are_settings(labelled, 1):
            labelled = []
        for row, kind in held:
            self.skipped[kind].append(row.line)
        self.keys |= set() if self.last_line else {row.key for row, kind in filled if kind == RowKind.TEXT}
        self.settings += [row for row, kind in held if kind == RowKind.SETTINGS]
        return labelled

    def are_settings(self, labelled: list[TextRow], most: int) -> bool:
        """Tell, and warn, if the rows at an end of the table have too many different labels to be data."""
        if found := len({row.key for row in labelled}) > most and not self.layout.reading.lines:
            self.ending.append(numbers_skipped(self.source, labelled[0]))
        return found

    def short_last_row(self, row: TextRow, is_last: bool) -> list[TextRow]:
        is_short = 1 < len(row.cells) < self.shape.reach and not self.layout.dialect.cell
        if not (is_last and is_short and len(self.layout.data) >= LONG_LOG):
            raise ragged(self.source, row, self.layout.first_row)
        self.ending.append(Note.info("last_row_short", cells=len(row.cells)))
        return [row]

    def ends_table(self, held: Sequence[tuple[TextRow, RowKind]], following: TextRow) -> bool:
        """Other names and other columns end a table. So does new text, if there is much, or the rows start anew."""
        kinds = {kind for _, kind in held}
        if RowKind.OTHER_HEADER in kinds or self.layout.reading.lines or not kinds & {RowKind.TEXT, RowKind.RAGGED}:
            return RowKind.OTHER_HEADER in kinds
        texts = [row for row, kind in held if kind == RowKind.TEXT]
        first, second = (row.filled[0] for row in (self.layout.data * 2)[:2])
        starts_anew = first == following.filled[0] != second and self.shape.reach > 1
        if starts_anew or kinds & {RowKind.HEADER, RowKind.SETTINGS}:
            return starts_anew or (RowKind.RAGGED in kinds and RowKind.HEADER not in kinds)
        has_sections = any(row.opens_data for row in (*self.layout.top.above, *texts)) or self.shape.reach == 1
        is_marked = has_sections and any(row.is_section for row in texts)
        return is_marked or RowKind.RAGGED in kinds or len({row.key for row in texts}) > 2

    def before_the_end(self, held: list[tuple[TextRow, RowKind]], following: TextRow | None) -> list[TextRow]:
        """Return the rows that the table ends with."""
        labelled = [row for row, _ in takewhile(lambda pair: pair[1] == RowKind.LABELLED, held)]
        kept = list(takewhile(lambda row: not self.is_summary(row), labelled))
        if self.last_line and self.are_settings(kept, 2 if self.shape.reach == 2 else MOST_TARGETS):
            kept = []
        elif labelled and not kept and not self.begins_with_value:  # `Max` may be one more label.
            self.ending.append(numbers_skipped(self.source, labelled[0]))
        if rest := [row for row, _ in held[len(kept) :] if not row.is_empty]:
            self.end, excerpt = rest[0], rest[0].excerpt
            self.is_followed = bool(following) or any(kind == RowKind.RAGGED for _, kind in held)
            self.is_followed |= holds_table(row.text for row in rest) or any(map(self.shape.is_data, rest))
            skipped = Note.info("rest_skipped", line=self.end.line, excerpt=excerpt)
            self.ending.append(skipped if following else Note.info("footer", excerpt=excerpt, count=len(rest)))
        return kept

    def notes(self) -> list[Note]:
        within = {kind: sorted(at for at in lines if at < self.last_line) for kind, lines in self.skipped.items()}
        within.pop(RowKind.LABELLED, None)
        skipped = [Note.info("rows_skipped", kind=kind, **first_and_count(at)) for kind, at in within.items() if at]
        return skipped + self.ending
