"""Working out, from the start of a file, how its cells are separated and where its data begins."""

import re
from contextlib import suppress
from dataclasses import replace

from wdgui.errors import UserError
from wdgui.limits import MOST_COLUMNS
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text.blocks import text_of
from wdgui.tables.readers.text.described import margin_width
from wdgui.tables.readers.text.header import find_header, header_from, spanning_header, without_comment_mark
from wdgui.tables.readers.text.irregular_headers import with_irregular_header
from wdgui.tables.readers.text.layout import ANY_GAPS, SINGLE_COLUMN, WIDE_GAPS, Dialect, TextLayout, ragged
from wdgui.tables.readers.text.rows import TextRow, split_rows
from wdgui.tables.readers.text.shape import find_shape, is_remark
from wdgui.tables.readers.values.cells import is_value, is_word

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 60_000
LONG_SAMPLE = 8
FEWEST_LONG_LINES = 8
SEPARATORS = "\t;|,"  # the earlier one wins a tie
SEPARATOR_HINT = re.compile(r'"?sep=([\t;|,:])"?\W*?\n', re.IGNORECASE)
CHOSEN_DIALECTS = {
    "comma": [Dialect(",")],
    "semicolon": [Dialect(";")],
    "tab": [Dialect("\t")],
    "bar": [Dialect("|")],
    "spaces": [WIDE_GAPS, ANY_GAPS],
}


def find_layout(start: bytes, source: str, reading: ReadingSettings) -> TextLayout:
    """Judge by the file's first lines, or by many more if those are all settings."""
    text = text_of(start)
    if not text or text.isspace():
        raise UserError(f"{source} is empty.")
    short, long = (text[: sample_end(text, reading.header_row or 0, scale)] for scale in (1, LONG_SAMPLE))
    check_width(long, source)
    if short != long and not is_like(short.splitlines()[-5:], long.splitlines()[-20:]):
        with suppress(UserError):
            layout = best_layout(short, source, reading)
            if layout.shape.value_columns and all(map(layout.shape.is_data, layout.rows[-5:])):
                return layout
        return best_layout(long, source, reading)
    return best_layout(short, source, reading)


def check_width(sample: str, source: str) -> None:
    for number, line in enumerate(sample.split("\n"), 1):
        if len(line) > MOST_COLUMNS and (max(map(line.count, SEPARATORS)) or len(line.split()) - 1) > MOST_COLUMNS:
            raise UserError(
                f"{source}, line {number} is over the limit of {MOST_COLUMNS:,} columns; "
                "save fewer, or a line for each row."
            )


def is_like(lines: list[str], later: list[str]) -> bool:
    """Tell whether each line starts as some later one does, and has as many of each separator."""

    def marks(line: str) -> tuple[int, ...]:
        return (*map(line.count, SEPARATORS), line.lstrip(' "+-')[:1].isdigit())

    return set(map(marks, lines)) <= set(map(marks, later))


def best_layout(sample: str, source: str, reading: ReadingSettings) -> TextLayout:
    """Try each dialect, and keep the one that makes most sense of the sample."""
    header_row = reading.header_row
    hint = SEPARATOR_HINT.match(sample)
    if reading.separator != "auto":
        layouts = try_dialects(sample, CHOSEN_DIALECTS[reading.separator], header_row)
    else:
        separators = hint[1] if hint else [separator for separator in SEPARATORS if separator in sample]
        layouts = try_dialects(sample, [Dialect(separator) for separator in separators], header_row)
        layouts = [layout for layout in layouts if is_plausible(layout, sample)]
        if not hint and not any(layout.is_convincing for layout in layouts):
            others = try_dialects(sample, [SINGLE_COLUMN, WIDE_GAPS, ANY_GAPS], header_row)
            layouts += [layout for layout in others if is_plausible(layout, sample)]
    if header_row and not layouts:
        raise UserError(f"{source} has no names on line {header_row}; choose another Header row.", "header_row")
    if not layouts or not any(character.isalnum() for character in sample):
        raise UserError(f"{source} has no names or values that form a table in its first lines.")
    best = max(layouts, key=lambda layout: layout.score)
    if header_row is None:
        check_above(best, source)
    elif best.header and not best.header.spans and not best.shape.fits(best.top) and best.data:
        raise UserError(str(ragged(source, best.data[0], best.top)), "header_row")
    return best


def sample_end(text: str, skipped: int, scale: int) -> int:
    end, beyond, limit = 0, 0, scale * SAMPLE_CHARACTERS
    for count in range(skipped + scale * SAMPLE_LINES):
        if count == skipped:
            limit += end
        beyond += count >= skipped and end > limit
        if end == len(text) or beyond > FEWEST_LONG_LINES:
            break
        end = text.index("\n", end) + 1
    return end


def try_dialects(sample: str, dialects: list[Dialect], header_row: int | None) -> list[TextLayout]:
    layouts = (lay_out(sample, dialect, header_row) for dialect in dialects)
    return [layout for layout in layouts if layout]


def lay_out(sample: str, dialect: Dialect, header_row: int | None) -> TextLayout | None:
    first_line = 2 if SEPARATOR_HINT.match(sample) else 1
    every_row = split_rows(dialect.delimit(sample), dialect.separator)
    rows = [row for row in every_row if row.line >= first_line and not row.is_empty]
    if not rows:
        return None
    if not dialect.rewrites and (width := margin_width(rows)):
        layout = lay_out(sample, replace(dialect, margin=width), header_row)
        beside = tuple(replace(row, cells=row.cells[:width]) for row in rows if row.cells[0])
        return layout and replace(layout, margin=beside)
    if not header_row:
        shape = find_shape(rows)
        if header_row == 0:
            return TextLayout(dialect, rows, shape, None)
        return with_irregular_header(TextLayout(dialect, rows, shape, find_header(rows, shape)), sample)
    names, *below = [row for row in rows if row.line >= header_row] or rows[:1]
    if names.line != header_row:
        return None
    # The table that was chosen may have a longer one below it.
    shape = find_shape(first_table(below) or [names])
    names = without_comment_mark(names) if is_remark(names) else names
    header = (spanning_header(names, below[0], shape) if below else None) or header_from(names, below, shape)
    if names.reach > shape.width:
        shape, header = replace(shape, width=len(names.cells)), replace(header, surplus=True)
    return TextLayout(dialect, rows, shape, header)


def first_table(rows: list[TextRow]) -> list[TextRow]:
    """Return the rows down to the first one of words that follows values."""
    valued = [any(map(is_value, row.cells)) or row.has_comment_mark for row in rows]
    end = next((index for index in range(1, len(rows)) if valued[index - 1] and not valued[index]), len(rows))
    return rows[:end] if any(not row.has_comment_mark for row in rows[:end]) else rows


def is_plausible(layout: TextLayout, sample: str) -> bool:
    if layout.dialect == SINGLE_COLUMN:
        top = sample[layout.top.start : layout.top.end].strip()
        return top.startswith('"') or not any(separator in top for separator in SEPARATORS)
    if layout.dialect.aligned_cell:  # Any title has spaces, and many have a number.
        if all({",", ";"} & set(row.cells) for row in layout.data[:3]) and layout.data:
            return False
        return layout.shape.reach > 1 and sum(map(layout.shape.is_data, layout.rows)) + bool(layout.header) > 1
    return layout.shape.width > 1 or layout.shape.weight > 0


def check_above(layout: TextLayout, source: str) -> None:
    """Refuse to skip, as if it were a title, what looks like data or like a header of another width."""
    above = [row for row in layout.above if not is_remark(row) and not row.cells[0].startswith("!")]
    top = layout.top
    is_long = len(layout.data) >= 8
    if not layout.header and above:
        last = above[-1]
        is_setting = (
            is_long and any(map(is_value, last.filled)) and (last.reach < top.reach or any(map(is_word, last.filled)))
        )
        touching = last.end == top.start or all(map(is_value, last.filled))
        if touching and len(last.filled) > 1 and not layout.shape.fits(last) and not is_setting:
            raise ragged(source, top, last)
    numeric = [row for row in above if len(row.filled) > 1 and all(map(is_value, row.filled))]
    if 10 * len(numeric) <= len(layout.data):
        return
    if len(numeric) > 1 and not layout.header:
        raise ragged(source, top, numeric[-1])
    if len(numeric) > 1:
        raise UserError(
            f"{source} has data on line {numeric[0].line}, above the header on line {top.line}; "
            "keep one table in a file, or choose one by its Header row (--header-row).",
            "header_row",
        )
