"""Choosing, by the start of a text, how its cells are separated and where its header and its data lie."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from wdgui.errors import UserError
from wdgui.limits import MOST_COLUMNS
from wdgui.notes import Note, first_and_count
from wdgui.settings import ReadingSettings
from wdgui.tables.readers.text.blocks import TextSpan
from wdgui.tables.readers.text.headers.rules import proposals
from wdgui.tables.readers.text.headers.scoring import has_sign_of_names, is_complete, is_distinct, judged
from wdgui.tables.readers.text.headers.splitting import MARK, split_by
from wdgui.tables.readers.text.headers.top import Header, TableTop
from wdgui.tables.readers.text.rows import ALIGNED, LONG_RUN, SINGLE_COLUMN, VALUE, WORD, Dialect, RowShape, TextRow
from wdgui.tables.readers.values.cells import decimal_mark
from wdgui.words import counted

SAMPLE_LINES, SAMPLE_CHARACTERS, FEWEST_LONG_LINES = 1000, 60_000, 8
LONG_SAMPLE = 8  # times as much
CLEAR_LEAD = 2  # in score; a header that wins by less is doubtful
MOST_SETTINGS = 100  # beside the first rows of data, or like them
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}  # the earlier one wins a tie
DECIMAL_MARKS = {"point": ".", "comma": ","}
SEPARATOR_HINT = re.compile(r'(?i)"?sep=([\t;|,:])"?\W*?\n')


class TextLayout:
    """One reading of a sample. `headers` are the proposals for its names, the best first."""

    def __init__(self, top: TableTop, headers: list[Header], reading: ReadingSettings) -> None:
        self.top, self.headers, self.reading = top, headers, reading
        self.header, self.dialect = headers[0], top.dialect
        # A row must reach as far as the names do, and there must be room for every name.
        named = self.header.rows[0].reach if self.header.rows else 0
        reach = max(top.shape.reach, named) if named <= top.shape.width else top.shape.reach
        self.shape = replace(top.shape, reach=reach, width=max(top.shape.width, len(self.header.names)))
        self.first_row = self.header.rows[0] if self.header.rows else [*top.above, *top.data][len(self.above)]
        self.first_line = self.header.rows[-1].next_line if self.header.rows else self.first_row.line  # of the body
        self.data = [row for row in top.data if row.line >= self.first_line]

    @cached_property
    def above(self) -> list[TextRow]:
        """Return the rows above the header, or else above those that may be data."""
        if self.header.rows:
            return [row for row in self.top.above if row.line < self.header.rows[0].line]
        above, shape = list(self.top.above), self.shape
        while above and shape.fits(row := above[-1]) and VALUE in shape.kinds(row) and not shape.is_comment(row):
            if row.kinds[0] == WORD and not shape.is_labelled and row.reach < 3:
                break
            above.pop()
        return above

    @property
    def score(self) -> float:
        """Return how much of the text the layout explains. A header tells one column of `1,5` from two."""
        return (self.shape.weight + 1) * (1 + min(self.header.score, 4) / 4)

    @cached_property
    def decimal(self) -> str:
        """Return the decimal mark that is chosen or that the data shows, or else ""."""
        cells = (cell for row in self.data for cell in self.shape.value_cells(row))
        return DECIMAL_MARKS.get(self.reading.decimal) or decimal_mark(cells)

    @property
    def names_and_units(self) -> tuple[list[str], list[str]]:
        width = self.shape.width
        return (self.header.names + [""] * width)[:width], (self.header.units + [""] * width)[:width]

    def check(self) -> None:
        """Refuse a row of another width right above the data, unless the rows are enough to show that it is a title."""
        if self.reading.header_row is None and not self.header.names and self.above and len(self.data) < 8:
            last = self.above[-1]
            is_near = last.next_line == self.first_line or WORD not in last.kinds
            if is_near and len(last.filled) > 1 and not self.shape.fits(last) and not MARK.match(last.text):
                raise ragged(self.top.source, self.first_row, last)

    def notes(self) -> Iterator[Note]:
        if self.above:
            lines = [row.line for row in self.above]
            yield Note.info("lines_above", excerpt=self.above[0].excerpt, **first_and_count(lines))
        if self.dialect.margin:
            yield Note.info("settings_beside", excerpt=next(iter(self.top.settings), ""))
        yield from self.header.notes if self.header.rows else [Note.info("no_header", described=any(self.header.names))]
        if self.decimal == ",":
            yield Note.info("decimal_comma")
        if self.reading.header_row is None and not any(note.is_warning for note in self.header.notes):
            yield from self.doubts()

    def doubts(self) -> Iterator[Note]:
        """Warn if another header scores nearly as well, or if the text above a table without one may hold the names."""
        best, source, count = self.header, self.top.source, self.shape.reach
        taken = best.rows[0].line if best.rows else 0
        close = (other.rows[0] for other in self.headers if other.rows and other.score > best.score - CLEAR_LEAD)
        words = [len(re.findall(r"[^\W\d_][^\s,;|]*", row.text)) for row in self.above if not row.is_marker]
        has_room = len(words) > 5 or max(words, default=0) >= min(count, 4)  # for names, in the text above
        has_room |= any(WORD in row.kinds and abs(len(row.text.split()) - count) < 2 for row in self.above[-1:])
        # Names above a row of units that are not known as such.
        over = [row for row in self.above[-1:] if row.next_line == taken and row.kinds == best.rows[0].kinds]
        over = [row for row in over if len(row.filled) > 3 and is_complete(row, self.shape) and not best.units]
        if rival := next((row for row in (*close, *over) if row.line != taken), None):
            yield Note.warning("other_header", source=source, taken=taken, line=rival.line, excerpt=rival.excerpt)
        elif taken and best.score < CLEAR_LEAD:
            yield Note.warning("header_in_doubt", source=source, line=taken, excerpt=best.rows[0].excerpt)
        elif not best.names and count > 2 and has_room:
            yield Note.warning("names_not_found", source=source, line=self.first_line)
        elif not taken and self.above and re.fullmatch("-*v-*v[-v]*", self.above[-1].kinds):
            yield numbers_skipped(source, self.above[-1])


def find_layout(text: TextSpan, reading: ReadingSettings) -> TextLayout:
    """Judge by the text's first lines, or by many more if those may all be settings."""
    line = max(text.first, (reading.header_row or 0) - SAMPLE_LINES // 2)
    start = text.part(line).sample()
    if not start.strip() and not reading.header_row:
        raise UserError(f"{text.source} is empty.")
    short, long = sample_of(start, 1), sample_of(start, LONG_SAMPLE)
    for number, each in enumerate(long.split("\n"), line):
        if len(each) > MOST_COLUMNS and (max(map(each.count, "\t;|,")) or len(each.split()) - 1) > MOST_COLUMNS:
            limit = f"the limit of {MOST_COLUMNS:,} columns"
            raise UserError(f"{text.source}, line {number} is over {limit}; save fewer, or a line for each row.")
    with suppress(UserError):
        layout = choose(short, line, text.source, reading)
        has_data = any(map(layout.shape.is_data, layout.top.data[min(len(layout.above), LONG_RUN) :][-5:]))
        if short == long or (has_data and layout.shape.value_columns != (1,)):
            return layout
    return choose(long, line, text.source, reading)


def sample_of(text: str, scale: int) -> str:
    count = min(text.count("\n", 0, scale * SAMPLE_CHARACTERS) + FEWEST_LONG_LINES, scale * SAMPLE_LINES)
    return "\n".join(text.split("\n", count)[:-1]) + "\n"


def choose(sample: str, line: int, source: str, reading: ReadingSettings) -> TextLayout:
    """Try each dialect, and keep the reading with the highest score."""
    dialects = [Dialect(separator) for separator in SEPARATORS.values() if separator in sample]
    others = [SINGLE_COLUMN, *ALIGNED]
    if hint := SEPARATOR_HINT.match(sample):
        sample, line, dialects, others = sample[hint.end() :], line + 1, [Dialect(hint[1])], []
    if reading.separator != "auto":
        dialects, others = [Dialect(SEPARATORS[reading.separator])] if reading.separator != "spaces" else [*ALIGNED], []

    def layouts(tried: list[Dialect]) -> list[TextLayout]:
        found = (lay_out(sample, line, dialect, source, reading) for dialect in tried)
        return [layout for layout in found if layout and (reading.separator != "auto" or is_plausible(layout))]

    found = layouts(dialects)
    found += [] if any(map(is_convincing, found)) else layouts(others)
    if reading.header_row and not found:
        raise UserError(f"{source} has no names on line {reading.header_row}; choose another Header row.", "header_row")
    if not found or not any(map(str.isalnum, sample)):
        raise UserError(f"{source} has no names or values that form a table in its first lines.")
    return max(found, key=lambda layout: layout.score)


def lay_out(sample: str, line: int, dialect: Dialect, source: str, reading: ReadingSettings) -> TextLayout | None:
    rows, beside = [row for row in dialect.rows(sample, line) if not row.is_empty], []
    if rows and not dialect.cell and (margin := margin_width(rows)):
        beside = [dialect.separator.join(row.cells[:margin]) for row in rows[:MOST_SETTINGS]]
        dialect = replace(dialect, margin=margin)
        rows = [row for row in dialect.rows(sample, line) if not row.is_empty]
    names = next((row for row in rows if row.line == reading.header_row), None)
    if not rows or (reading.header_row and not names):
        return None
    start = rows.index(names) + 1 if names else 0 if reading.lines else after_marker(rows)
    shape = RowShape.of((first_table(rows[start:]) or [names]) if names else rows[start:])
    first = start + first_data_index(rows[start:], shape, bool(names or reading.lines))
    top = TableTop(source, dialect, shape, rows[:first], rows[first:], beside)
    if reading.header_row == 0:
        return TextLayout(top, [Header(0)], reading)
    if not shape.value_columns or not top.data:
        names = names or next((row for row in rows if shape.fits(row) and not row.has_comment_mark), rows[0])
        return TextLayout(top, [Header(4, names.cells, rows=(names,))], reading)
    found = proposals(top)
    if names:
        split = partial(split_by, dialect)
        chosen = (header for header in found if header.rows and header.rows[0].line == names.line)
        header = next(chosen, None) or judged(top, split(names), split, 4)
        notes = tuple(note for note in header.notes if not note.is_warning)
        found = [replace(header, score=4 * shape.fits(header.rows[0]), notes=notes)]
    return TextLayout(top, found, reading)


def margin_width(rows: list[TextRow]) -> int:
    """Return how many leading columns hold settings, beside the first rows of data, and nothing below them."""
    width = rows[-1].cells.index(rows[-1].filled[0])
    if len(rows) < 6 or width < 2 or any(any(row.cells[:width]) for row in rows[MOST_SETTINGS:]):
        return 0
    keys = [row.cells[0] for row in rows if row.kinds[0] == WORD and VALUE in row.kinds[width:]]
    return width if len(keys) > 2 and is_distinct(keys) and keys[0] == rows[0].cells[0] else 0


def first_table(rows: list[TextRow]) -> list[TextRow]:
    """Return the rows down to the first one of words that follows values."""
    valued = [VALUE in row.kinds or row.has_comment_mark for row in rows]
    end = next((at for at in range(1, len(rows)) if VALUE in rows[at - 1].kinds and not valued[at]), len(rows))
    return rows[:end] if not all(row.has_comment_mark for row in rows[:end]) else rows


def after_marker(rows: list[TextRow]) -> int:
    """Return the row after the first marker, such as `[Data]`, that has rows of values close below it, or else 0."""
    markers = (index + 1 for index, row in enumerate(rows) if row.opens_data)
    return next((at for at in markers if any(re.match("-*v", row.kinds) for row in rows[at : at + 4])), 0)


def first_data_index(rows: list[TextRow], shape: RowShape, is_chosen: bool) -> int:
    """Return the first row that is surely data. Unless the user chose the start, settings may look like data."""
    found = [index for index, row in enumerate(rows) if shape.is_data(row) and not shape.is_comment(row)]
    full = [index for index in found if 2 * shape.kinds(rows[index]).count(VALUE) > len(shape.value_columns)]
    first, *_ = full or found or [max(len(rows) - 1, 0) if shape.value_columns else 0]
    if is_chosen:
        return first
    near = enumerate(rows[first : min(len(rows) * 2 // 3, first + MOST_SETTINGS)], first)
    worded = [at for at, row in near if shape.is_labelled and row.kinds[: row.reach] == WORD * shape.reach]
    words = [tuple(shape.value_cells(rows[at])) for at in worded]
    if words and is_distinct(words) and (words[1:] or has_sign_of_names(rows[worded[0]], shape)):
        return next((at for at in full if at > worded[-1]), first)
    count = next((at for at, index in enumerate(found[LONG_RUN:]) if index == found[at] + LONG_RUN), 0)
    between = rows[first : found[count]] if 0 < count <= (len(found) - count) / 10 else []
    texts = [row for row in between if row.begins_with_word and not shape.is_data(row) and not shape.is_comment(row)]
    keys = {row.key for row in texts if row.reach < 3 or not shape.fits(row)} - {row.key for row in rows[:first]}
    return found[count] if len(keys) > max(2, count / 2) else first


def is_plausible(layout: TextLayout) -> bool:
    shape, data = layout.top.shape, layout.data
    if layout.dialect == SINGLE_COLUMN:
        first = layout.first_row.text.strip()
        return first.startswith('"') or not any(separator in first for separator in SEPARATORS.values())
    if layout.dialect.is_aligned:  # Any title has spaces, and many have a number.
        is_padded = data and all(any(cell[-1:] in ",;" for cell in row.cells[:-1]) for row in data[:3])
        is_cut_at_quotes = data and all(re.match(r'"[^"]*"[,;]', row.text) for row in data[:3])
        has_rows = sum(map(shape.is_data, data)) + bool(layout.header.rows) > 1
        return not (is_padded or is_cut_at_quotes) and shape.reach > 1 and has_rows
    return shape.width > 1 or shape.weight > 0


def is_convincing(layout: TextLayout) -> bool:
    """Tell whether the separator yields a table. A comma may be a decimal mark, and so needs a header."""
    shape, rows = layout.top.shape, [*layout.top.above, *layout.top.data]
    if not shape.weight:  # Words alone, or numbers that each have their unit.
        return shape.reach > 1 and all(len(row.cells) == shape.width for row in rows)
    most_fit = 2 * sum(map(shape.is_data, rows)) >= len(rows)
    is_named = layout.header.score >= CLEAR_LEAD
    return (is_named and shape.reach > 3) or (most_fit and (is_named or layout.dialect.separator != ","))


def numbers_skipped(source: str, row: TextRow) -> Note:
    return Note.warning("numbers_skipped", source=source, line=row.line, excerpt=row.excerpt)


def ragged(source: str, row: TextRow, model: TextRow) -> UserError:
    return UserError(
        f'{source}, line {row.line}: "{row.excerpt}" has {counted(len(row.cells), "field")}, but line {model.line} '
        f"has {len(model.cells)}; give every row one field for each column, or choose the Lines (--lines)."
    )
